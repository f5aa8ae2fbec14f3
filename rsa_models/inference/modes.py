"""The search for a posterior's modes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from rsa_models.inference.bridge_sampling import estimate_mode_log_masses
from rsa_models.inference.diagnostics import compute_max_rhat
from rsa_models.inference.posterior import Posterior
from rsa_models.inference.sampling import ChainSet, SamplerSettings
from rsa_models.model.draws import MIN_VARIANCE, Draws, join_chains
from rsa_models.model.population import Population
from rsa_models.progress import Progress

SEARCH_SETTINGS = SamplerSettings(chains=12, draws=60, tune=140, target_accept=0.8)
MODE_SETTINGS = SamplerSettings(chains=4, draws=400, tune=150, target_accept=0.85)
MIN_MODE_DISTANCE = 8  # Between the means of a hyperparameter, in standard deviations within a chain.
MAX_DIVERGENT_SHARE = 0.1
MAX_MODE_RHAT = 1.2
NEGLIGIBLE_MASS_RATIO = 0.001
STANDARD_ERROR_COUNT = 3
POORLY_SAMPLED_MARGIN = 100  # In log mass.
MAX_SAME_MODE_DISTANCE = 1  # Between the means of two long runs, in standard deviations of the wider.


class ModeSearch(NamedTuple):
    modes: list[Draws]  # From each mode that is not negligible, in descending order of mass.
    negligible_count: int
    candidate_count: int  # Of the groups of short chains. Longer chains may show that a group was in no mode.


def summarize_log_masses(log_masses: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean of each mode's estimates, and that mean's variance."""
    means = np.array([estimates.mean() for estimates in log_masses])
    return means, np.array([estimates.var(ddof=1) / len(estimates) for estimates in log_masses])


def find_negligible_modes(log_masses: list[np.ndarray], biases: np.ndarray) -> np.ndarray:
    """Return whether each mode is negligible beside the best, beyond its estimates' error and their possible bias."""
    means, variances = summarize_log_masses(log_masses)
    errors = np.sqrt(variances + variances[means.argmax()])
    margins = STANDARD_ERROR_COUNT * errors + biases
    return means + margins < means.max() + np.log(NEGLIGIBLE_MASS_RATIO)


def group_chains(hyperparameters: np.ndarray) -> np.ndarray:
    """Return the index of each chain's mode, from draws of shape chain × draw × hyperparameter."""
    scale = np.sqrt(np.median(hyperparameters.var(axis=1), axis=0) + MIN_VARIANCE)
    means = hyperparameters.mean(axis=1) / scale
    return connected_components(np.abs(means[:, None] - means).max(axis=-1) < MIN_MODE_DISTANCE, directed=False)[1]


def split_modes(population: Population, draws: Draws) -> list[Draws]:
    """Return the chains of each mode that `draws` are in."""
    mode_index = group_chains(draws.population[..., population.hyperparameter_terms])
    return [draws.select_chains(mode_index == index) for index in np.unique(mode_index)]


def _sample_modes(
    posterior: Posterior, starts: list[Draws], settings: SamplerSettings, progress: Progress, weights: np.ndarray | None
) -> list[Draws]:
    """Run chains from each of `starts`. Return them by the mode that they end in, since a start may be in none."""
    runs = []
    for index, start in enumerate(starts):
        progress.update_step("estimating the modes' masses", index / len(starts))
        mode_settings = replace(settings, seed=settings.seed + index)
        with ChainSet(posterior, mode_settings, start, weights, start_at_draws=True) as chains:
            runs.append(chains.extend_to(settings.draws))
    return split_modes(posterior.model_spec.population, join_chains(runs))


def is_same_mode(population: Population, first: Draws, second: Draws) -> bool:
    """Return whether two long runs cover one mode. `group_chains` can split a mode that is wider than the others."""
    samples = [run.population[..., population.hyperparameter_terms] for run in (first, second)]
    first_mean, second_mean = (sample.mean(axis=(0, 1)) for sample in samples)
    scale = np.max([sample.std(axis=(0, 1)) for sample in samples], axis=0)
    return bool((np.abs(first_mean - second_mean) <= MAX_SAME_MODE_DISTANCE * scale).all())


def _bound_log_mass_bias(population: Population, mode: Draws) -> float:
    """Chains that are stuck, keep diverging or disagree do not cover their mode, and so underestimate its mass."""
    hyperparameters, half_length = mode.population[..., population.hyperparameter_terms], mode.shape[1] // 2
    halves = np.concatenate([hyperparameters[:, :half_length], hyperparameters[:, -half_length:]])
    if (halves.var(axis=1) < MIN_VARIANCE).any():
        return np.inf
    is_well_sampled = (
        compute_max_rhat(halves) <= MAX_MODE_RHAT and mode.stats["diverging"].mean() <= MAX_DIVERGENT_SHARE
    )
    return 0 if is_well_sampled else POORLY_SAMPLED_MARGIN + population.coordinate_count


def estimate_retained_log_masses(
    posterior: Posterior, modes: list[Draws], weights: np.ndarray | None
) -> dict[int, np.ndarray]:
    """Return estimates of the log mass of each mode that is not negligible, by its index, in descending order."""
    log_masses = [estimate_mode_log_masses(posterior, mode, weights) for mode in modes]
    biases = np.array([_bound_log_mass_bias(posterior.model_spec.population, mode) for mode in modes])
    is_negligible = find_negligible_modes(log_masses, biases)
    descending_indices = np.argsort(-summarize_log_masses(log_masses)[0]).tolist()
    return {index: log_masses[index] for index in descending_indices if not is_negligible[index]}


def search_modes(
    posterior: Posterior, earlier_draws: Draws, seed: int, cores: int, progress: Progress, weights: np.ndarray | None
) -> ModeSearch:
    """Run short chains from random points, and estimate the mass of each mode that they or `earlier_draws` are in."""
    population, settings = posterior.model_spec.population, replace(SEARCH_SETTINGS, seed=seed, cores=cores)

    def report_progress(iteration_count: float) -> None:
        progress.update_step("searching for modes", iteration_count / (settings.tune + settings.draws))

    with ChainSet(posterior, settings, weights=weights) as chains:
        modes = split_modes(population, join_chains([earlier_draws, chains.extend_to(settings.draws, report_progress)]))
    candidate_count = len(modes)
    if candidate_count > 1:
        modes = _sample_modes(posterior, modes, replace(MODE_SETTINGS, seed=seed + 1, cores=cores), progress, weights)
    if len(modes) == 1:
        return ModeSearch(modes, 0, candidate_count)
    kept_modes = [modes[index] for index in estimate_retained_log_masses(posterior, modes, weights)]
    return ModeSearch(kept_modes, len(modes) - len(kept_modes), candidate_count)
