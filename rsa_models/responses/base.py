"""The interface of a response model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from rsa_models.arrays import Array, Arrays

type Arguments = Mapping[str, Array]  # Each argument of a response model, with one value a trial.


class ResponseModel(ABC):
    """A distribution of responses around a prediction. Both have the shape component × trial."""

    @abstractmethod
    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        """Return the log-probability of each trial's response."""

    @abstractmethod
    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        """Draw a response for each trial."""
