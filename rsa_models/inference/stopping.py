"""The stopping rule: extend the chains until the diagnostics pass, and restart them after a divergence."""

from dataclasses import asdict, replace
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from rsa_models.inference.diagnostics import Diagnostics, diagnose_draws
from rsa_models.inference.modes import split_modes
from rsa_models.inference.posterior import Posterior
from rsa_models.inference.sampling import ChainSet, SamplerSettings
from rsa_models.model.draws import Draws, join_chains
from rsa_models.progress import Progress

PILOT_SETTINGS = SamplerSettings(chains=4, draws=60, tune=120, target_accept=0.8)
FIRST_SETTINGS = SamplerSettings(chains=4, draws=500, tune=300, target_accept=0.85)
RETRY_TARGET_ACCEPTS = (0.95, 0.99, 0.995)
RETRY_EXTRA_TUNE = 300
MAX_ATTEMPTS = 4
ATTEMPT_SEED_STEP = 1000
MAX_DRAWS = 20_000
MAX_SAMPLED_VALUES = 80_000_000  # Over all chains, which keeps a fit within about 3 GB.
CHECKPOINT_GROWTH = 1.25
RETRY_GROWTH = 1.5
EARLY_DRAW_COUNTS = (125, 250)  # The chains are checked for divergences alone at these lengths.
MAX_EXTENDABLE_RHAT = 1.2  # Chains further apart than this are restarted with a new centring.
MAX_SHORT_TRAJECTORY_STEPS = 23  # Trajectories have 15 steps, or 31, or more.
REPORTED_SETTINGS = ("chains", "draws", "tune", "target_accept", "adaptation")
MULTIMODAL_FAULT = "chains are in separate modes"


def choose_first_settings(pilot_draws: Draws) -> SamplerSettings:
    """If the pilot's trajectories were short, use `draw_diag` adaptation, which mixes the spreads best.

    On a harder posterior it forces small steps.
    """
    has_short_trajectories = pilot_draws.stats["n_steps"].mean() < MAX_SHORT_TRAJECTORY_STEPS
    return replace(FIRST_SETTINGS, adaptation="draw_diag") if has_short_trajectories else FIRST_SETTINGS


def _adjust_sampler_settings(
    settings: SamplerSettings, diagnostics: Diagnostics, max_draws: int, is_complete: bool
) -> SamplerSettings:
    """Return the settings of a retry: smaller steps after a divergence, and longer chains after any other fault.

    `diag` adaptation also uses the gradients, which find a narrow region that the draws alone miss.
    """
    if diagnostics.divergences:
        higher_targets = [target for target in RETRY_TARGET_ACCEPTS if target > settings.target_accept]
        target_accept = min(higher_targets, default=settings.target_accept)
        settings = replace(settings, target_accept=target_accept, adaptation="diag")
    if diagnostics.convergence_faults and is_complete:
        settings = replace(settings, draws=min(int(settings.draws * RETRY_GROWTH), max_draws))
    return replace(settings, tune=settings.tune + RETRY_EXTRA_TUNE)


def _list_checkpoints(min_draws: int, max_draws: int, can_stop_early: bool) -> list[int]:
    checkpoints = [*(count for count in EARLY_DRAW_COUNTS if can_stop_early and count < min_draws), min_draws]
    while checkpoints[-1] < max_draws:
        checkpoints.append(min(ceil(checkpoints[-1] * CHECKPOINT_GROWTH), max_draws))
    return checkpoints


class Run(NamedTuple):
    """The last attempt at sampling one mode."""

    draws: Draws
    attempt: dict
    seen_draws: Draws  # The chains of the start and of every attempt, thinned.
    has_several_modes: bool  # Whether those chains are in several modes.


