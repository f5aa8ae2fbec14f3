"""Inferring the step that each participant rounds bets to."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

BET_STEPS = (1, 5, 10, 20, 25, 50)
# A yes/no bet may also be a rating of 4 to 10 points, rescaled to 100.
YES_NO_STEPS = tuple(sorted({*BET_STEPS, *(100 / interval_count for interval_count in (3, 6, 7, 8, 9))}))
OFF_STEP_PROBABILITY = 0.05  # The probability that a participant uses a finer step than usual on one trial.
EM_ITERATION_COUNT = 50


def _index_coarsest_steps(counts: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Return step × bet: the index of the coarsest step, up to that step, that divides every count of the bet."""
    is_multiple = np.array([(np.abs(counts - step * np.round(counts / step)) <= 0.5).all(axis=0) for step in steps])
    return np.maximum.accumulate(np.where(is_multiple, np.arange(len(steps))[:, None], 0))


def limit_steps(counts: np.ndarray, max_step: float) -> np.ndarray:
    """Return `max_step` for each bet (a column of `counts`), or a finer step where the bet is no multiple of it."""
    steps = np.array([step for step in BET_STEPS if step <= max_step], float)
    return steps[_index_coarsest_steps(counts, steps)[-1]]


def infer_steps(counts: np.ndarray, participant_index: np.ndarray, candidates: Sequence[float]) -> np.ndarray:
    """Infer the rounding step of each bet.

    Each participant has one usual step. Under a locally flat density, a bet on d + 1 outcomes that is a multiple of
    a step has a probability proportional to step^d. The shares of the steps in the sample are fitted by EM, and each
    participant gets their most probable step. A bet that is no multiple of it gets the next finer step that fits.

    Parameters
    ----------
    counts : numpy.ndarray
        Outcome × bet, out of 100.
    participant_index : numpy.ndarray
        The participant of each bet.
    candidates : sequence of float
        The possible steps, ascending from 1.

    Returns
    -------
    numpy.ndarray
        The step of each bet.
    """
    steps = np.array(candidates, float)
    step_index = _index_coarsest_steps(counts, steps)
    is_usual_step = step_index == np.arange(len(steps))[:, None]
    dimension_count = (counts > 0).sum(axis=0) - 1
    log_likelihood = dimension_count * np.log(steps[step_index])
    log_likelihood += np.log(np.where(is_usual_step, 1 - OFF_STEP_PROBABILITY, OFF_STEP_PROBABILITY))
    by_participant = np.array([np.bincount(participant_index, row) for row in log_likelihood])

    shares = np.full((len(steps), 1), 1 / len(steps))
    for _ in range(EM_ITERATION_COUNT):
        posterior = softmax(by_participant + np.log(shares + 1e-12), axis=0)
        shares = posterior.mean(axis=1, keepdims=True)
    usual_index = posterior.argmax(axis=0)[participant_index]
    return steps[step_index[usual_index, np.arange(counts.shape[1])]]
