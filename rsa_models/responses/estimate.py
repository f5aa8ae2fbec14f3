"""A numeric estimate of the state, scattered around the mean of the belief."""

from dataclasses import dataclass

import numpy as np

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.responses.base import Arguments, ResponseModel
from rsa_models.responses.choice import CategoricalResponse, apply_lapse


@dataclass(frozen=True)
class EstimateResponse(ResponseModel):
    """One-hot responses over ordered states. The arguments are `gain`, `bias`, `noise` and `heaping`.

    A state's weight is the Student-t density (3 d.f.) around 0.5 + bias + gain · (mean − 0.5), with scale `noise`.
    That of a round number is multiplied by `heaping`. The argument `lapse` is optional.

    Parameters
    ----------
    positions : numpy.ndarray
        Each state's value, scaled to run from 0 to 1.
    is_round : numpy.ndarray
        1 for each state whose value is a round number, and 0 for the others.
    """

    positions: np.ndarray
    is_round: np.ndarray

    def _compute_weights(self, xp: Arrays, prediction: Array, arguments: Arguments) -> Array:
        positions = xp.convert_constant(self.positions)[:, None]
        mean = (positions * prediction).sum(axis=0)
        location = 0.5 + arguments["bias"] + arguments["gain"] * (mean - 0.5)
        distances = (positions - location) / arguments["noise"]
        root_weights = 1 / (3 + distances**2)
        return root_weights**2 * (1 + (arguments["heaping"] - 1) * xp.convert_constant(self.is_round)[:, None])

    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        weights = self._compute_weights(xp, prediction, arguments)
        probability = (observed * weights).sum(axis=0) / weights.sum(axis=0)
        return xp.log(apply_lapse(probability, 1 / len(self.positions), arguments))

    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        weights = self._compute_weights(NUMPY, prediction, arguments)
        return CategoricalResponse(len(self.positions)).simulate_responses(
            weights / weights.sum(axis=0), arguments, rng
        )
