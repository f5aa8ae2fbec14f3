"""A response that only some of the trials have."""

from dataclasses import dataclass

import numpy as np

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.responses.base import Arguments, ResponseModel


@dataclass(frozen=True)
class PartialResponse(ResponseModel):
    """`distribution` on the trials at `trial_indices`. The prediction covers only those, and the others score 0."""

    distribution: ResponseModel
    trial_indices: np.ndarray
    trial_count: int

    def _select_arguments(self, xp: Arrays, arguments: Arguments) -> Arguments:
        return {name: values[xp.convert_constant(self.trial_indices)] for name, values in arguments.items()}

    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        own_observed = observed[:, xp.convert_constant(self.trial_indices)]
        scores = self.distribution.compute_log_likelihood(
            xp, own_observed, prediction, self._select_arguments(xp, arguments)
        )
        return xp.sum_by_group(scores, self.trial_indices, self.trial_count)

    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        return self.expand_to_trials(
            self.distribution.simulate_responses(prediction, self._select_arguments(NUMPY, arguments), rng)
        )

    def expand_to_trials(self, values: np.ndarray, fill_value: float = 0) -> np.ndarray:
        """Return component × own trial `values` as component × trial."""
        expanded = np.full((len(values), self.trial_count), fill_value, float)
        expanded[:, self.trial_indices] = values
        return expanded
