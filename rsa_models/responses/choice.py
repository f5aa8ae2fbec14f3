"""A choice among options, or between yes and no, with an optional uniform lapse."""

from dataclasses import dataclass

import numpy as np

from rsa_models.arrays import Array, Arrays
from rsa_models.responses.base import Arguments, ResponseModel


def apply_lapse(probability: Array, guess_probability: Array, arguments: Arguments) -> Array:
    """Mix a response's probability with that of guessing it, if there is an argument `lapse`."""
    if "lapse" not in arguments:
        return probability
    return (1 - arguments["lapse"]) * probability + arguments["lapse"] * guess_probability


@dataclass(frozen=True)
class CategoricalResponse(ResponseModel):
    """One-hot responses, drawn in proportion to the prediction. The argument `lapse` is optional.

    Parameters
    ----------
    option_count : int
        The number of options. A response with more components holds several independent questions in a row.
    lapse_probabilities : numpy.ndarray, optional
        Option × trial: the distribution of a lapse, where some options are absent.
    """

    option_count: int
    lapse_probabilities: np.ndarray | None = None

    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        def select_chosen(probabilities: Array) -> Array:
            return (observed * probabilities).reshape((-1, self.option_count, observed.shape[-1])).sum(axis=1)

        guess = 1 / self.option_count
        if self.lapse_probabilities is not None:
            guess = select_chosen(xp.convert_constant(self.lapse_probabilities))
        return xp.log(apply_lapse(select_chosen(prediction), guess, arguments)).sum(axis=0)

    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        guess = 1 / self.option_count if self.lapse_probabilities is None else self.lapse_probabilities
        weights = apply_lapse(prediction, guess, arguments).T.reshape(-1, self.option_count)
        choices = rng.multinomial(1, weights / weights.sum(axis=1, keepdims=True))
        return choices.reshape(prediction.T.shape).T.astype(float)


class BernoulliResponse(ResponseModel):
    """Responses of 1 or 0, with the prediction as the probability of 1. The argument `lapse` is optional."""

    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        probability = apply_lapse(prediction, 0.5, arguments)
        return xp.log(observed * probability + (1 - observed) * (1 - probability)).sum(axis=0)

    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        return (rng.random(prediction.shape) < apply_lapse(prediction, 0.5, arguments)).astype(float)
