"""Each trial's leave-one-out score: ArviZ's importance sampling, and refits where that is unreliable."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import arviz_stats as azs
import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import log_softmax, logsumexp

from rsa_models.arrays import NUMPY
from rsa_models.inference.aggregation import Aggregation
from rsa_models.model.draws import Draws
from rsa_models.model.hierarchical import HierarchicalModel

MAX_PARETO_K = 0.7
MAX_SCORED_DRAWS = 4000
MAX_FOLD_COUNT = 15
MAX_FOLD_SHARE = 0.05
TRIAL_BATCH_SIZE = 500  # Bounds the temporary arrays of the importance sampling.
SAMPLE_DIMS = ("chain", "draw")


class LogLikelihoodDraws(NamedTuple):
    """`HierarchicalModel.compute_log_likelihood` at each draw."""

    by_trial: np.ndarray  # Chain × draw × trial.
    by_response: np.ndarray  # Chain × draw × response × trial. With one scored response, it has no rows.
    total: np.ndarray  # Chain × draw.
    component_probabilities: np.ndarray  # Component × participant, averaged over the draws.


@dataclass(frozen=True)
class Scores:
    """The leave-one-out scores of a fit, and what else the pass over its log-likelihood gives."""

    by_trial: pd.DataFrame  # elpd, pareto_k, refitted, and elpd_RESPONSE if there are several scored responses.
    mcse: float  # The Monte Carlo standard error of the summed elpd.
    total_log_likelihood: np.ndarray  # At `draws.thin_to(MAX_SCORED_DRAWS)`.
    component_probabilities: np.ndarray  # Component × participant.


def list_response_columns(model_spec: HierarchicalModel) -> list[str]:
    responses = model_spec.trial_model.responses
    return [f"elpd_{response.name}" for response in responses] if len(responses) > 1 else []


def compute_log_likelihood_draws(
    model_spec: HierarchicalModel, draws: Draws, weights: np.ndarray | None = None
) -> LogLikelihoodDraws:
    response_count = len(list_response_columns(model_spec))
    by_trial = np.empty((*draws.shape, model_spec.trial_count))
    by_response = np.empty((*draws.shape, response_count, model_spec.trial_count), np.float32)
    total, probability_sum = np.empty(draws.shape), np.zeros(())
    for index, state in zip(np.ndindex(draws.shape), draws, strict=True):
        log_likelihood = model_spec.compute_log_likelihood(model_spec.compute_values(NUMPY, state), weights)
        by_trial[index] = log_likelihood.by_trial
        by_response[index] = log_likelihood.by_response[:response_count]
        total[index] = log_likelihood.total
        probability_sum = probability_sum + log_likelihood.component_probabilities
    return LogLikelihoodDraws(by_trial, by_response, total, probability_sum / total.size)


def compute_importance_weights(log_likelihood: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return normalised PSIS log weights (chain × draw × trial) and each trial's Pareto k, from ArviZ."""
    # Repeats of one response by one participant have the same draws, and so the same weights.
    checksums = np.einsum("cd,cdt->t", np.random.default_rng(0).random(log_likelihood.shape[:2]), log_likelihood)
    _, distinct_trials, trial_index = np.unique(checksums, return_index=True, return_inverse=True)
    log_weights, pareto_k = _smooth_importance_weights(log_likelihood[..., distinct_trials])
    return log_weights[..., trial_index], pareto_k[trial_index]


