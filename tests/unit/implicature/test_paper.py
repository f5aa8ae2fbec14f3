import numpy as np
import pandas as pd
import pytest
from support import make_study, simulate_dataset

from rsa_models import Parameter, Variant
from rsa_models.content import FigureBlock
from rsa_models.dataset import Dataset
from rsa_models.implicature import listener, published
from rsa_models.implicature.paper import analyse_study
from rsa_models.implicature.variants import VARIANTS

BET_COLUMNS = [f"bet_{state}" for state in range(4)]
PRIOR_COLUMNS = [f"prior_{state}" for state in range(4)]
ITEM_PRIORS = {"rare": [60, 25, 10, 5], "bimodal": [30, 5, 5, 60]}


def analyse_data(data, variants=VARIANTS, **settings):
    return analyse_study(make_study("implicature", **settings), {"all": data}, {}, variants)


def build_noiseless_trials(alpha):
    """Return each published condition with each of `ITEM_PRIORS`, and the full listener's belief as its bets."""
    rows = [
        (item, item, word, access, 3, *prior, *(100 * listener(word, access, alpha, prior=prior)))
        for item, prior in ITEM_PRIORS.items()
        for conditions in published.EXPERIMENT_CONDITIONS.values()
        for word, access in conditions
    ]
    columns = ["participant", "item", "word", "access", "n_objects", *PRIOR_COLUMNS, *BET_COLUMNS]
    return pd.DataFrame(rows, columns=columns)


def test_every_published_statistic_is_computed():
    part = analyse_data(simulate_dataset("implicature", 100, knowledge=0.02, alpha=6))
    statistics = part.tables["paper"].set_index("statistic")
    assert set(published.STATISTICS) - set(statistics["published"].dropna().index) == {"alpha_of_figure"}
    assert statistics.loc[["F_numerals_word", "F_numerals_access_by_word"], "df"].tolist() == ["2, 294", "1, 294"]
    verdicts = part.tables["planned_contrasts"].groupby(["word", "access"])["verdict"].first()
    assert (verdicts["some", 3], verdicts["one", 2], verdicts["one", 1]) == ("implicature", "partial", "cancelled")


@pytest.mark.parametrize("prior_source", ["items", "bets"])
def test_least_squares_and_figure_2_use_measured_priors(prior_source):
    trials = build_noiseless_trials(alpha=2.5)
    if prior_source == "items":
        items = pd.DataFrame.from_dict(ITEM_PRIORS, "index", columns=PRIOR_COLUMNS).reset_index(names="item")
        part = analyse_data(Dataset(trials.drop(columns=PRIOR_COLUMNS), items))
    else:
        part = analyse_data(Dataset(trials), state_prior="measured")
    optimum = part.tables["least_squares"].set_index("variant").loc["full"]
    assert optimum["alpha"] == pytest.approx(2.5, rel=1e-4)
    assert optimum["rmse"] < 1e-3
    assert np.isnan(optimum["base_rate"])

    figures = {block.name: block.figure for block in part.blocks["paper"] if isinstance(block, FigureBlock)}
    bar_heights = [[bar.get_height() for bar in axis.patches] for axis in figures["figure_2"].axes]
    predicted_some, predicted_numerals, observed_some, observed_numerals = bar_heights
    assert predicted_some + predicted_numerals == pytest.approx(observed_some + observed_numerals, abs=1e-2)


def test_least_squares_ignores_prior_bets_under_a_binomial_prior():
    optima = analyse_data(Dataset(build_noiseless_trials(alpha=2.5))).tables["least_squares"].set_index("variant")
    assert optima.at["full", "rmse"] > 1
    assert 0 < optima.at["full", "base_rate"] < 1


def test_least_squares_includes_own_variants_without_parameters():
    variants = {
        "full": VARIANTS["full"],
        "prior_only": Variant("listeners ignore the word", lambda trial: trial.prior),
        "distracted": Variant("listeners attend sometimes", parameters=(Parameter("attention", "logit", (0.2, 0.9)),)),
    }
    part = analyse_data(Dataset(build_noiseless_trials(alpha=2.5)), variants)
    assert part.tables["least_squares"]["variant"].tolist() == ["full", "prior_only"]
    reason = "Least squares for the variant 'distracted': it fits only alpha and base_rate, and not attention."
    assert reason in part.blocks["paper"][-1].lines


def test_a_single_trial_lists_the_reason_for_each_skipped_analysis():
    part = analyse_data(Dataset(simulate_dataset("implicature", 2).trials.head(1)))
    assert part.blocks["paper"][-1].lines == [
        "The scenario check (some): the bets do not vary within conditions.",
        "The ANOVA of bets on 3 (some): the bets do not vary within conditions.",
        "The ANOVA of partial access × state: the bets do not vary within conditions.",
        "Full access against access 1: it needs at least 3 participants in a condition, and has 0.",
        "The contrasts for 'some' at access 1: it needs at least 3 participants in a condition, and has 1.",
        "The planned contrasts: no condition has 'some', or a numeral below the number of objects, with enough "
        "participants.",
        "Least squares on the means: it needs at least 2 conditions, and has 1.",
    ]
