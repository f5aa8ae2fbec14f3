"""Excluding the rows that are not trials of the study: previews, `exclude`, `select` and other screens."""

from collections.abc import Sequence

import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.loading import get_filter_column
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import MISSING_LABELS, match_values
from rsa_models.config.schema import Study
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.io.columns import find_column
from rsa_models.io.text import normalize_column_name

# Qualtrics' response types, as choice text and as numeric values.
QUALTRICS_PREVIEW_VALUES = {
    "status": ("Survey Preview", "Survey Test", "Offline Survey Preview", "1", "2", "17"),
    "distributionchannel": ("preview", "test"),
}


def exclude_previews(table: InputTable, study: Study) -> None:
    """Exclude Qualtrics' previews and test responses, unless `select` names the column that marks them."""
    columns = {normalize_column_name(name).replace("_", ""): name for name in table.raw.cells.columns}
    selected_columns = {normalize_column_name(name).replace("_", "") for name in study.select}
    if "responseid" not in columns or not selected_columns.isdisjoint(QUALTRICS_PREVIEW_VALUES):
        return
    for name, values in QUALTRICS_PREVIEW_VALUES.items():
        if name in columns:
            is_preview = match_values(table.get_raw_column(columns[name]), values)
            table.exclude_rows(is_preview, ExclusionCode.PREVIEW, "a Qualtrics preview or test response")


def exclude_named_participants(table: InputTable, study: Study) -> None:
    """Exclude the participants in `exclude.participants`."""
    ids = table.cells["participant"]
    known_ids = {*ids, *(name for exclusions in table.exclusions for name in exclusions["participant"])}
    for name in study.exclude.participants:
        if name not in known_ids:
            suggestion = suggest_name(name, sorted(known_ids))
            raise InputError(f"exclude.participants: {table.path} has no id '{name}'. {suggestion}")
    is_named = ids.isin(study.exclude.participants)
    table.exclude_rows(is_named, ExclusionCode.EXCLUDED_PARTICIPANT, "participant excluded in the config")


def exclude_failed_checks(table: InputTable, study: Study) -> None:
    """Exclude the participants with a wrong answer, or with no answer, in a column of `exclude.unless`."""
    for name, correct_values in study.exclude.unless.items():
        ids = table.cells["participant"]
        answers = get_filter_column(table, name)
        is_correct = match_values(answers, correct_values)
        is_wrong = ~is_correct & ~match_values(answers, MISSING_LABELS)
        has_passed = is_correct.groupby(ids).transform("any") & ~is_wrong.groupby(ids).transform("any")
        reason = f"participant failed the check on {name}"
        table.exclude_rows(~has_passed & (ids != ""), ExclusionCode.FAILED_CHECK, reason)


def exclude_unselected_rows(table: InputTable, study: Study) -> None:
    """Exclude the rows outside `select`."""
    for name, values in study.select.items():
        column = get_filter_column(table, name)
        is_selected = match_values(column, values)
        if len(column) and not is_selected.any():
            suggestion = suggest_name(values[0], column.unique()) if values else ""
            raise InputError(f"select.{name}: no remaining row of {table.path} has a value in {values}. {suggestion}")
        if normalize_column_name(name) not in table.cells:
            table.check_renamed_column([find_column(name, list(table.raw.cells.columns), table.path)])
        table.exclude_rows(~is_selected, ExclusionCode.NOT_SELECTED, f"not selected by {name}")


def exclude_other_screens(table: InputTable, defining_columns: Sequence[str]) -> None:
    """Exclude the rows in which every one of `defining_columns` is missing, such as instruction screens."""
    if defining_columns:
        is_missing = pd.concat([match_values(table.cells[name], MISSING_LABELS) for name in defining_columns], axis=1)
        reason = f"not a trial: no {' or '.join(defining_columns)}"
        table.exclude_rows(is_missing.all(axis=1), ExclusionCode.NOT_A_TRIAL, reason)
