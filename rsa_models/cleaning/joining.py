"""Joining the rows of one trial: a long table's row for each level, or a row for each screen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import apply_first_spelling

UNPAIRED_REASON = (
    "a repeated condition has more rows for one answer than for another; map `trial` or narrow `where` to pair them"
)


def pivot_long_rows(
    table: InputTable, key: Sequence[str], levels: pd.Series, stems: Sequence[str], shared_columns: Sequence[str] = ()
) -> None:
    """Turn a row for each level of a trial into one row with the columns `stem_0` to `stem_N`.

    Parameters
    ----------
    table
        The table, which is changed in place.
    key
        The columns that identify a trial. Where they repeat, the n-th row of each level belongs to the n-th trial.
    levels
        The level of each row, from 0. Rows that it does not list stay as they are.
    stems
        The columns that have a value for each level.
    shared_columns
        The responses that have one value a trial, given on one of its rows or on all.
    """
    labels = table.cells.loc[levels.index, list(key)]
    labels = labels.assign(**{name: apply_first_spelling(labels[name]) for name in key if name != "participant"})
    groups = _get_group_indices(labels, key)
    level_counts = levels.groupby([groups, levels]).transform("size")
    is_unpaired = level_counts.groupby(groups).transform("nunique") > 1
    table.exclude_rows(is_unpaired, ExclusionCode.UNPAIRED, UNPAIRED_REASON)
    levels, groups = levels[~is_unpaired], groups[~is_unpaired]
    first_rows = _get_first_rows(groups, levels.groupby([groups, levels]).cumcount())

    cells = table.cells.loc[levels.index]
    trial_indices, trial_rows = pd.factorize(first_rows)
    level_count = int(levels.max()) + 1 if len(levels) else 0
    parts = []
    for stem in stems:
        values = np.full((len(trial_rows), level_count), "", dtype=object)
        values[trial_indices, levels.to_numpy()] = cells[stem].to_numpy()
        parts.append(pd.DataFrame(values, trial_rows, [f"{stem}_{level}" for level in range(level_count)]))
    for name in shared_columns:
        answers = cells[name].mask(table.find_missing([name])[name])
        differs = answers.notna() & (answers != answers.groupby(first_rows).transform("first"))
        table.record_errors(differs, name, "differs from the trial's other rows.")
        parts.append(answers.groupby(first_rows).first())
    table.merge_rows(first_rows, pd.concat(parts, axis=1))


def join_screens(table: InputTable, key: Sequence[str], questions: Sequence[Sequence[str]]) -> None:
    """Join the rows that each hold other answers of one trial, and exclude the rows that hold none.

    Rows are joined only in files where no row holds every question.

    Parameters
    ----------
    table
        The table, which is changed in place.
    key
        The columns that identify a trial. Where they repeat, the n-th row of each question belongs to the n-th trial.
    questions
        The response columns, grouped by the question that they answer together.
    """
    names = [name for question in questions for name in question]
    is_asked = pd.concat([_find_asked_cells(table, question) for question in questions], axis=1)
    _exclude_rows_without_answers(table, key, is_asked.any(axis=1), names)
    is_asked = is_asked.loc[table.cells.index]
    has_whole_trials = is_asked.all(axis=1).groupby(table.locations["source"].loc[is_asked.index]).transform("any")
    is_asked = is_asked[~has_whole_trials.astype(bool)]
    if not is_asked.empty:
        _merge_screens(table, key, is_asked)

    is_blank = table.find_missing(names).all(axis=1)
    _exclude_blank_trials(table, is_blank, names[0])


def _find_asked_cells(table: InputTable, question: Sequence[str]) -> pd.DataFrame:
    """Return the rows on which each column of `question` was asked, whether or not it was answered."""
    is_filled = ~table.find_missing(question)
    cells = table.cells[list(question)]
    # A row with one value is either a screen for that column, or a whole answer whose other columns are blank.
    # Whole answers of that kind all hold the same value, the total.
    has_screen_per_column = is_filled.sum(axis=1).max() == 1 and len(set(cells.to_numpy()[is_filled.to_numpy()])) > 1
    is_answered = is_filled.any(axis=1)
    columns = {}
    for name in question:
        if name in table.asked:
            columns[name] = table.asked[name].loc[cells.index]
        else:
            columns[name] = is_filled[name] if has_screen_per_column else is_answered
    return pd.DataFrame(columns)


def _exclude_rows_without_answers(
    table: InputTable, key: Sequence[str], is_asked: pd.Series, names: Sequence[str]
) -> None:
    has_answers_elsewhere = is_asked.groupby(_get_group_indices(table.cells, key)).transform("any").astype(bool)
    has_only_conditional_columns = all(name in table.asked for name in names)
    is_event = ~is_asked & (has_answers_elsewhere | has_only_conditional_columns)
    table.exclude_rows(is_event, ExclusionCode.NOT_A_TRIAL, "not a trial: a screen or event with no answer")
    _exclude_blank_trials(table, ~is_asked & ~is_event, names[0])


def _exclude_blank_trials(table: InputTable, is_blank: pd.Series, first_name: str) -> None:
    rows = is_blank.index[is_blank]
    reasons = [f"no answers in {table.get_source_column(row, first_name)} and the rest" for row in rows]
    code = ExclusionCode.NOT_PRESENTED if table.is_wide else ExclusionCode.MISSING_RESPONSE
    table.exclude_rows(is_blank, code, pd.Series(reasons, rows, dtype=str))


def _merge_screens(table: InputTable, key: Sequence[str], is_asked: pd.DataFrame) -> None:
    cells = table.cells.loc[is_asked.index]
    if "trial" in key and not cells.duplicated(list(key)).any():
        key = [name for name in key if name != "trial"]
        table.notes.append("`trial` has a new value on every screen, so screens are joined by their condition alone.")
    groups = _get_group_indices(cells, key)

    # Within a group, the columns that were asked must be asked equally often, and in step.
    ask_counts = is_asked.groupby(groups).transform("sum")
    occurrences = is_asked.groupby(groups).cumsum().where(is_asked)
    has_unequal_counts = ask_counts.where(ask_counts > 0).min(axis=1) < ask_counts.max(axis=1)
    is_out_of_step = occurrences.min(axis=1) < occurrences.max(axis=1)
    is_unpaired = (has_unequal_counts | is_out_of_step).groupby(groups).transform("any")
    table.exclude_rows(is_unpaired, ExclusionCode.UNPAIRED, UNPAIRED_REASON)

    first_rows = _get_first_rows(groups[~is_unpaired], occurrences[~is_unpaired].max(axis=1))
    answers = cells[is_asked.columns].where(is_asked)[~is_unpaired]
    table.merge_rows(first_rows, answers.astype(object).groupby(first_rows).first())


def _get_group_indices(cells: pd.DataFrame, key: Sequence[str]) -> pd.Series:
    return cells.groupby(list(key), sort=False).ngroup()


def _get_first_rows(groups: pd.Series, occurrences: pd.Series) -> pd.Series:
    return groups.index.to_series().groupby([groups, occurrences]).transform("first")
