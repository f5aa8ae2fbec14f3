"""Cleaning the response tables of a `Model`, whose design defines their columns and labels."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from rsa_models.cleaning.bets import fill_blank_bets
from rsa_models.cleaning.counts import expand_counts, parse_counts
from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.steps import Cleaned, finish_cleaning, open_responses
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.trial_format import TrialFormat
from rsa_models.cleaning.values import MAX_QUOTED_LENGTH, build_label_parser, match_values
from rsa_models.custom.design import UNKNOWN, Design
from rsa_models.custom.questions import list_labels, list_response_columns
from rsa_models.custom.responses import Bets
from rsa_models.custom.schema import CountStudy, CustomStudy, TableSettings
from rsa_models.dataset import Dataset
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.model.family import TableSource


def parse_when_columns(table: InputTable, design: Design, names: list[str]) -> dict[str, pd.Series]:
    """Respell the columns that the responses' `when` names. Return, for each response, the rows that it applies to."""
    specs = {name: design.model.responses[name] for name in names}
    for column in dict.fromkeys(column for spec in specs.values() for column in spec.when):
        labels = [str(spec.when[column]) for spec in specs.values() if column in spec.when]
        if any(column not in spec.when for spec in specs.values()):  # Another response takes any value.
            labels += [
                cell for cell in table.cells[column].unique() if not match_values(pd.Series([cell]), labels).any()
            ]
        parsed = table.parse_cells(column, build_label_parser(labels, f"a value of {column} in the model"))
        table.raise_errors()
        table.cells[column] = parsed
    return {
        name: (table.cells[list(spec.when)] == [str(value) for value in spec.when.values()]).all(axis=1)
        for name, spec in specs.items()
    }


def parse_labels(table: InputTable, design: Design, rows: pd.Series, dims_by_column: dict[str, str]) -> None:
    """Respell each column on `rows` as a label of its dimension, and raise an error for a cell that is none."""
    indices: dict[str, np.ndarray] = {}
    for column, dim in dims_by_column.items():
        cells = table.cells.loc[rows, column]
        indices[dim] = design.index_cells(dim, cells.tolist(), indices)
        options, is_unknown = design.get_options(dim, indices, len(cells)), indices[dim] == UNKNOWN
        parent_dims = design.list_parent_dims(dim)
        for cell in cells[is_unknown].unique():
            is_same_cell = (cells == cell) & is_unknown
            choices = list(filter(None, options[:, is_same_cell.to_numpy().argmax()]))
            suggestion = f"Its labels are {', '.join(choices)}." if parent_dims else suggest_name(cell, choices)
            scope = f"this row's {' and '.join(parent_dims)}" if parent_dims else "the model"
            problem = f"'{cell[:MAX_QUOTED_LENGTH]}' is not a label of '{dim}' in {scope}. {suggestion}"
            if not cell:
                problem = "the cell is blank. Fill it in, or exclude such rows with `select`."
            table.record_errors(is_same_cell, column, problem, quote_cell=False)
        table.raise_errors()
        table.cells.loc[rows, column] = options[indices[dim], np.arange(len(cells))]


def _find_answered_rows(table: InputTable, design: Design, name: str) -> pd.Series:
    spec, columns = design.model.responses[name], list_response_columns(design, name)
    if isinstance(spec, Bets):
        fill_blank_bets(table, columns)
    if not spec.is_label:
        return ~table.find_missing(columns).any(axis=1)
    # "none" is an answer if it is a label.
    labels = design.dataset.get(f"{spec.over}_label", pd.Series(list_labels(design, name))).to_numpy().ravel()
    is_label = match_values(table.cells[name], filter(None, set(labels)))
    return is_label | ~table.find_missing(columns)[name]


