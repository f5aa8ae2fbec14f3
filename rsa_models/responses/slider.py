"""A position on one axis: the prediction plus Student-t noise (2 d.f.), cut into bins with open ends."""

import numpy as np

from rsa_models.arrays import Array, Arrays
from rsa_models.responses.base import Arguments, ResponseModel

BIN_COUNT = 11
OPEN_BIN_EDGE = 1e9
MIN_NOISE = 0.01  # Without it, a participant who always hits the same bins has no finite estimate.


def convert_to_bins(position: np.ndarray) -> np.ndarray:
    """Return the bin index of each position on an axis from 0 to 1."""
    return np.clip(np.floor(position * BIN_COUNT), 0, BIN_COUNT - 1)


def convert_to_positions(bins: np.ndarray) -> np.ndarray:
    """Return the centre of each bin."""
    return (bins + 0.5) / BIN_COUNT


def compute_bin_probability(xp: Arrays, bins: Array, location: Array, noise: Array) -> Array:
    """Return the probability of each bin. The CDF of Student's t with 2 d.f. is 1/2 + z / (2 · √(2 + z²))."""
    lower_edge = xp.where(bins < 1, -OPEN_BIN_EDGE, bins / BIN_COUNT)
    upper_edge = xp.where(bins > BIN_COUNT - 2, OPEN_BIN_EDGE, (bins + 1) / BIN_COUNT)
    lower = (lower_edge - location) / (noise + MIN_NOISE)
    upper = (upper_edge - location) / (noise + MIN_NOISE)
    return (upper / xp.sqrt(2 + upper**2) - lower / xp.sqrt(2 + lower**2)) / 2


def simulate_bins(location: np.ndarray, noise: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return convert_to_bins(location + (noise + MIN_NOISE) * rng.standard_t(2, location.shape))


class SliderResponse(ResponseModel):
    """Binned slider positions. The argument `noise` is the scale of the error."""

    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        return xp.log(compute_bin_probability(xp, observed, prediction, arguments["noise"])).sum(axis=0)

    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        return simulate_bins(prediction, arguments["noise"], rng)
