"""Sampling a posterior whatever its number of modes. NUTS does not cross between modes, so each has its own chains."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from rsa_models.inference.diagnostics import DROPPED_MODES, MIN_ESS, MODE_SHARES
from rsa_models.inference.modes import (
    estimate_retained_log_masses,
    is_same_mode,
    search_modes,
    split_modes,
    summarize_log_masses,
)
from rsa_models.inference.posterior import Posterior
from rsa_models.inference.sampling import sample_posterior
from rsa_models.inference.stopping import PILOT_SETTINGS, ModeSampler, Run, choose_first_settings
from rsa_models.model.draws import Draws, join_chains
from rsa_models.model.population import Population
from rsa_models.progress import SILENT, Progress

MAX_SEARCH_COUNT = 2
SEARCH_SEED_OFFSET = 500
MAX_LOG_MASS_ERROR = 0.5  # Beyond this, a first-order error of a share is too small.


class Mode(NamedTuple):
    share: float  # Of the posterior's mass.
    draws: Draws


@dataclass(frozen=True)
class PosteriorSample:
    """The result of sampling.

    Attributes
    ----------
    draws : Draws
        Draws from the whole posterior.
    attempts : pandas.DataFrame
        The settings and diagnostics of each attempt. The last row describes `draws`.
    modes : list of Mode
        The modes that `draws` are taken from. Most posteriors have one.
    """

    draws: Draws
    attempts: pd.DataFrame
    modes: list[Mode]

    @property
    def trusted(self) -> bool:
        return bool(self.attempts["trusted"].iloc[-1])


def compute_share_ess(log_masses: list[np.ndarray]) -> float:
    """Return the number of independent draws that would give the least precise of the modes' shares as precisely."""
    means, variances = summarize_log_masses(log_masses)
    if not variances.max() <= MAX_LOG_MASS_ERROR**2:
        return 0
    shares = softmax(means)
    # A share's derivative in the log mass of mode k is share · (δ − share of k).
    log_share_variances = (np.eye(len(shares)) - shares) ** 2 @ variances
    with np.errstate(divide="ignore", invalid="ignore"):  # A share may round to 0 or 1.
        return float(np.nanmin((1 - shares) / (shares * log_share_variances), initial=np.inf, where=shares < 1))


def mix_modes(modes: list[Mode], rng: np.random.Generator) -> Draws:
    """Return as many draws as `modes` allow in proportion to their shares. Chain i combines chain i of each."""
    chain_count = modes[0].draws.shape[0]
    draw_count = min(mode.draws.shape[1] / mode.share for mode in modes if mode.share)
    counts = [round(mode.share * draw_count) for mode in modes]
    parts = [mode.draws.thin_to(chain_count * count) for mode, count in zip(modes, counts, strict=True) if count]
    # Each chain alternates between the modes at random, so that a thinned sample is a sample of the modes too.
    mode_index = rng.permuted(np.tile(np.repeat(np.arange(len(modes)), counts), (chain_count, 1)), axis=1)
    order = np.argsort(np.argsort(mode_index, kind="stable"))

    def mix_arrays(arrays: list[np.ndarray]) -> np.ndarray:
        return np.concatenate(arrays, axis=1)[np.arange(chain_count)[:, None], order]

    return Draws(
        mix_arrays([part.population for part in parts]),
        mix_arrays([part.participants for part in parts]),
        {name: mix_arrays([part.stats[name] for part in parts]) for name in parts[0].stats},
    )


