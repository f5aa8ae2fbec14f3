"""Real fits to simulated studies, a few of them shared between tests."""

from dataclasses import replace
from functools import cache

import arviz as az
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats
from scipy.special import expit, logit
from support import ROOT, make_study, simulate_dataset

import rsa_models
from rsa_models import InputError, registry
from rsa_models.evaluation import checks, comparison, predictive, sensitivity
from rsa_models.evaluation.replicates import Replicates
from rsa_models.inference import fitting
from rsa_models.inference.multimodal import Mode
from rsa_models.inference.posterior import Posterior
from rsa_models.inference.sampling import ChainSet, SamplerSettings, sample_posterior
from rsa_models.studies import load_studies


@cache
def fit_shipped_study(name):
    study = load_studies(ROOT / "config/config.yaml")[name]
    return rsa_models.fit(study.responses, study.model, items=study.items, norming=getattr(study, "norming", None))


@cache
def fit_simulated_study(source, variant):
    return rsa_models.fit(simulate_dataset("implicature", 100, source).trials, "implicature", variant)


@pytest.mark.parametrize("name", ["implicature", "common-ground"])
def test_the_simulated_studies_are_recovered(name):
    fit = fit_shipped_study(f"simulated-{name}")
    table = fit.parameters.merge(pd.read_csv(ROOT / f"data/simulated/{name}/truth.csv"), how="outer")
    assert fit.trusted and not fit.unreliable_loo_count
    assert ((table["mean"] - table["value"]).abs() < 3 * table["sd"]).all(), table
    assert fit.participants["median"].between(fit.participants["lower"], fit.participants["upper"]).all()


def test_a_stored_fit_opens_whole_and_loo_equals_arvizs(tmp_path):
    fit = fit_shipped_study("simulated-implicature")
    fit.save(tmp_path / "fit.nc")
    loaded = rsa_models.load_fit(tmp_path / "fit.nc")
    pd.testing.assert_frame_equal(loaded.participants, fit.participants)
    pd.testing.assert_frame_equal(loaded.data.trials, fit.data.trials)
    pd.testing.assert_frame_equal(loaded.exclusions, fit.exclusions)
    assert loaded.idata.posterior["alpha_participant"].dims == ("chain", "draw", "participant")
    assert {"population", "offset", "alpha"} <= set(loaded.model.named_vars)
    tree = loaded.with_all_groups()
    with pytest.warns() if fit.loo["refitted"].any() else np.errstate():
        expected = az.loo(tree, pointwise=True, reff=1.0).elpd_i.to_numpy()
    is_importance_sampled = ~fit.loo["refitted"]
    assert fit.loo["elpd"][is_importance_sampled].to_numpy() == pytest.approx(expected[is_importance_sampled])

    assert tree["posterior_predictive/answers"].shape == (
        4,
        min(fit.draws.shape[1], 1000),
        *tree["observed_data/answers"].shape,
    )
    assert tree["prior_predictive/answers"].std() > 0
    expected_sensitivity = sensitivity.tabulate_sensitivity(fit)["prior_sensitivity"]
    assert az.psense(tree, var_names="population")["population"].to_numpy() == pytest.approx(expected_sensitivity)


def test_an_extended_chain_equals_one_that_was_never_paused():
    posterior = Posterior(registry.build_model(make_study("implicature"), simulate_dataset("implicature", 10), "full"))
    settings = SamplerSettings(chains=2, draws=300, tune=100, target_accept=0.8, seed=1)
    expected = sample_posterior(posterior, replace(settings, cores=2))
    with ChainSet(posterior, replace(settings, draws=5000)) as chains:
        for draw_count in (20, 300):
            assert (chains.extend_to(draw_count).population == expected.population[:, :draw_count]).all()


def test_refitting_agrees_with_importance_sampling_where_that_is_sound():
    fit = fit_shipped_study("simulated-implicature")
    sound_trials = np.flatnonzero(fit.loo["pareto_k"] < 0.4)[::15]
    scores = replace(
        fit.scores, by_trial=fit.loo.assign(pareto_k=np.isin(range(450), sound_trials) * 1.0, refitted=False)
    )
    refitted = fitting.refit_high_k_trials(
        Posterior(fit.model_spec), Mode(1, fit.draws), scores, SamplerSettings(4, 1000, 300, 0.85, cores=2)
    )
    assert list(np.flatnonzero(refitted.by_trial["refitted"])) == list(sound_trials)
    assert 0 < np.abs(refitted.by_trial["elpd"] - fit.loo["elpd"]).max() < 0.25
    assert refitted.mcse > scores.mcse


