"""Whether the draws of a fit can be trusted."""

import warnings
from dataclasses import dataclass

import arviz_stats as azs
import numpy as np

from rsa_models.model.draws import Draws

MAX_RHAT = 1.01
MAX_PARTICIPANT_RHAT = 1.05
MIN_ESS = 400
DROPPED_MODES = "dropped_modes"  # The column of the attempts that counts the modes of negligible mass.
MODE_SHARES = "mode_shares"  # The column that has each mode's share of the mass, if there are several.


@dataclass(frozen=True)
class Diagnostics:
    """The field names are columns of the result tables."""

    max_rhat: float  # Over the population terms.
    max_person_rhat: float  # Over the participants' values.
    min_ess: float  # The least bulk or tail ESS of a population term.
    divergences: int

    @property
    def convergence_faults(self) -> list[str]:
        # Each comparison is false for NaN, which is the R-hat of a single chain.
        checks = {
            f"R-hat {self.max_rhat:.3f} is not within {MAX_RHAT}": self.max_rhat <= MAX_RHAT,
            f"a participant's R-hat {self.max_person_rhat:.3f} is not within {MAX_PARTICIPANT_RHAT}": (
                self.max_person_rhat <= MAX_PARTICIPANT_RHAT
            ),
            f"{self.min_ess:.0f} effective draws are fewer than {MIN_ESS}": self.min_ess >= MIN_ESS,
        }
        return [fault for fault, has_passed in checks.items() if not has_passed]

    @property
    def faults(self) -> list[str]:
        divergence_faults = [f"{self.divergences} draws diverged"] if self.divergences else []
        return self.convergence_faults + divergence_faults

    @property
    def trusted(self) -> bool:
        return not self.faults


def compute_max_rhat(draws: np.ndarray) -> float:
    """Return the largest R-hat over the variables of a chain × draw × … array."""
    if not draws.size:
        return 1.0
    with warnings.catch_warnings(action="ignore"):  # A stuck chain divides by zero, and so fails the check.
        return float(np.max(azs.rhat(draws)))


def diagnose_draws(draws: Draws, hyperparameter_count: int | None = None) -> Diagnostics:
    """Diagnose the draws. The terms after `hyperparameter_count` are held to the limit for participants' values."""
    hyperparameters, scores = np.split(draws.population, [hyperparameter_count or draws.population.shape[-1]], axis=-1)
    bulk_ess = azs.ess(hyperparameters)
    tail_ess = azs.ess(hyperparameters, method="tail", prob=(0.05, 0.95))
    return Diagnostics(
        max_rhat=compute_max_rhat(hyperparameters),
        max_person_rhat=float(np.max([compute_max_rhat(draws.participants), compute_max_rhat(scores)])),
        min_ess=float(np.min([bulk_ess, tail_ess])),
        divergences=int(draws.stats["diverging"].sum()),
    )
