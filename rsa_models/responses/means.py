"""Mean bets with normal errors that sum to 0 within each condition."""

from dataclasses import dataclass

import numpy as np

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.responses.base import Arguments, ResponseModel

# One unit of a bet. A mean of 0 has a standard error of 0, so without a floor its density would have no bound.
MIN_RULED_OUT_MISFIT = 1.0


@dataclass(frozen=True)
class MeanBetResponse(ResponseModel):
    """Each mean has the variance se² + misfit². The arguments are `misfit` and `ruled_out_misfit_ratio`.

    Participants bet almost nothing on a state that the utterance rules out, and most variants predict that. One
    misfit for all states would be pulled towards 0 by those states, and would make the other errors look extreme.

    Parameters
    ----------
    standard_errors, is_ruled_out : numpy.ndarray
        State × condition.
    """

    standard_errors: np.ndarray
    is_ruled_out: np.ndarray

    def _compute_variance(self, xp: Arrays, arguments: Arguments) -> Array:
        ratio = 1 + xp.convert_constant(self.is_ruled_out) * (arguments["ruled_out_misfit_ratio"] - 1)
        misfit = ratio * arguments["misfit"] + (1 - ratio) * MIN_RULED_OUT_MISFIT
        return xp.convert_constant(self.standard_errors) ** 2 + misfit**2

    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        variance = self._compute_variance(xp, arguments)
        error = observed - 100 * prediction
        log_density = -(error**2 / variance + xp.log(2 * np.pi * variance)).sum(axis=0) / 2
        log_density_of_zero_sum = -xp.log(2 * np.pi * variance.sum(axis=0)) / 2
        return log_density - log_density_of_zero_sum

    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        variance = self._compute_variance(NUMPY, arguments)
        error = np.sqrt(variance) * rng.standard_normal(variance.shape)
        zero_sum_error = error - variance * error.sum(axis=0) / variance.sum(axis=0)
        return 100 * prediction + zero_sum_error