def test_equal_trials_are_not_left_out_together():
    """Three of 40 participants say yes. Without all three, the rate of yes would be estimated near 0."""
    model = rsa_models.Model(
        build_design=lambda _: xr.Dataset(),
        predict=lambda _, parameters: {"yes": parameters["rate"]},
        parameters=[rsa_models.Parameter("rate", "logit", (0.001, 0.999))],
        responses={"answer": rsa_models.Endorsement("yes", lapse=False)},
    )
    fit = rsa_models.fit(pd.DataFrame({"participant": range(40), "answer": [1] * 3 + [0] * 37}), model)
    is_yes = (fit.data.trials["answer"] == 1).to_numpy()
    scores = replace(fit.scores, by_trial=fit.loo.assign(pareto_k=is_yes * 1.0, refitted=False))
    settings = SamplerSettings(4, 1000, 300, 0.85)
    table = fitting.refit_high_k_trials(Posterior(fit.model_spec), Mode(1, fit.draws), scores, settings).by_trial
    log_odds = np.linspace(-15, 5, 2001)
    posterior = stats.norm.pdf(log_odds, 0, logit(0.999) / 1.96) * stats.binom.pmf(2, 39, expit(log_odds))
    expected = np.log(np.average(expit(log_odds), weights=posterior))
    assert list(table["refitted"]) == list(is_yes)
    assert list(table.loc[is_yes, "elpd"]) == pytest.approx([expected] * 3, abs=0.1)


def test_the_source_wins_and_a_lesion_is_not_credited_to_full():
    for source, other in [("full", "literal"), ("literal", "full")]:
        fits = [fit_simulated_study(source, variant) for variant in ("full", "literal")]
        table = rsa_models.compare(fits).set_index("variant")
        assert table.at[source, "verdict"] == "best"
        assert table.at[other, "verdict"] == "worse"


def test_fits_to_other_trials_are_never_compared():
    with pytest.raises(InputError, match="same trials"):
        rsa_models.compare([fit_simulated_study("full", "full"), fit_simulated_study("literal", "literal")])


def test_checks_catch_the_wrong_model_and_pass_the_right_one():
    fits = [fit_simulated_study("full", variant) for variant in ("full", "literal")]
    right, wrong = (checks.check_predictions(Replicates(fit.model_spec, fit.draws)).conditions for fit in fits)
    assert right["z"].abs().max() < 4 < wrong["z"].abs().max()
    calibration = predictive.tabulate_calibration(
        predictive.build_predictive_tree(Replicates(fits[0].model_spec, fits[0].draws))
    )
    assert calibration["share_below"].to_numpy() == pytest.approx(calibration["quantile"], abs=1.63 / np.sqrt(450))


def test_a_parameter_that_the_data_hardly_touch_is_labelled():
    support = sensitivity.tabulate_sensitivity(fit_shipped_study("simulated-common-ground")).set_index("parameter")[
        "support"
    ]
    assert support["redundancy_concentration_spread"] == "not identified"
    assert support["blind_spot_gain"] == "identified"


def test_the_mixture_finds_the_share_and_the_participants():
    literal = simulate_dataset("implicature", 100, "literal", precision=30).trials
    full = simulate_dataset("implicature", 100, alpha=8, precision=30).trials
    is_full = full["participant"].str[-1].isin(list("0123456"))
    fits = {
        name: rsa_models.fit(full.where(is_full, literal), "implicature", name)
        for name in ("mixture", "full", "literal")
    }
    mixture = fits["mixture"]
    assert mixture.parameters.set_index("parameter").at["share_full", "mean"] == pytest.approx(0.7, abs=0.12)
    is_classified_full = mixture.scores.component_probabilities[0] > 0.5
    assert (is_classified_full == is_full.groupby(full["participant"]).first()).mean() > 0.85
    assert comparison.is_mixture_supported(mixture, fits)


def test_data_from_one_kind_of_listener_support_no_mixture():
    fits = {name: fit_simulated_study("full", name) for name in ("full", "literal", "mixture")}
    assert all(fit.is_comparable for fit in fits.values())
    assert not comparison.is_mixture_supported(fits["mixture"], fits)
    assert list(rsa_models.compare(list(fits.values())).query("preferred")["variant"]) == ["full"]


def test_a_planted_group_effect_is_recovered():
    low, high = (
        simulate_dataset("implicature", 100, seed=seed, alpha=alpha).trials for seed, alpha in [(0, 1.5), (1, 4.5)]
    )
    is_older = low["participant"].str[-1].isin(list("02468"))
    trials = high.where(is_older, low).assign(group=np.where(is_older, "older", "children"))
    fit = rsa_models.fit(trials, "implicature", effects={"alpha": "~ group", "base_rate": "~ group"})
    contrasts = fit.contrasts.set_index("parameter")
    assert contrasts.at["alpha", "contrast"] == "group: older − children"
    assert contrasts.at["alpha", "lower"] > 0
    assert (np.abs(contrasts["mean"] - [3, 0]) < 3 * contrasts["sd"]).all()


def test_a_short_run_is_untrusted_and_keeps_the_users_settings():
    fit = rsa_models.fit(simulate_dataset("implicature", 100).trials, "implicature", sampler={"draws": 50})
    assert not fit.trusted
    assert set(fit.attempts["draws"]) == {50}
    assert list(rsa_models.compare([fit, fit_simulated_study("full", "literal")])["verdict"]) == ["untrusted", "best"]
