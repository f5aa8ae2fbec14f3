import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, stats

from rsa_models import clean
from rsa_models.common_ground.norming_estimates import estimate_speaker_parameters, fit_uncooperativeness
from rsa_models.common_ground.simulate import simulate_norming


def estimate_by_parameter(trials):
    return estimate_speaker_parameters(trials, seed=1).set_index("parameter")


def test_redundancy_betas_match_reference_values(real_data_directory):
    path = real_data_directory / "colour-size/productions.csv"
    data = clean(path, "production", features=["size", "color"], columns={"participant": "gameid"}).data
    estimates = estimate_by_parameter(data.trials)
    counts = estimates.loc[["redundancy_a_color", "redundancy_a_size"], ["count", "out_of"]]
    assert counts.to_numpy().tolist() == [[445, 1045], [61, 1037]]
    names = [f"redundancy_{shape}_{feature}" for feature in ("color", "size") for shape in "ab"]
    assert list(estimates.loc[names, "maximum_likelihood"]) == pytest.approx([1.155, 1.641, 0.206, 3.157], abs=0.002)
    assert estimates["maximum_likelihood"].between(estimates["lower"], estimates["upper"]).all()


def test_published_bare_share_implies_uncooperativeness_of_0_12():
    shapes = np.tile([0.39, 0.32], (200, 1, 1))
    is_ambiguous = np.arange(200) < 11  # 5.5%
    rng = np.random.default_rng(0)
    estimate = fit_uncooperativeness(shapes, np.arange(200), np.ones((200, 1), bool), is_ambiguous, rng)
    assert estimate.maximum_likelihood == pytest.approx(0.122, abs=0.001)


def test_a_respondents_trials_share_one_redundancy():
    shapes = np.array([[[2.0, 3.0]], [[6.0, 1.5]]])
    ambiguous_counts = [4, 0]  # Of 8 trials each.
    is_ambiguous = np.concatenate([np.arange(8) < count for count in ambiguous_counts])

    def compute_likelihood(uncooperativeness):
        def integrate_respondent(count, a, b):
            return integrate.quad(
                lambda rate: stats.binom.pmf(count, 8, uncooperativeness * (1 - rate)) * stats.beta.pdf(rate, a, b),
                0,
                1,
            )[0]

        return integrate_respondent(4, 2, 3) * integrate_respondent(0, 6, 1.5)

    expected = optimize.minimize_scalar(lambda value: -compute_likelihood(value), bounds=(0, 1)).x
    rng = np.random.default_rng(0)
    estimate = fit_uncooperativeness(shapes, np.repeat([0, 1], 8), np.ones((16, 1), bool), is_ambiguous, rng)
    assert estimate.maximum_likelihood == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("uncooperativeness", [0.12, 0.5])
def test_simulated_norming_recovers_uncooperativeness(uncooperativeness):
    responses = simulate_norming(np.random.default_rng(0), uncooperativeness, respondent_count=2000)
    estimates = estimate_by_parameter(clean(responses, "production").data.trials)
    estimate = estimates.loc["uncooperativeness"]
    assert estimate["median"] == pytest.approx(uncooperativeness, rel=0.1)
    assert estimate["prior_lower"] < estimate["lower"] < uncooperativeness < estimate["upper"] < estimate["prior_upper"]
    bare_share = (responses.loc[responses["condition"] == "pair", "response"] == "bare").mean()
    assert estimates.at["share_ambiguous", "maximum_likelihood"] == bare_share
    assert np.isnan(estimates.at["share_ambiguous", "prior_lower"])


def test_two_features_recover_uncooperativeness():
    rng = np.random.default_rng(0)
    respondent_index = np.repeat(np.arange(150), 32)
    rates = rng.beta([1, 3], [3, 2], (150, 2))[respondent_index]
    is_sufficient = np.tile([[False, False], [True, False], [False, True], [True, True]], (len(rates) // 4, 1))
    is_mentioned = rng.random(rates.shape) < rates
    needs_redraft = is_sufficient.any(axis=1) & (rng.random(len(rates)) > 0.3)
    while (needs_redraft := needs_redraft & ~(is_sufficient & is_mentioned).any(axis=1)).any():
        is_mentioned[needs_redraft] = (rng.random(rates.shape) < rates)[needs_redraft]
    columns = ["sufficient_size", "sufficient_color", "said_size", "said_color"]
    trials = pd.DataFrame(np.hstack([is_sufficient, is_mentioned]), columns=columns).assign(
        participant=respondent_index
    )
    assert estimate_by_parameter(trials).at["uncooperativeness", "median"] == pytest.approx(0.3, abs=0.03)
