"""A fit's predictions in new conditions, for its own participants or for a new one."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rsa_models.arrays import NUMPY
from rsa_models.cleaning.loading import load_table
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import normalize_label
from rsa_models.config.formulas import get_fixed_formula, get_formula_columns
from rsa_models.exceptions import InputError
from rsa_models.io.text import normalize_column_name
from rsa_models.model import assembly, estimates, mixture
from rsa_models.model.draws import Draws, State
from rsa_models.model.family import SupportsPrediction, TableSource
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.model.population import Population
from rsa_models.model.random_effects import compute_participant_means
from rsa_models.model.trial_model import TrialModel

PREDICTION_DRAW_COUNT = 2000
MAX_CONDITIONS = 5000
NEW = -1  # The index of a participant, or of a random effect's level, that the fit has not seen.


def _index_participants(model_spec: HierarchicalModel, table: InputTable) -> np.ndarray:
    if "participant" not in table.cells:
        return np.full(len(table.cells), NEW)
    ids = table.cells["participant"]
    participant_index = model_spec.participants.get_indexer(ids)
    problem = "is not a participant of this fit. Leave the cell blank for a new participant."
    table.record_errors((ids != "") & (participant_index == NEW), "participant", problem)
    table.raise_errors()
    return participant_index


def _find_units(model_spec: HierarchicalModel, table: InputTable, columns: list[str]) -> np.ndarray:
    """Return, for each row, a unit of the fit that has the same values in `columns`, or else `NEW`."""

    def build_keys(frame: pd.DataFrame) -> list[tuple[str, ...]]:
        return [tuple(normalize_label(str(value)) for value in row) for row in frame.to_numpy(object)]

    units = dict(zip(build_keys(model_spec.data.trials[columns]), model_spec.unit_index, strict=True))
    return np.array([units.get(key, NEW) for key in build_keys(table.cells[list(map(normalize_column_name, columns))])])


class _ConditionPopulation:
    """A fit's population model, evaluated on the rows of a table of conditions."""

    def __init__(self, model_spec: HierarchicalModel, table: InputTable) -> None:
        self._population = model_spec.population
        self.participant_index = _index_participants(model_spec, table)
        self._own_covariates = {name: self._compute_own_covariates(name) for name in self._population.effects}
        self._covariates = {
            name: self._look_up_covariates(model_spec, table, name) for name in self._population.effects
        }
        self._levels = []  # For each random effect, each row's index into its scores. New levels come last.
        for effect in self._population.random_effects:
            column = normalize_column_name(effect.column)
            labels = table.cells[column] if column in table.cells else pd.Series("", table.cells.index)
            if effect.slope:
                known_index = self.participant_index
            else:
                units = _find_units(model_spec, table, [effect.column]) if column in table.cells else np.array([NEW])
                known_index = np.where(units == NEW, NEW, effect.level_index[units])
            self._levels.append(np.where(known_index == NEW, effect.level_count + pd.factorize(labels)[0], known_index))

    def _compute_own_covariates(self, name: str) -> np.ndarray:
        """Return each row's participant's mean covariates. A new participant has the sample's, which are 0."""
        matrix = self._population.effects[name].matrix
        means = compute_participant_means(matrix, self._population.participant_of_unit)
        return np.vstack([means, np.zeros(matrix.shape[1])])[self.participant_index]

    def _look_up_covariates(self, model_spec: HierarchicalModel, table: InputTable, name: str) -> np.ndarray:
        """Return the rows of the design matrix. They are looked up, since a stored fit evaluates no formula."""
        columns = get_formula_columns({name: get_fixed_formula(model_spec.study.effects[name])})
        cell_columns = list(map(normalize_column_name, columns))
        if not any(column in table.cells for column in cell_columns):
            return self._own_covariates[name]
        table.require_columns(*cell_columns)
        units = _find_units(model_spec, table, columns)
        problem = f"no trial of the fit has this row's {' and '.join(columns)}. Use values that occur in its trials."
        table.record_errors(pd.Series(units == NEW, table.cells.index), cell_columns[0], problem, quote_cell=False)
        table.raise_errors()
        return self._population.effects[name].matrix[units]

    def compute_values(self, state: State, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """Return each fitted parameter on its natural scale, with one value a row."""
        population, terms = self._population, state.population
        known_deviations = state.participants - population.compute_participant_means(NUMPY, terms)
        new_deviation = population.compute_spreads(NUMPY, terms) * rng.normal(size=(len(population.varying), 1))
        deviations = np.hstack([known_deviations, new_deviation])[:, self.participant_index]
        link_values = {}
        for row, parameter in enumerate(population.parameters):
            link_values[parameter.name] = terms[row] + (
                deviations[row] if parameter.ratio else np.zeros(deviations.shape[1])
            )
        for name, covariates in self._covariates.items():
            link_values[name] += covariates @ terms[population.coefficient_terms[name]]
        spreads = np.exp(terms[population.random_spread_terms])
        for effect, spread, start, levels in zip(
            population.random_effects, spreads, population.score_starts, self._levels, strict=True
        ):
            name = effect.parameter_name
            scores = np.append(terms[start : start + effect.level_count], rng.normal(size=len(levels)))
            multiplier = 1.0
            if effect.slope:
                within = self._covariates[name] - self._own_covariates[name]
                multiplier = within[:, population.effects[name].names.index(effect.slope)]
            link_values[name] += spread * scores[levels] * multiplier
        return {each.name: each.to_natural(link_values[each.name]) for each in population.parameters}


def _draw_row_components(
    model_spec: HierarchicalModel, state: State, participant_index: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Draw each row's mixture component: given their trials for a known participant, and from the shares otherwise."""
    if not model_spec.is_mixture:
        return np.zeros(len(participant_index), int)
    values = model_spec.compute_values(NUMPY, state)
    known_probabilities = model_spec.compute_log_likelihood(values).component_probabilities
    shares = mixture.compute_shares(NUMPY, values, model_spec.component_names)
    probabilities = np.column_stack([known_probabilities, shares])
    return mixture.draw_components(probabilities, probabilities.shape[1], rng)[participant_index]


def _build_unfitted_population(
    model_spec: HierarchicalModel, trial_model: TrialModel, participant_index: np.ndarray
) -> Population:
    """Return the parameters that the fit's trials did not depend on. New conditions may, and then take their priors."""
    parameters = assembly.list_parameters(model_spec.study, trial_model, model_spec.components)
    known_names = {each.name for each in model_spec.population.parameters}
    known_names |= assembly.get_configured_constants(model_spec.study, parameters).keys()
    unfitted = [each for each in parameters if each.name not in known_names and not mixture.is_share(each.name)]
    return Population(sorted(unfitted, key=lambda each: each.ratio is None), {}, participant_index)


def predict_conditions(
    model_spec: HierarchicalModel, draws: Draws, source: TableSource, items: TableSource | None = None
) -> pd.DataFrame:
    """Summarise the prediction for each row of `source`. `Fit.predict` describes the arguments and the result."""
    family, study, _ = model_spec.family, model_spec.study, model_spec.trial_model  # Fails if user code is missing.
    if not isinstance(family, SupportsPrediction):
        raise InputError(f"The family '{family.name}' cannot predict new conditions.")
    names = ["participant", *family.list_design_columns(study, model_spec.data), *get_formula_columns(study.effects)]
    table = load_table(source, [], list(dict.fromkeys(map(normalize_column_name, names))))
    if not 0 < len(table.cells) <= MAX_CONDITIONS:
        raise InputError(f"{table.path}: expected 1 to {MAX_CONDITIONS:,} conditions, got {len(table.cells):,}.")
    rows = _ConditionPopulation(model_spec, table)
    data = family.build_conditions(study, model_spec.data, table, items)
    data = replace(data, trials=data.trials.assign(participant=rows.participant_index.astype(str)))
    row_index = np.arange(len(data.trials))
    trial_model = family.build_trial_model(study, data, row_index)
    unfitted = _build_unfitted_population(model_spec, trial_model, pd.factorize(rows.participant_index)[0])
    condition_model = replace(
        model_spec,
        population=unfitted,
        unit_index=row_index,
        build_trial_model=lambda: trial_model,
    )
    response_rows = [row_index if each.trial_indices is None else each.trial_indices for each in trial_model.responses]

    rng, prediction_draws = np.random.default_rng(study.seed), []
    for state in draws.thin_to(PREDICTION_DRAW_COUNT):
        values = condition_model.compute_values(NUMPY, unfitted.draw_state(rng)) | rows.compute_values(state, rng)
        component_index = _draw_row_components(model_spec, state, rows.participant_index, rng)
        predictions = [condition_model.predict_trials(NUMPY, values, each) for each in model_spec.components]
        prediction_draws.append(
            [
                np.choose(component_index[indices], [response.select_prediction(each) for each in predictions])
                for response, indices in zip(trial_model.responses, response_rows, strict=True)
            ]
        )

    tables = []
    for response, indices, response_draws in zip(
        trial_model.responses, response_rows, zip(*prediction_draws, strict=True), strict=True
    ):
        summary = estimates.summarize_draws(np.array(response_draws)[None])
        labels = response.summary.measures if response.prediction_labels is None else response.prediction_labels
        outcomes = np.broadcast_to(np.reshape(labels, (len(labels), -1)), summary["mean"].shape)
        columns = {"outcome": outcomes, **summary}
        flat_columns = {name: values.T.ravel() for name, values in columns.items()}
        tables.append(pd.DataFrame({"response": response.name, **flat_columns}, indices.repeat(len(outcomes))))
    estimate_table = pd.concat(tables).query("outcome != ''")
    conditions = table.cells.reset_index(drop=True).rename(columns={name: f"given_{name}" for name in estimate_table})
    return conditions.join(estimate_table, how="inner").sort_index(kind="stable").reset_index(drop=True)
