"""Bets of 100 units: a Dirichlet-multinomial around the prediction, rounded to each trial's step.

A Dirichlet-multinomial is a chain of beta-binomials: each outcome takes a part of the units that remain. Here each
part is rounded to a multiple of the step before the next is drawn. With a step of 1 nothing is rounded.
"""

from dataclasses import dataclass

import numpy as np

from rsa_models.arrays import Array, Arrays
from rsa_models.responses.base import Arguments, ResponseModel
from rsa_models.responses.bet_kernel import compute_bet_log_probabilities

BET_TOTAL = 100


def round_to_counts(weights: np.ndarray) -> np.ndarray:
    """Scale each column of `weights` to integers that sum to 100, by the largest remainder method."""
    exact = BET_TOTAL * weights / weights.sum(axis=0)
    counts = np.floor(exact + 1e-9)
    remainder_rank = np.argsort(np.argsort(counts - exact, axis=0, kind="stable"), axis=0)
    missing_count = BET_TOTAL - counts.sum(axis=0)
    return counts + (remainder_rank < missing_count)


@dataclass(frozen=True)
class BetResponse(ResponseModel):
    """Rounded bets. The arguments are `precision`, the Dirichlet's total concentration, and optionally a `lapse`.

    Parameters
    ----------
    outcome_count : int
        The number of outcomes that a bet is split over.
    steps : numpy.ndarray
        The rounding step of each trial.
    """

    outcome_count: int
    steps: np.ndarray

    def _compute_concentration(self, prediction: Array, arguments: Arguments) -> Array:
        precision, lapse = arguments["precision"], arguments.get("lapse", 0)
        return precision * ((1 - lapse) * prediction + lapse / self.outcome_count)

    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        concentration = self._compute_concentration(prediction, arguments)
        counts_and_steps = xp.concatenate([observed, xp.convert_constant(self.steps)[None]])
        log_probability = xp.apply_kernel(compute_bet_log_probabilities, counts_and_steps, concentration)
        log_multinomial_coefficient = xp.gammaln(BET_TOTAL + 1.0) - xp.gammaln(observed + 1).sum(axis=0)
        return log_probability + log_multinomial_coefficient

    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        concentration = self._compute_concentration(prediction, arguments)
        # Gamma(a) = Gamma(a + 1) · U^(1/a). On the log scale, a tiny concentration does not underflow.
        log_gamma = np.log(rng.gamma(concentration + 1)) - rng.exponential(size=concentration.shape) / concentration
        log_remaining_gamma = np.logaddexp.accumulate(log_gamma[::-1])[::-1]
        shares_of_remainder = np.minimum(np.exp(log_gamma - log_remaining_gamma), 1)

        counts = np.empty(concentration.shape)
        remainder = np.full(len(self.steps), BET_TOTAL)
        for outcome, share in enumerate(shares_of_remainder[:-1]):
            # The jitter splits a count that lies halfway between two multiples evenly between them.
            unrounded = rng.binomial(remainder, share) + rng.uniform(-0.5, 0.5, len(remainder))
            counts[outcome] = np.round(self.steps * np.round(unrounded / self.steps)) + 0.0
            remainder = remainder - counts[outcome].astype(int)
        counts[-1] = remainder
        return counts
