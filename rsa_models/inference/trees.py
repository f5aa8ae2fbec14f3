"""A model and its draws as the groups of an ArviZ tree."""

from collections.abc import Iterable, Iterator

import numpy as np
import xarray as xr
from scipy import stats

from rsa_models.arrays import NUMPY
from rsa_models.inference.centring import Centring
from rsa_models.inference.loo import SAMPLE_DIMS, compute_log_likelihood_draws
from rsa_models.inference.observations import build_observed_variables
from rsa_models.model import estimates
from rsa_models.model.draws import Draws, State
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.model.population import Population

ANSWERS = "answers"  # The measures of all scored responses, and their joint log-likelihood.
PRIOR_DRAW_COUNT = 300


def build_sample_coords(shape: tuple[int, ...]) -> dict[str, np.ndarray]:
    return {dim: np.arange(length) for dim, length in zip(SAMPLE_DIMS, shape, strict=False)}


def build_posterior_group(model_spec: HierarchicalModel, draws: Draws) -> xr.Dataset:
    """Return the typical values, the spreads and the participants' values, on their natural scales."""
    population = model_spec.population
    typical = estimates.compute_population_values(population, draws.population)
    variables: dict[str, tuple] = {name: (SAMPLE_DIMS, values) for name, values in typical.items()}
    for name, values in estimates.compute_participant_values(population, draws).items():
        variables[f"{name}_participant"] = (*SAMPLE_DIMS, "participant"), values.astype(draws.participants.dtype)
    return xr.Dataset(
        variables, {**build_sample_coords(draws.shape), "participant": model_spec.participants.to_numpy(object)}
    )


def build_stats_group(draws: Draws) -> xr.Dataset:
    return xr.Dataset(
        {name: (SAMPLE_DIMS, values) for name, values in draws.stats.items()}, build_sample_coords(draws.shape)
    )


def build_observed_group(model_spec: HierarchicalModel) -> xr.Dataset:
    """Return the PyMC model's observed variables, and the measures of the scored ones."""
    trial_model = model_spec.trial_model
    measures = ("measure", "trial"), trial_model.compute_measures(trial_model.observed)
    group = build_observed_variables(model_spec, trial_model.observed).assign({ANSWERS: measures})
    return group.assign_coords(measure=trial_model.measures, trial=np.arange(model_spec.trial_count))


def build_inference_tree(model_spec: HierarchicalModel, draws: Draws, centring: Centring) -> xr.DataTree:
    """Return a tree that pairs with `build_pymc_model(model_spec, centring=centring)` in PyMC's functions."""
    population = model_spec.population
    posterior = build_posterior_group(model_spec, draws)
    # PyMC silently draws from the prior for a free variable that the posterior group lacks.
    posterior["population"] = xr.DataArray(draws.population, {"term": population.labels}, (*SAMPLE_DIMS, "term"))
    if population.varying:
        offsets = [centring.compute_coordinates(NUMPY, population, terms).to_offsets(values) for terms, values in draws]
        coords = {"parameter": [parameter.name for parameter in population.varying]}
        posterior["offset"] = xr.DataArray(
            np.reshape(offsets, draws.participants.shape), coords, (*SAMPLE_DIMS, "parameter", "participant")
        )
    trial_data = {
        "trial_weight": ("trial", np.ones(model_spec.trial_count)),
        "participant_index": ("trial", model_spec.participant_index),
    }
    return xr.DataTree.from_dict(
        {
            "posterior": posterior,
            "sample_stats": build_stats_group(draws),
            "observed_data": build_observed_group(model_spec),
            "constant_data": xr.Dataset(trial_data, {"trial": np.arange(model_spec.trial_count)}),
        }
    )


def build_log_likelihood_group(model_spec: HierarchicalModel, draws: Draws) -> xr.Dataset:
    by_trial = compute_log_likelihood_draws(model_spec, draws).by_trial
    coords = {**build_sample_coords(draws.shape), "trial": np.arange(model_spec.trial_count)}
    return xr.Dataset({ANSWERS: ((*SAMPLE_DIMS, "trial"), by_trial)}, coords)


def build_log_prior_group(population: Population, draws: Draws) -> xr.Dataset:
    """Return the log prior of the hyperparameters. Power-scaling must leave the participants' level alone."""
    log_prior = stats.norm.logpdf(draws.population, population.prior_mean, population.prior_sd)
    coords = {**build_sample_coords(draws.shape), "term": population.hyperparameter_labels}
    return xr.Dataset({"population": ((*SAMPLE_DIMS, "term"), log_prior[..., population.hyperparameter_terms])}, coords)


def iter_replicates(
    model_spec: HierarchicalModel, draws: Draws | None, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Yield simulated measures (measure × trial): of the same participants at each draw, or else from the prior."""
    states: Iterable[State] = draws or (model_spec.population.draw_state(rng) for _ in range(PRIOR_DRAW_COUNT))
    weights = np.ones(model_spec.trial_count) if draws else None
    for state in states:
        yield model_spec.trial_model.compute_measures(model_spec.simulate_responses(state, rng, weights))


def build_predictive_group(model_spec: HierarchicalModel, draws: Draws | None, rng: np.random.Generator) -> xr.Dataset:
    """Return the replicates of `iter_replicates`."""
    sample_shape = draws.shape if draws else (1, PRIOR_DRAW_COUNT)
    replicates = np.array(list(iter_replicates(model_spec, draws, rng)))
    coords = {
        **build_sample_coords(sample_shape),
        "measure": model_spec.trial_model.measures,
        "trial": np.arange(model_spec.trial_count),
    }
    return xr.Dataset(
        {ANSWERS: ((*SAMPLE_DIMS, "measure", "trial"), replicates.reshape(*sample_shape, *replicates.shape[1:]))},
        coords,
    )