def _combine_runs(runs: list[Run], log_masses: list[np.ndarray]) -> tuple[list[Mode], dict]:
    """Return the modes of `runs`, and an attempt that has the worst of their diagnostics."""
    attempts = pd.DataFrame([run.attempt for run in runs])
    faults = [f"in mode {number}, {fault}" for number, fault in enumerate(attempts["faults"], 1) if fault]
    shares, share_ess = softmax(summarize_log_masses(log_masses)[0]), compute_share_ess(log_masses)
    if share_ess < MIN_ESS:
        faults.append(f"the modes' shares are as precise as {share_ess:.0f} effective draws, fewer than {MIN_ESS}")
    attempt = runs[0].attempt | {
        **attempts[["max_rhat", "max_person_rhat"]].max(skipna=False),
        "min_ess": min(attempts["min_ess"].min(skipna=False), share_ess),
        "divergences": attempts["divergences"].sum(),
        "trusted": not faults,
        "faults": "; ".join(faults),
        MODE_SHARES: ", ".join(f"{share:.1%}" for share in shares) if len(shares) > 1 else "",
    }
    return [Mode(share, run.draws) for share, run in zip(shares, runs, strict=True)], attempt


def _drop_repeated_modes(population: Population, runs: list[Run]) -> list[Run]:
    distinct_runs: list[Run] = []
    for run in runs:
        if run.has_several_modes or not any(is_same_mode(population, run.draws, each.draws) for each in distinct_runs):
            distinct_runs.append(run)
    return distinct_runs


def _sample_each_mode(sampler: ModeSampler, pilot_draws: Draws) -> tuple[list[Run], int]:
    """Return a run in each mode, and the number of negligible modes. Search for modes only if chains disagree."""
    posterior, seen_draws, dropped_count = sampler.posterior, pilot_draws, 0
    if len(split_modes(posterior.model_spec.population, pilot_draws)) == 1:
        run = sampler.sample_mode(pilot_draws, start_at_draws=False)
        if not run.has_several_modes:
            return [run], dropped_count
        seen_draws = run.seen_draws
    for _ in range(MAX_SEARCH_COUNT):
        seed = sampler.next_seed - SEARCH_SEED_OFFSET
        search = search_modes(posterior, seen_draws, seed, sampler.settings.cores, sampler.progress, sampler.weights)
        dropped_count = max(dropped_count, search.negligible_count)
        start_at_draws = search.candidate_count > 1
        runs = [sampler.sample_mode(mode, start_at_draws) for mode in search.modes]
        if not any(run.has_several_modes for run in runs):
            break
        seen_draws = join_chains([run.seen_draws for run in runs])
    return _drop_repeated_modes(posterior.model_spec.population, runs), dropped_count


def sample_until_trusted(
    posterior: Posterior, cores: int = 1, progress: Progress = SILENT, weights: np.ndarray | None = None
) -> PosteriorSample:
    """Sample until the diagnostics pass, within bounds. Trials whose weight is 0 are held out."""
    seed = posterior.model_spec.study.seed
    progress.update_step("pilot run", 0)
    pilot_draws = sample_posterior(posterior, replace(PILOT_SETTINGS, seed=seed, cores=cores), weights=weights)
    sampler = ModeSampler(posterior, replace(choose_first_settings(pilot_draws), cores=cores), progress, weights)
    runs, dropped_count = _sample_each_mode(sampler, pilot_draws)
    # If chains left their mode, its mass is unknown, and the result is that untrusted run.
    runs = [run for run in runs if run.has_several_modes][:1] or runs
    modes, attempt, attempts = [Mode(1.0, runs[0].draws)], runs[0].attempt, sampler.attempts
    draws = runs[0].draws
    if len(runs) > 1:
        log_masses = estimate_retained_log_masses(posterior, [run.draws for run in runs], weights)
        dropped_count += len(runs) - len(log_masses)
        modes, attempt = _combine_runs([runs[index] for index in log_masses], list(log_masses.values()))
        draws = mix_modes(modes, np.random.default_rng(seed))
    if attempt is not attempts[-1]:
        attempts.append(attempt | {"attempt": len(attempts) + 1, "draws": draws.shape[1]})
    return PosteriorSample(draws, pd.DataFrame(attempts).assign(**{DROPPED_MODES: dropped_count}), modes)
