"""Fitting one model: sampling, and then its leave-one-out scores."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rsa_models.inference import loo
from rsa_models.inference.diagnostics import compute_max_rhat
from rsa_models.inference.fit import Fit
from rsa_models.inference.modes import split_modes
from rsa_models.inference.multimodal import Mode, PosteriorSample, sample_until_trusted
from rsa_models.inference.posterior import Posterior
from rsa_models.inference.sampling import ChainSet, SamplerSettings
from rsa_models.model.draws import Draws, join_chains
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.progress import SILENT, Progress

REFIT_SETTINGS = SamplerSettings(chains=2, draws=250, tune=100, target_accept=0.8)
REFIT_LENGTH_FACTORS = (1, 1.5, 2, 3, 4, 8, 16)
MAX_REFIT_RHAT = 1.1


def _refit_without_trials(
    posterior: Posterior, mode: Mode, settings: SamplerSettings, weights: np.ndarray
) -> Draws | None:
    """Return draws without the trials of weight 0, or None if the chains do not converge in `mode`."""
    max_draws = int(REFIT_LENGTH_FACTORS[-1] * settings.draws)
    with ChainSet(posterior, replace(settings, draws=max_draws), mode.draws, weights, start_at_draws=True) as chains:
        candidates = (chains.extend_to(int(factor * settings.draws)) for factor in REFIT_LENGTH_FACTORS)
        refit = next((each for each in candidates if compute_max_rhat(each.population) <= MAX_REFIT_RHAT), None)
    if refit is None or mode.share == 1:
        return refit
    has_left_mode = len(split_modes(posterior.model_spec.population, join_chains([mode.draws, refit]))) > 1
    return None if has_left_mode else refit


def refit_high_k_trials(
    posterior: Posterior, mode: Mode, scores: loo.Scores, settings: SamplerSettings, progress: Progress = SILENT
) -> loo.Scores:
    """Return `scores` with each high-k trial scored by a fit without it, where that fit converges."""
    model_spec, table, variance = posterior.model_spec, scores.by_trial.copy(), scores.mcse**2
    # Trials with the same likelihood have one score. Leaving them out together would remove too much of their evidence.
    _, first_trials, group_index, group_sizes = np.unique(
        table[["elpd", "pareto_k"]], axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    first_equal_trial = first_trials[group_index]
    is_first = first_equal_trial == np.arange(len(table))
    folds = loo.partition_high_k_trials(np.where(is_first, table["pareto_k"], 0), model_spec.participant_index)
    for fold_index, trials in enumerate(folds):
        progress.update_step("refitting", fold_index / len(folds))
        weights = np.ones(model_spec.trial_count)
        weights[trials] = 0
        fold_settings = replace(settings, seed=settings.seed + 10_000 + fold_index)
        if refit := _refit_without_trials(posterior, mode, fold_settings, weights):
            elpds, mcse = loo.score_held_out_trials(model_spec, refit, weights, group_sizes[group_index])
            table.loc[weights == 0, ["elpd", *loo.list_response_columns(model_spec)]] = elpds
            table.loc[weights == 0, "refitted"] = True
            variance += mcse**2
    is_refitted = table["refitted"].to_numpy()[first_equal_trial]
    table = table.iloc[np.where(is_refitted, first_equal_trial, table.index)].reset_index(drop=True)
    return replace(scores, by_trial=table, mcse=float(np.sqrt(variance)))


def _score_sample(posterior: Posterior, sample: PosteriorSample, cores: int, progress: Progress) -> loo.Scores:
    """Score each mode separately, since the importance weights of a small mode's few draws can be extreme."""
    settings = replace(REFIT_SETTINGS, seed=posterior.model_spec.study.seed, cores=cores)
    mode_scores = []
    for mode in sample.modes:
        progress.update_step("scoring", 0)
        scores = loo.score_trials(posterior.aggregation, mode.draws)
        if sample.trusted:  # No conclusion uses an untrusted fit, so it needs no refits.
            scores = refit_high_k_trials(posterior, mode, scores, settings, progress)
        mode_scores.append(scores)
    if len(mode_scores) == 1:
        return mode_scores[0]
    by_trial = loo.combine_mode_scores([each.by_trial for each in mode_scores], [mode.share for mode in sample.modes])
    log_likelihood = loo.compute_log_likelihood_draws(posterior.model_spec, sample.draws.thin_to(loo.MAX_SCORED_DRAWS))
    mcse = max(each.mcse for each in mode_scores)
    return loo.Scores(by_trial, mcse, log_likelihood.total, log_likelihood.component_probabilities)


def fit_model(
    model_spec: HierarchicalModel,
    cores: int = 1,
    progress: Progress = SILENT,
    exclusions: pd.DataFrame | None = None,
) -> Fit:
    """Sample a model until its diagnostics pass, and score every trial.

    Parameters
    ----------
    model_spec : HierarchicalModel
        The model.
    cores : int
        The number of chains that run at once.
    progress : Progress
        Receives the steps and events.
    exclusions : pandas.DataFrame, optional
        The rows that the data set excludes, which the fit stores.
    """
    progress.update_step("compiling", 0)
    posterior = Posterior(model_spec)
    sample = sample_until_trusted(posterior, cores, progress)
    scores = _score_sample(posterior, sample, cores, progress)
    return Fit(model_spec, sample.draws, sample.attempts, scores, exclusions)
