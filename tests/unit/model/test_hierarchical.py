import numpy as np
import pytest
from scipy import stats
from study_samples import STUDY_BUILDERS, build_extreme_bets, build_sample_model
from support import make_study

from rsa_models import registry
from rsa_models.arrays import NUMPY
from rsa_models.model.draws import State


def compute_log_likelihood(model_spec, state, weights=None):
    return model_spec.compute_log_likelihood(model_spec.compute_values(NUMPY, state), weights)


@pytest.mark.parametrize("name", STUDY_BUILDERS)
def test_simulated_responses_follow_the_likelihood(name):
    """At the values that made the data, the gradient of the log-likelihood in each typical value averages 0."""
    study, data = STUDY_BUILDERS[name]()
    model_spec = registry.build_model(study, data, "pooled" if name != "means" else "full")
    population, rng, gradients = model_spec.population, np.random.default_rng(1), []
    state = population.draw_state(rng, population.prior_mean)
    changes = 1e-5 * np.eye(len(population.labels))[: len(population.parameters)]
    for _ in range(150):
        simulated = model_spec.simulate_responses(state, rng)
        for response in model_spec.trial_model.all_responses:
            response.observed[...] = simulated[response.name]
        totals = [
            compute_log_likelihood(
                model_spec,
                State(state.population + change, state.participants + change[: len(population.varying), None]),
            ).total
            for change in [*changes, *-changes]
        ]
        gradients.append(np.subtract(*np.split(np.array(totals), 2)) / 2e-5)
    assert np.abs(np.mean(gradients, axis=0) / stats.sem(gradients)).max() < 4


@pytest.mark.parametrize("name", STUDY_BUILDERS)
def test_a_simulated_dataset_holds_the_simulated_responses(name):
    model_spec = build_sample_model(name)
    state = model_spec.population.draw_state(np.random.default_rng(0), model_spec.population.prior_mean)
    expected = model_spec.simulate_responses(state, np.random.default_rng(1))
    data = model_spec.simulate_dataset(state, np.random.default_rng(1))
    observed = registry.build_model(model_spec.study, data, "full").trial_model.observed
    assert data.simulated
    for response_name, values in expected.items():
        assert observed[response_name] == pytest.approx(values)


def test_a_mixtures_trial_term_is_all_trials_less_the_others():
    model_spec = build_sample_model("bets", "mixture")
    state = model_spec.population.draw_state(np.random.default_rng(0))
    log_likelihood = compute_log_likelihood(model_spec, state)
    without_each = [
        compute_log_likelihood(model_spec, state, weights).total for weights in 1 - np.eye(model_spec.trial_count)
    ]
    assert log_likelihood.by_trial == pytest.approx(log_likelihood.total - np.array(without_each))


def test_a_latent_cost_stays_finite_at_a_huge_alpha():
    model_spec = registry.build_model(make_study("implicature", costs={"some": "latent"}), build_extreme_bets(), "full")
    values = model_spec.compute_values(NUMPY, model_spec.population.draw_state(np.random.default_rng(0)))
    extreme_values = values | {"alpha": np.full(8, 500.0), "cost_some": np.full(8, 9.0)}
    assert np.isfinite(model_spec.compute_log_likelihood(extreme_values).by_trial).all()
