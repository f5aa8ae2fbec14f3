"""Sliders that each report a probability, with logistic noise on the log-odds scale."""

import numpy as np
from scipy.special import expit, logit

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.responses.base import Arguments, ResponseModel
from rsa_models.responses.slider import BIN_COUNT, convert_to_bins

MIN_PROBABILITY = 0.001  # Keeps the log-odds of a certain belief finite.
MIN_BIN_PROBABILITY = 1e-12  # Below this, the difference of two logistic CDFs is rounding error.
MIN_NOISE = 0.05  # Without it, a participant who always hits the same bins has no finite estimate.


class ProbabilitySliderResponse(ResponseModel):
    """Binned positions, independent given the prediction. The arguments are `gain`, `bias`, `noise` and `lapse`.

    logit(position) = bias + gain · logit(prediction) + noise · Logistic(0, 1), so that a certain belief lands on an
    end and an uncertain one scatters. A lapse, which is optional, picks a bin at random.
    """

    def _compute_location(self, xp: Arrays, prediction: Array, arguments: Arguments) -> Array:
        log_odds = xp.log((prediction + MIN_PROBABILITY) / (1 - prediction + MIN_PROBABILITY))
        return arguments["bias"] + arguments["gain"] * log_odds

    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        location, scale = self._compute_location(xp, prediction, arguments), arguments["noise"] + MIN_NOISE

        def compute_cdf(edge_index: Array) -> Array:
            inner_index = xp.clip(edge_index, 1, BIN_COUNT - 1)
            edge = xp.log(inner_index / (BIN_COUNT - inner_index))
            is_inner = (edge_index > 0) & (edge_index < BIN_COUNT)
            return is_inner * xp.sigmoid((edge - location) / scale) + (edge_index > BIN_COUNT - 1)

        probability = compute_cdf(observed + 1) - compute_cdf(observed) + MIN_BIN_PROBABILITY
        lapse = arguments.get("lapse", 0)
        return xp.log((1 - lapse) * probability + lapse / BIN_COUNT).sum(axis=0)

    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        errors = (arguments["noise"] + MIN_NOISE) * logit(rng.random(prediction.shape))
        positions = expit(self._compute_location(NUMPY, prediction, arguments) + errors)
        is_lapse = rng.random(prediction.shape) < arguments.get("lapse", 0)
        return convert_to_bins(np.where(is_lapse, rng.random(prediction.shape), positions))