def _clean_table(study: CountStudy, design: Design, source: TableSource, names: list[str]) -> Cleaned:
    condition_columns = design.list_condition_columns(names)
    response_columns = [column for name in names for column in list_response_columns(design, name)]
    labels = () if "item" in condition_columns + response_columns else ("item",)
    other_columns = (*response_columns, *filter(None, [study.counts]))
    trial_format = TrialFormat(tuple(condition_columns), labels, other_columns, repeats_by_design=True)
    table = open_responses(study, source, trial_format)
    is_applicable = {name: rows for name, rows in parse_when_columns(table, design, names).items() if rows.any()}
    # One model may serve several experiments, each of which has only some of its responses.
    names = [name for name in is_applicable if not set(list_response_columns(design, name)).isdisjoint(table.cells)]
    names = names or list(is_applicable)
    if absent_names := [name for name in is_applicable if name not in names]:
        table.notes.append(
            f"The table has no column for these responses, which are not fitted: {', '.join(absent_names)}."
        )
    table.require_columns(*(column for name in names for column in list_response_columns(design, name)))
    has_response = {name: is_applicable[name] & _find_answered_rows(table, design, name) for name in names}
    reasons = "no answer in " + pd.DataFrame(is_applicable)[names].idxmax(axis=1).astype(str)
    table.exclude_rows(~pd.DataFrame(has_response).any(axis=1), ExclusionCode.MISSING_RESPONSE, reasons)

    values = pd.DataFrame(index=table.cells.index)
    for name in names:
        spec, rows = design.model.responses[name], has_response[name].loc[table.cells.index]
        dims_by_column = {dim: dim for dim in design.context_dims[name]}
        if spec.is_label:
            dims_by_column[name] = str(spec.over)
        parse_labels(table, design, rows, dims_by_column)
        if not spec.is_label:
            values = values.join(
                spec.parse_columns(table, list_response_columns(design, name), rows, list_labels(design, name))
            )
        elif name not in condition_columns:
            values[name] = table.cells[name].where(rows, "")
        else:  # On other rows this column is a condition.
            table.cells[name] = table.cells[name].mask(is_applicable[name].loc[rows.index] & ~rows, "")
    if study.counts:
        is_answer = pd.DataFrame(has_response).reindex(table.cells.index, columns=condition_columns, fill_value=False)
        conditions = table.cells[condition_columns].mask(is_answer, "").to_numpy().tolist()
        values = values.join(
            parse_counts(table, study.counts, pd.Series(list(map(str, conditions)), table.cells.index))
        )
    elif table.cells["participant"].nunique() == 1:
        table.notes.append("Each row is one trial of a single participant. If a column holds counts, set `counts`.")
    cleaned = finish_cleaning(table, values, study, trial_format, is_discrete=True)
    # A column that is one response's condition may be another's answer.
    cleaned = replace(cleaned, condition_columns=tuple(name for name in condition_columns if name not in names))
    return expand_counts(cleaned) if study.counts else cleaned


def _check_table_names(study: CustomStudy, design: Design) -> None:
    table_names = [spec.table for spec in design.model.responses.values() if spec.table]
    for name in study.tables:
        if name not in table_names:
            raise InputError(
                f"tables: '{name}' is not a table that a response reads. {suggest_name(name, table_names)}"
            )
    for name in study.table_settings:
        if name not in study.tables:
            raise InputError(f"table_settings: '{name}' is not in `tables`. {suggest_name(name, study.tables)}")


def _combine_tables(parts: dict[str, Cleaned], study: CustomStudy) -> Cleaned:
    """Stack the tables' trials. An id that two tables share needs `participant_scope`."""
    all_trials, all_exclusions, seen_ids = [], [], set[str]()
    for name, part in parts.items():
        ids = set(part.data.trials["participant"])
        if (shared_ids := sorted(ids & seen_ids)) and not study.participant_scope:
            raise InputError(
                f"tables.{name}: the id '{shared_ids[0]}' is in another table too (shared ids: {len(shared_ids)}). If"
                " these are different participants, set `participant_scope: file`. If they are the same, set"
                " `participant_scope: study`."
            )
        seen_ids |= ids
        file_name = Path(part.sources[0].name).name
        all_trials.append(part.data.trials.assign(table=name, file=part.data.trials.get("file", file_name)))
        all_exclusions.append(part.exclusions.assign(table=name, file=part.exclusions.get("file", file_name)))
    trials = pd.concat(all_trials, ignore_index=True)
    text_columns = trials.select_dtypes(exclude="number").columns
    trials[text_columns] = trials[text_columns].fillna("")
    return Cleaned(
        Dataset(trials),
        pd.concat(all_exclusions, ignore_index=True),
        notes=tuple(note for part in parts.values() for note in part.notes),
        private_notes=tuple(note for part in parts.values() for note in part.private_notes),
        sources=tuple(source for part in parts.values() for source in part.sources),
        column_sources={name: source for part in parts.values() for name, source in part.column_sources.items()},
        condition_columns=tuple(dict.fromkeys(name for part in parts.values() for name in part.condition_columns)),
        has_counts=any(part.has_counts for part in parts.values()),
    )


def clean_trials(study: CountStudy, design: Design, source: TableSource, items: pd.DataFrame) -> Cleaned:
    """Read `source`, and each of the study's further `tables`."""

    def clean_table(table_study: CountStudy, table_name: str, table_source: TableSource) -> Cleaned:
        names = [name for name, spec in design.model.responses.items() if spec.table == table_name]
        if not names:
            raise InputError("Every response of the model has a `table`. One must have none, and read `responses`.")
        return _clean_table(table_study, design, table_source, names)

    cleaned = clean_table(study, "", source)
    if isinstance(study, CustomStudy) and (study.tables or study.table_settings):
        _check_table_names(study, design)
        parts = {"": cleaned}
        for name, path in study.tables.items():
            settings = study.table_settings.get(name, TableSettings())
            parts[name] = clean_table(study.model_copy(update=dict(settings)), name, path)
        cleaned = _combine_tables(parts, study)
    return replace(cleaned, data=Dataset(cleaned.data.trials, items))
