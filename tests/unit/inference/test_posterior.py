import numpy as np
import pytest
from study_samples import build_sample_model

from rsa_models.arrays import NUMPY
from rsa_models.inference.posterior import Parameterization, Posterior
from rsa_models.inference.rotation import estimate_axes
from rsa_models.model.draws import Draws


def test_the_axes_whiten_a_ridge_and_leave_other_variables_alone():
    draws = np.random.default_rng(0).multivariate_normal([0, 0, 0], [[4, 0, 1.98], [0, 9, 0], [1.98, 0, 1]], (2, 2000))
    whitened = draws.reshape(-1, 3) @ np.linalg.inv(estimate_axes(draws)).T
    assert np.cov(whitened.T) == pytest.approx(np.diag([1, 9, 1]), rel=0.1, abs=0.15)


def test_the_density_of_a_point_is_that_of_its_state_times_the_jacobian():
    model_spec, rng = build_sample_model("choices"), np.random.default_rng(0)
    population = model_spec.population
    states = [population.draw_state(rng) for _ in range(50)]
    draws = Draws(*(np.array(arrays)[None] for arrays in zip(*states, strict=True)))
    draws.population[..., 1] = draws.population[..., 0] + rng.normal(0, 0.1, 50)
    parameterization = Parameterization.from_draws(population, draws)
    assert parameterization.axes[0, 1] != 0
    posterior = Posterior(model_spec)
    (workspace,) = posterior.create_density_workspaces(parameterization)

    def compute_log_ratio(state):
        point = parameterization.to_point(state)
        flat_state = np.append(*parameterization.to_state(point))
        assert flat_state == pytest.approx(np.append(*state))
        compiled_state = posterior.create_state_workspace(parameterization).compute_outputs(point)
        assert np.append(*compiled_state) == pytest.approx(flat_state)
        steps = 1e-6 * np.eye(len(point))
        jacobian = [(np.append(*parameterization.to_state(point + step)) - flat_state) / 1e-6 for step in steps]
        spread = population.compute_spreads(NUMPY, state.population)
        scores = (state.participants - population.compute_participant_means(NUMPY, state.population)) / spread
        log_prior = -(((state.population - population.prior_mean) / population.prior_sd) ** 2).sum() / 2
        log_prior -= (scores**2 / 2 + np.log(spread)).sum()
        log_likelihood = model_spec.compute_log_likelihood(model_spec.compute_values(NUMPY, state)).total
        return workspace.compute_outputs(point)[0] - (log_prior + log_likelihood + np.linalg.slogdet(jacobian)[1])

    assert np.ptp([compute_log_ratio(state) for state in states[:3]]) < 1e-3
