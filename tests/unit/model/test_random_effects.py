import numpy as np
import pytest
from model_samples import TRIALS, make_model
from support import build_model_spec, build_prior_fit

import rsa_models
from rsa_models import InputError
from rsa_models.arrays import NUMPY
from rsa_models.model.draws import State

COVARIATE_TRIALS = TRIALS.assign(load=["high", "low"] * 3, group=list("oooonn"))


def build_with_formula(formula, variant="full"):
    return build_model_spec(make_model(), COVARIATE_TRIALS, variant, effects={"alpha": formula})


@pytest.mark.parametrize(
    ("formula", "variant", "expected"),
    [
        ("~ group", "full", []),
        ("~ load", "full", ["alpha_slope_spread[load[T.low]]"]),
        ("~ load", "pooled", []),
        ("~ (1 | item)", "pooled", ["alpha_spread[item]"]),
        ("~ (1|item) + group", "full", ["alpha_spread[item]"]),
    ],
)
def test_a_within_participant_effect_gets_a_slope(formula, variant, expected):
    assert [each.spread_name for each in build_with_formula(formula, variant).population.random_effects] == expected


def test_each_trials_value_is_the_sum_of_its_terms():
    model_spec = build_with_formula("~ load + (1 | item)")
    population = model_spec.population
    terms = np.random.default_rng(0).normal(size=len(population.labels))
    term = dict(zip(population.labels, terms, strict=True))
    values = model_spec.compute_values(NUMPY, State(terms, np.zeros(population.participant_shape)))
    slope_name = "alpha_slope_spread[load[T.low]]"
    for trial, actual in zip(COVARIATE_TRIALS.itertuples(), values["alpha"][model_spec.unit_index], strict=True):
        own_slope = np.exp(term[f"log {slope_name}"]) * term[f"z {'abc'.index(trial.participant)} of {slope_name}"]
        shift = np.exp(term["log alpha_spread[item]"]) * term[f"z {'xy'.index(trial.item)} of alpha_spread[item]"]
        slope = term["effect of load[T.low] on alpha"] + own_slope
        assert np.log(actual) == pytest.approx(slope * ((trial.load == "low") - 0.5) + shift)


def test_a_stored_fit_keeps_its_random_effects(tmp_path):
    fit = build_prior_fit(build_with_formula("~ load + (1 | item)"))
    fit.save(tmp_path / "fit.nc")
    assert rsa_models.load_fit(tmp_path / "fit.nc").parameters.equals(fit.parameters)
    loaded = rsa_models.load_fit(tmp_path / "fit.nc", model=make_model())
    assert loaded.with_log_likelihood()["log_likelihood"].equals(fit.with_log_likelihood()["log_likelihood"])


@pytest.mark.parametrize("formula", ["~ (load | item)", "~ load + (1 | participant)", "~ (1 + load | participant)"])
def test_other_random_terms_are_refused(formula):
    with pytest.raises(InputError, match="a random term must be an intercept"):
        build_with_formula(formula)