def _smooth_importance_weights(log_likelihood: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sample_count = log_likelihood[..., 0].size
    log_weights = np.full(log_likelihood.shape, -np.log(sample_count))
    pareto_k = np.zeros(log_likelihood.shape[-1])
    # Leaving out a trial whose log-likelihood is constant changes nothing, and its weights have no tail to fit.
    varying_trials = np.flatnonzero(np.ptp(log_likelihood, axis=(0, 1)) > 1e-9)

    def smooth_weights(trials: np.ndarray) -> None:
        draws = xr.DataArray(log_likelihood[..., trials], dims=(*SAMPLE_DIMS, "trial"))
        with warnings.catch_warnings(action="ignore"):  # ArviZ warns about a high k. The caller refits those trials.
            smoothed, shapes = draws.azstats.psislw(r_eff=1.0, dim=list(SAMPLE_DIMS))
        log_weights[..., trials] = smoothed.transpose(*SAMPLE_DIMS, "trial")
        pareto_k[trials] = np.nan_to_num(shapes, nan=np.inf, posinf=np.inf)

    if len(varying_trials):
        try:
            smooth_weights(varying_trials)
        except ValueError:  # A trial has too few distinct draws for a tail fit.
            for trial in varying_trials:
                try:
                    smooth_weights(np.array([trial]))
                except ValueError:
                    log_weights[..., trial] = -log_likelihood[..., trial] - logsumexp(-log_likelihood[..., trial])
                    pareto_k[trial] = np.inf
    return log_weights, pareto_k


def _average_likelihood(
    log_likelihood: LogLikelihoodDraws, trials: np.ndarray, log_weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the weighted scores of `trials`, and each draw's first-order contribution to the error of each.

    The scores are trial × (the whole trial, then each response). The contributions are chain × draw × trial.
    """
    weights = np.exp(log_weights)
    elpd, shares = _sum_exponentials(log_weights + log_likelihood.by_trial[..., trials])
    responses = np.moveaxis(log_likelihood.by_response[..., trials], 2, 0)
    response_elpds = [_sum_exponentials(log_weights + response)[0] for response in responses]
    return np.column_stack([elpd, *response_elpds]), log_likelihood.total.size * (shares - weights)


def _sum_exponentials(log_terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the log of the sum over chains and draws, and each term's share of that sum.

    SciPy's `logsumexp` and `softmax` would each exponentiate every term.
    """
    largest = log_terms.max(axis=(0, 1))
    terms = np.exp(log_terms - largest)
    total = terms.sum(axis=(0, 1))
    return largest + np.log(total), terms / total


def _compute_mcse(influence: np.ndarray) -> float:
    return float(azs.mcse(influence)) if np.ptp(influence) > 1e-12 else 0.0


def score_trials(aggregation: Aggregation, draws: Draws) -> Scores:
    """Score every trial by Pareto-smoothed importance sampling. `mcse` covers the trials whose k is not high."""
    model_spec, counts = aggregation.model_spec, aggregation.count_trials()
    log_likelihood = compute_log_likelihood_draws(model_spec, draws.thin_to(MAX_SCORED_DRAWS), counts)
    batches, total_influence = [], np.zeros(log_likelihood.total.shape)
    for start in range(0, model_spec.trial_count, TRIAL_BATCH_SIZE):
        trials = np.arange(start, min(start + TRIAL_BATCH_SIZE, model_spec.trial_count))
        log_weights, pareto_k = compute_importance_weights(log_likelihood.by_trial[..., trials])
        elpds, influence = _average_likelihood(log_likelihood, trials, log_weights)
        # The trials share their draws, so their errors are summed before the variance is taken.
        is_reliable = pareto_k <= MAX_PARETO_K
        total_influence += influence[..., is_reliable] @ counts[trials[is_reliable]]
        batch = pd.DataFrame(elpds, columns=["elpd", *list_response_columns(model_spec)])
        batches.append(batch.assign(pareto_k=pareto_k, refitted=False))
    table = pd.concat(batches).iloc[aggregation.distinct_index].reset_index(drop=True)
    return Scores(table, _compute_mcse(total_influence), log_likelihood.total, log_likelihood.component_probabilities)


def score_held_out_trials(
    model_spec: HierarchicalModel, draws: Draws, weights: np.ndarray, counts: np.ndarray | int = 1
) -> tuple[np.ndarray, float]:
    """Score the trials of weight 0, with draws from a fit that did not see them.

    Returns
    -------
    elpds : numpy.ndarray
        Held-out trial × (the whole trial, then each response).
    mcse : float
        The Monte Carlo standard error of the sum over those trials, in which each trial counts `counts` times.
    """
    log_likelihood = compute_log_likelihood_draws(model_spec, draws.thin_to(MAX_SCORED_DRAWS), weights)
    uniform_log_weights = np.full((*log_likelihood.total.shape, 1), -np.log(log_likelihood.total.size))
    elpds, influence = _average_likelihood(log_likelihood, np.flatnonzero(weights == 0), uniform_log_weights)
    return elpds, _compute_mcse(influence @ np.broadcast_to(counts, weights.shape)[weights == 0])


def combine_mode_scores(tables: list[pd.DataFrame], shares: list[float]) -> pd.DataFrame:
    """Return `Scores.by_trial` of a whole posterior, from that of each mode.

    `shares` are the modes' masses given all trials. Without a trial, each is divided by that trial's probability.
    """
    columns = [name for name in tables[0] if name.startswith("elpd")]
    elpds = np.array([table[columns] for table in tables])  # Mode × trial × column.
    log_shares = log_softmax(np.log(shares)[:, None] - elpds[..., 0], axis=0)
    combined = pd.DataFrame(logsumexp(log_shares[..., None] + elpds, axis=0), columns=columns)
    pareto_k, is_refitted = (np.array([table[name] for table in tables]) for name in ("pareto_k", "refitted"))
    is_reliable = (is_refitted | (pareto_k <= MAX_PARETO_K)).all(axis=0)
    return combined.assign(pareto_k=pareto_k.max(axis=0), refitted=is_refitted.any(axis=0) & is_reliable)


def partition_high_k_trials(pareto_k: np.ndarray, participant_index: np.ndarray) -> list[np.ndarray]:
    """Return sets of high-k trials to leave out together: one trial a participant, and a small share of all trials.

    Participants inform each other only through the population, so this is close to leaving out each trial alone.
    """
    trials = np.flatnonzero(pareto_k > MAX_PARETO_K)
    if not trials.size:
        return []
    trials = trials[np.argsort(participant_index[trials], kind="stable")]
    max_fold_size = max(1, int(len(participant_index) * MAX_FOLD_SHARE))
    fold_count = max(np.bincount(participant_index[trials]).max(), np.ceil(len(trials) / max_fold_size))
    fold_count = int(min(fold_count, MAX_FOLD_COUNT))
    return [trials[fold::fold_count] for fold in range(fold_count)]
