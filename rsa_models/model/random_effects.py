"""Random intercepts over a column such as `item`, and participants' random slopes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rsa_models.config.formulas import get_trial_column, list_grouping_variables
from rsa_models.exceptions import InputError
from rsa_models.model.effects import Effect
from rsa_models.model.parameter import Parameter

SPREAD_INTERVAL = (0.05, 2.0)  # The 95% prior interval of a random effect's standard deviation, on the link scale.


@dataclass(frozen=True)
class RandomEffect:
    """A term spread · z[level] · multiplier on a parameter's link scale, with z ~ Normal(0, 1).

    Attributes
    ----------
    column : str
        The trial column whose values are the levels.
    slope : str or None
        The column of the parameter's design matrix whose coefficient varies. None for an intercept.
    level_index, multiplier : numpy.ndarray
        One value a unit.
    """

    parameter_name: str
    column: str
    slope: str | None
    level_index: np.ndarray
    multiplier: np.ndarray

    @property
    def level_count(self) -> int:
        return int(self.level_index.max()) + 1

    @property
    def spread_name(self) -> str:
        """The name of the spread in result tables."""
        if self.slope:
            return f"{self.parameter_name}_slope_spread[{self.slope.replace('/', '_')}]"
        return f"{self.parameter_name}_spread[{self.column.replace('/', '_')}]"


def compute_participant_means(matrix: np.ndarray, participant_of_unit: np.ndarray) -> np.ndarray:
    """Average a unit × column matrix over each participant's units."""
    return pd.DataFrame(matrix).groupby(participant_of_unit).mean().to_numpy()


def build_random_effects(
    parameters: Sequence[Parameter],
    formulas: Mapping[str, str],
    effects: Mapping[str, Effect],
    unit_trials: pd.DataFrame,
    participant_of_unit: np.ndarray,
) -> list[RandomEffect]:
    """Return each formula's random intercepts, and a slope for each effect that varies within participants.

    Without the slope, differences between participants in an effect would count as evidence for its mean.
    """
    random_effects = []
    for parameter in parameters:
        for variable in list_grouping_variables(formulas.get(parameter.name, "")):
            column = get_trial_column(variable)
            level_index, levels = pd.factorize(unit_trials[column], sort=True)
            if len(levels) < 2:
                raise InputError(f"effects.{parameter.name}: (1 | {variable}) needs at least 2 levels, got 1.")
            random_effects.append(RandomEffect(parameter.name, column, None, level_index, np.ones(len(level_index))))
        if parameter.ratio and (effect := effects.get(parameter.name)):
            within = effect.matrix - compute_participant_means(effect.matrix, participant_of_unit)[participant_of_unit]
            for name, multiplier in zip(effect.names, np.ascontiguousarray(within.T), strict=True):
                if not np.allclose(multiplier, 0):
                    random_effects.append(
                        RandomEffect(parameter.name, "participant", name, participant_of_unit, multiplier)
                    )
    return random_effects
