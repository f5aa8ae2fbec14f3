"""The simulated data sets that a fit's predictive checks share."""

from collections.abc import Iterator

import numpy as np

from rsa_models.inference.trees import PRIOR_DRAW_COUNT, iter_replicates
from rsa_models.model.draws import Draws
from rsa_models.model.hierarchical import HierarchicalModel

REPLICATE_COUNT = 300
MAX_STORED_VALUES = 30_000_000


class Replicates:
    """Measures simulated for the same participants or, with no `draws`, from the prior.

    Each iteration yields the same arrays of measure × trial. Those of a large study are simulated again, not stored.
    """

    def __init__(self, model_spec: HierarchicalModel, draws: Draws | None) -> None:
        self.model_spec, self.draws = model_spec, draws and draws.thin_to(REPLICATE_COUNT)
        self.sample_shape = self.draws.shape if self.draws else (1, PRIOR_DRAW_COUNT)
        value_count = len(self) * len(model_spec.trial_model.measures) * model_spec.trial_count
        self._stored = list(self._simulate_measures()) if value_count <= MAX_STORED_VALUES else None

    def _simulate_measures(self) -> Iterator[np.ndarray]:
        return iter_replicates(self.model_spec, self.draws, np.random.default_rng(self.model_spec.study.seed))

    def __len__(self) -> int:
        return self.sample_shape[0] * self.sample_shape[1]

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter(self._stored or self._simulate_measures())
