"""The population model: how parameters vary between participants and with covariates.

participant's value = inverse link(location + effects + random effects + spread · z),   z ~ Normal(0, 1)
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import prod

import numpy as np

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.model.draws import State
from rsa_models.model.effects import Effect
from rsa_models.model.parameter import Parameter, format_block_name
from rsa_models.model.random_effects import SPREAD_INTERVAL, RandomEffect, compute_participant_means

EFFECT_PRIOR_SD = 1.0
NORMAL_95_QUANTILE = 1.959964


@dataclass(frozen=True)
class Population:
    """The fitted parameters of a model, and the layout and prior of its population terms.

    Parameters
    ----------
    parameters : sequence of Parameter
        The fitted parameters, those that vary between participants first.
    effects : mapping of str to Effect
        The design matrix of each parameter that has a formula.
    participant_of_unit : numpy.ndarray
        The participant index of each unit.
    random_effects : sequence of RandomEffect
        Their z scores are the last terms. The terms before them are the hyperparameters.
    """

    parameters: Sequence[Parameter]
    effects: Mapping[str, Effect]
    participant_of_unit: np.ndarray
    random_effects: Sequence[RandomEffect] = ()

    @cached_property
    def varying(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.ratio]

    @cached_property
    def participant_shape(self) -> tuple[int, int]:
        """The shape of `State.participants`."""
        return len(self.varying), int(self.participant_of_unit.max()) + 1

    @cached_property
    def coordinate_count(self) -> int:
        """The number of values in a `State`."""
        return len(self.labels) + prod(self.participant_shape)

    @cached_property
    def hyperparameter_labels(self) -> list[str]:
        locations = [f"{parameter.link} {parameter.name}" for parameter in self.parameters]
        spreads = [f"log spread of {parameter.name}" for parameter in self.varying]
        random_spreads = [f"log {effect.spread_name}" for effect in self.random_effects]
        coefficients = [f"effect of {column} on {name}" for name in self.effects for column in self.effects[name].names]
        return [*locations, *spreads, *random_spreads, *coefficients]

    @cached_property
    def labels(self) -> list[str]:
        """The name of each term of `State.population`."""
        scores = [
            f"z {level} of {each.spread_name}" for each in self.random_effects for level in range(each.level_count)
        ]
        return [*self.hyperparameter_labels, *scores]

    @cached_property
    def hyperparameter_terms(self) -> slice:
        return slice(0, len(self.hyperparameter_labels))

    @cached_property
    def spread_terms(self) -> slice:
        return slice(len(self.parameters), len(self.parameters) + len(self.varying))

    @cached_property
    def random_spread_terms(self) -> slice:
        return slice(self.spread_terms.stop, self.spread_terms.stop + len(self.random_effects))

    @cached_property
    def coefficient_terms(self) -> dict[str, slice]:
        terms, start = {}, self.random_spread_terms.stop
        for name, effect in self.effects.items():
            terms[name] = slice(start, start + len(effect.names))
            start += len(effect.names)
        return terms

    @cached_property
    def score_starts(self) -> list[int]:
        """The index of each random effect's first z score."""
        level_counts = [effect.level_count for effect in self.random_effects]
        return np.cumsum([self.hyperparameter_terms.stop, *level_counts])[:-1].tolist()

    @cached_property
    def _prior_intervals(self) -> np.ndarray:
        locations = [parameter.to_link(parameter.typical) for parameter in self.parameters]
        log_spreads = [np.log(parameter.to_spread(parameter.ratio)) for parameter in self.varying if parameter.ratio]
        log_random_spreads = [np.log(SPREAD_INTERVAL)] * len(self.random_effects)
        standard_interval = np.array([-1, 1]) * NORMAL_95_QUANTILE
        coefficient_count = self.hyperparameter_terms.stop - self.random_spread_terms.stop
        coefficients = [standard_interval * EFFECT_PRIOR_SD] * coefficient_count
        scores = [standard_interval] * (len(self.labels) - self.hyperparameter_terms.stop)
        return np.array([*locations, *log_spreads, *log_random_spreads, *coefficients, *scores]).reshape(-1, 2)

    @cached_property
    def prior_mean(self) -> np.ndarray:
        return self._prior_intervals.mean(axis=1)

    @cached_property
    def prior_sd(self) -> np.ndarray:
        return np.ptp(self._prior_intervals, axis=1) / (2 * NORMAL_95_QUANTILE)

    @cached_property
    def _between_matrices(self) -> dict[str, np.ndarray]:
        """Each participant's mean covariates, for the varying parameters. They shift the participant's own value."""
        return {
            parameter.name: compute_participant_means(self.effects[parameter.name].matrix, self.participant_of_unit)
            for parameter in self.varying
            if parameter.name in self.effects
        }

    @cached_property
    def _within_matrices(self) -> dict[str, np.ndarray]:
        """Each unit's covariates, less the part that `_between_matrices` accounts for."""
        matrices = {name: effect.matrix for name, effect in self.effects.items()}
        for name, between_matrix in self._between_matrices.items():
            matrices[name] = matrices[name] - between_matrix[self.participant_of_unit]
        return matrices

    @cached_property
    def unit_ones(self) -> np.ndarray:
        """A 1 for each unit, which broadcasts a shared value."""
        return np.ones(len(self.participant_of_unit))

    def compute_participant_means(self, xp: Arrays, terms: Array) -> Array:
        """Return the mean that each participant's values are drawn around, broadcastable to `participant_shape`."""
        means = terms[: len(self.varying), None]
        for row, parameter in enumerate(self.varying):
            if parameter.name in self.effects:
                shift = (
                    xp.convert_constant(self._between_matrices[parameter.name])
                    @ terms[self.coefficient_terms[parameter.name]]
                )
                means = means + np.eye(len(self.varying))[:, row, None] * shift
        return means

    def compute_simplex_baselines(self, xp: Arrays, terms: Array) -> Array:
        """Return the mean location of each varying parameter's simplex, or 0, as a column."""
        return (
            (xp.convert_constant(self._simplex_averaging) @ terms[: len(self.varying)])[:, None]
            if self._simplex_averaging.any()
            else 0
        )

    @cached_property
    def _simplex_averaging(self) -> np.ndarray:
        keys = [parameter.simplex_key for parameter in self.varying]
        is_sibling = np.array([[bool(key) and key == other for other in keys] for key in keys], float)
        return is_sibling / np.maximum(is_sibling.sum(axis=-1, keepdims=True), 1)

    def compute_spreads(self, xp: Arrays, terms: Array) -> Array:
        """Return the standard deviation of each varying parameter, as a column."""
        return xp.exp(terms[self.spread_terms, None])

    @cached_property
    def _blocks(self) -> dict[str, slice]:
        """The rows of each run of components that one array operation can transform, by its block name."""
        shifted_names = {*self.effects, *(effect.parameter_name for effect in self.random_effects)}

        def get_block_key(parameter: Parameter) -> tuple[str, bool] | None:
            is_plain_component = parameter.is_component and parameter.name not in shifted_names
            return (parameter.group, bool(parameter.ratio)) if is_plain_component else None

        blocks, start = {}, 0
        for key, run in groupby(self.parameters, get_block_key):
            members = list(run)
            if key and len(members) > 1:
                blocks[format_block_name(members)] = slice(start, start + len(members))
            start += len(members)
        return blocks

    def _compute_shift(self, xp: Arrays, terms: Array, name: str) -> list[Array]:
        """Return each contribution of the parameter's effects to its link value, with one value a unit."""
        shifts = []
        if name in self.effects:
            shifts.append(xp.convert_constant(self._within_matrices[name]) @ terms[self.coefficient_terms[name]])
        for index, effect in enumerate(self.random_effects):
            if effect.parameter_name == name:
                spread = xp.exp(terms[self.random_spread_terms.start + index])
                scores = terms[xp.convert_constant(self.score_starts[index] + effect.level_index)]
                shifts.append(spread * scores * xp.convert_constant(effect.multiplier))
        return shifts

    def compute_values(self, xp: Arrays, state: State) -> dict[str, Array]:
        """Return each fitted parameter on its natural scale, with one value a unit.

        A run of components is also under its block name: as component × unit or, if they are shared, as a vector.
        """
        by_unit = state.participants
        if self.varying and len(self.participant_of_unit) > self.participant_shape[1]:
            by_unit = by_unit[:, xp.convert_constant(self.participant_of_unit)]
        values = {}
        for row, parameter in enumerate(self.parameters):
            link_value = by_unit[row] if parameter.ratio else state.population[row]
            for shift in self._compute_shift(xp, state.population, parameter.name):
                link_value = link_value + shift
            value = parameter.to_natural(link_value, xp)
            values[parameter.name] = value if value.ndim else value * xp.convert_constant(self.unit_ones)
        for block_name, rows in self._blocks.items():
            parameter = self.parameters[rows.start]
            values[block_name] = parameter.to_natural(by_unit[rows] if parameter.ratio else state.population[rows], xp)
        return values

    def list_simplex_siblings(self, index: int) -> list[int]:
        """Return the indices of the other components of this parameter's simplex, if it is in one."""
        key = self.parameters[index].simplex_key
        return [
            other for other, each in enumerate(self.parameters) if key and each.simplex_key == key and other != index
        ]

    def to_reported(self, index: int, link_value: Array, link_values: Array, xp: Arrays = NUMPY) -> Array:
        """Transform one parameter's `link_value` to the scale that results show.

        A simplex's component is normalised against its siblings, whose link values are on the last axis of
        `link_values`.
        """
        value = self.parameters[index].to_natural(link_value, xp)
        if not self.parameters[index].simplex_key:
            return value
        return value / (value + xp.exp(link_values[..., self.list_simplex_siblings(index)]).sum(axis=-1))

    def draw_state(self, rng: np.random.Generator, terms: np.ndarray | None = None) -> State:
        """Draw new participants and random effects, given the hyperparameters in `terms` or else from the prior."""
        if terms is None:
            terms = rng.normal(self.prior_mean, self.prior_sd)
        elif self.random_effects:
            score_count = len(self.labels) - self.hyperparameter_terms.stop
            terms = np.append(terms[self.hyperparameter_terms], rng.normal(size=score_count))
        deviations = self.compute_spreads(NUMPY, terms) * rng.normal(size=self.participant_shape)
        return State(terms, self.compute_participant_means(NUMPY, terms) + deviations)

    def _expand_values(self, values: Mapping[str, float]) -> dict[str, float]:
        """Give a vector's value to each component, and what remains of a simplex to its other weights equally."""
        vectors = {each.name: each.group for each in self.parameters if each.is_component and each.group in values}
        expanded = {name: values[group] for name, group in vectors.items()}
        expanded |= {name: value for name, value in values.items() if name not in vectors.values()}
        for key in {each.simplex_key for each in self.parameters if each.name in expanded} - {None}:
            names = [each.name for each in self.parameters if each.simplex_key == key]
            unset_names = [name for name in names if name not in expanded]
            remainder = 1 - sum(expanded.get(name, 0) for name in names)
            if remainder <= 0 if unset_names else abs(remainder) > 0.01:
                raise InputError(f"{', '.join(names)} must sum to 1, but the given ones sum to {1 - remainder:g}.")
            expanded |= {name: remainder / len(unset_names) for name in unset_names}
        return expanded

    def set_terms(self, terms: np.ndarray, values: Mapping[str, float], ignore_unknown: bool = False) -> np.ndarray:
        """Return a copy of `terms` with typical values set by parameter name, and spreads by `NAME_ratio`."""
        location_index = {parameter.name: index for index, parameter in enumerate(self.parameters)}
        varying_index = {f"{parameter.name}_ratio": index for index, parameter in enumerate(self.varying)}
        terms = terms.copy()
        for name, value in self._expand_values(values).items():
            if name in location_index:
                parameter = self.parameters[location_index[name]]
                if not parameter.lower_bound < value < parameter.ceiling:
                    raise InputError(
                        f"{name} must be in ({parameter.lower_bound:g}, {parameter.ceiling:g}), got {value}."
                    )
                terms[location_index[name]] = parameter.to_link(value)
            elif name in varying_index:
                parameter = self.varying[varying_index[name]]
                if not parameter.min_ratio < value < np.inf:
                    raise InputError(f"{name} must be above {parameter.min_ratio}, got {value}.")
                terms[self.spread_terms.start + varying_index[name]] = np.log(parameter.to_spread(value))
            elif not ignore_unknown:
                suggestion = suggest_name(name, location_index | varying_index)
                raise InputError(f"'{name}' is not a fitted parameter of this variant. {suggestion}")
        return terms
