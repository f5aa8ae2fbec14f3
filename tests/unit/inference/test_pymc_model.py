import numpy as np
import pymc as pm
import pytest
from graph_support import AutomaticTensors, draw_point, evaluate_in_python
from scipy import stats
from study_samples import STUDY_BUILDERS, build_sample_model, build_unsampled_fit

from rsa_models import registry
from rsa_models.arrays import NUMPY
from rsa_models.inference import pymc_model
from rsa_models.inference.centring import Centring
from rsa_models.model.draws import State
from rsa_models.schedule import select_distinct_variants

PYTHON_MODE = {"mode": "FAST_COMPILE"}


@pytest.mark.parametrize("name", STUDY_BUILDERS)
def test_every_variant_is_finite_and_its_graph_equals_its_numpy_form(name, monkeypatch):
    monkeypatch.setattr(pymc_model, "Tensors", AutomaticTensors)
    study, data = STUDY_BUILDERS[name]()
    for variant in select_distinct_variants(study, data)[0]:
        model_spec = registry.build_model(study, data, variant)
        population, point = model_spec.population, draw_point(model_spec)
        centring = Centring(*np.random.default_rng(0).uniform(0, 3, (2, *population.participant_shape)))
        value, gradient = evaluate_in_python(pymc_model.build_pymc_model(model_spec, centring=centring), point)
        assert np.isfinite(gradient).all(), variant

        terms, offsets = np.split(point, [len(population.labels)])
        coordinates = centring.compute_coordinates(NUMPY, population, terms)
        state = State(terms, coordinates.to_values(offsets.reshape(population.participant_shape)))
        means, spreads = population.compute_participant_means(NUMPY, terms), population.compute_spreads(NUMPY, terms)
        log_prior = stats.norm.logpdf(terms, population.prior_mean, population.prior_sd).sum()
        log_prior += (stats.norm.logpdf(state.participants, means, spreads) + np.log(coordinates.scale)).sum()
        log_likelihood = model_spec.compute_log_likelihood(model_spec.compute_values(NUMPY, state)).total
        assert value == pytest.approx(log_prior + log_likelihood, rel=1e-7), variant


@pytest.mark.parametrize(
    ("name", "variant", "observed_names"),
    [
        ("bets", "full", ["bet", "prior_bet", "knowledge_bet"]),
        ("bets", "mixture", ["responses", "prior_bet", "knowledge_bet"]),
        ("pads", "lesioned", ["blind_spot", "referent"]),
        ("clicks", "mixture", ["responses"]),
        ("production", "pooled", ["description"]),
        ("means", "full", ["mean_bet"]),
    ],
)
def test_the_model_pairs_with_the_tree_in_pymcs_functions(name, variant, observed_names):
    fit = build_unsampled_fit(build_sample_model(name, variant))
    model, tree = fit.model, fit.idata
    assert [variable.name for variable in model.observed_RVs] == observed_names
    assert not model.potentials

    pm.compute_log_likelihood(tree, model=model, progressbar=False, compile_kwargs=PYTHON_MODE)
    log_likelihood = tree["log_likelihood"]
    first_dim = "participant" if fit.model_spec.is_mixture else "trial"
    assert log_likelihood[observed_names[0]].dims == ("chain", "draw", first_dim)
    total = sum(log_likelihood[observed_name].to_numpy().sum(axis=-1) for observed_name in observed_names)
    assert total == pytest.approx(fit.scores.total_log_likelihood)

    options = {"model": model, "random_seed": 1, "compile_kwargs": PYTHON_MODE}
    replicates = pm.sample_posterior_predictive(tree, var_names=observed_names, progressbar=False, **options)
    prior_replicates = pm.sample_prior_predictive(5, **options)
    for observed_name in observed_names:
        observed = tree["observed_data"][observed_name]
        assert replicates["posterior_predictive"][observed_name].shape == (*fit.draws.shape, *observed.shape)
        assert prior_replicates["prior_predictive"][observed_name].dims[2:] == observed.dims


def test_posterior_predictions_use_the_posterior_and_not_the_prior():
    fit = build_unsampled_fit(build_sample_model("bets"))
    tree = fit.idata
    tree["posterior/population"].loc[{"term": "logit base_rate"}] = 8.0
    tree["posterior/population"].loc[{"term": "log spread of base_rate"}] = -6.0
    replicates = pm.sample_posterior_predictive(
        tree, fit.model, progressbar=False, random_seed=1, compile_kwargs=PYTHON_MODE
    )
    assert replicates["posterior_predictive"]["prior_bet"][..., 3].mean() > 85