class ModeSampler:
    """Applies the stopping rule to one mode at a time. Sampler settings from the config never change.

    Attributes
    ----------
    attempts : list of dict
        The settings and diagnostics of each attempt so far.
    """

    def __init__(
        self, posterior: Posterior, settings: SamplerSettings, progress: Progress, weights: np.ndarray | None
    ) -> None:
        self.posterior, self.progress, self.weights = posterior, progress, weights
        self._population = posterior.model_spec.population
        self._configured = posterior.model_spec.study.sampler.model_dump(exclude_none=True)
        self.settings = replace(settings, **self._configured)
        values_per_draw = self.settings.chains * self._population.coordinate_count
        memory_limit = max(self.settings.draws, MAX_SAMPLED_VALUES // values_per_draw)
        self._max_draws = self._configured.get("draws", min(MAX_DRAWS, memory_limit))
        self.attempts: list[dict] = []

    @property
    def next_seed(self) -> int:
        return self.posterior.model_spec.study.seed + ATTEMPT_SEED_STEP * (len(self.attempts) + 1)

    def _extend_until_trusted(self, chains: ChainSet, min_draws: int, is_last: bool) -> tuple[Draws, Diagnostics]:
        """Check the diagnostics at fixed draw counts, so that a seed gives one result."""
        hyperparameter_count, settings = self._population.hyperparameter_terms.stop, chains.settings
        can_raise_target = "target_accept" not in self._configured and settings.target_accept < RETRY_TARGET_ACCEPTS[-1]

        def report_progress(planned_count: int, iteration_count: float) -> None:
            self.progress.update_step("sampling", iteration_count / (settings.tune + planned_count))

        for draw_count in _list_checkpoints(min_draws, settings.draws, can_raise_target and not is_last):
            draws = chains.extend_to(draw_count, partial(report_progress, max(draw_count, min_draws)))
            if draws.stats["diverging"].any() or draw_count == settings.draws:
                break
            if draw_count < min_draws:
                continue
            # The participants' values take longest to diagnose, so they come last.
            hyperparameter_draws = Draws(draws.population[..., :hyperparameter_count], np.empty(0), draws.stats)
            diagnostics = diagnose_draws(hyperparameter_draws, hyperparameter_count)
            if not diagnostics.max_rhat <= MAX_EXTENDABLE_RHAT:
                break
            if diagnostics.trusted and (diagnostics := diagnose_draws(draws, hyperparameter_count)).trusted:
                return draws, diagnostics
        return draws, diagnose_draws(draws, hyperparameter_count)

    def sample_mode(self, start: Draws, start_at_draws: bool) -> Run:
        """Sample until the diagnostics pass, the attempts run out, or chains turn out to be in separate modes.

        `start` sets the first parameterisation and, with `start_at_draws`, the chains' initial points.
        """
        settings, draws, seen_draws = self.settings, start, start
        for attempt_index in range(MAX_ATTEMPTS):
            is_last = attempt_index == MAX_ATTEMPTS - 1
            chain_settings = replace(settings, draws=self._max_draws, seed=self.next_seed)
            with ChainSet(self.posterior, chain_settings, draws, self.weights, start_at_draws) as chains:
                draws, diagnostics = self._extend_until_trusted(chains, settings.draws, is_last)
            # Chains that agree with each other may all have missed a mode that an earlier chain was in.
            seen_draws = join_chains([seen_draws, draws])
            has_several_modes = len(split_modes(self._population, seen_draws)) > 1
            faults = "; ".join([*diagnostics.faults, *[MULTIMODAL_FAULT] * has_several_modes])
            reported = {name: getattr(settings, name) for name in REPORTED_SETTINGS} | {"draws": draws.shape[1]}
            outcome = {**asdict(diagnostics), "trusted": not faults, "faults": faults}
            self.attempts.append({"attempt": len(self.attempts) + 1, **reported, **outcome})

            is_complete = draws.shape[1] >= settings.draws
            retry_settings = _adjust_sampler_settings(settings, diagnostics, self._max_draws, is_complete)
            retry_settings = replace(retry_settings, **self._configured)
            has_same_target = retry_settings.target_accept == settings.target_accept
            is_exhausted = has_same_target and draws.shape[1] == self._max_draws  # More tuning alone would fail too.
            has_no_rhat = settings.chains == 1
            if not faults or has_several_modes or is_last or is_exhausted or has_no_rhat:
                break
            self.progress.log_message(f"{faults}; sampling again")
            settings = retry_settings
        return Run(draws, self.attempts[-1], seen_draws, has_several_modes)
