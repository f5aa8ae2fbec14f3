"""Trials that a participant has more than once: repeats by design, copied rows, or a second participation."""

from collections.abc import Sequence

import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.trial_format import TrialFormat
from rsa_models.config.schema import Study
from rsa_models.exceptions import InputError

REPEATS_ADVICE = (
    "If repeats are part of the design, set `repeats: keep`. If the participant took part twice, set `repeats: first`"
    " or name the id in `exclude.participants`."
)


def resolve_repeats(
    table: InputTable, presented: pd.DataFrame, study: Study, trial_format: TrialFormat, is_discrete: bool
) -> None:
    """Keep or exclude repeated trials as `repeats` says. If it is not set, refuse the ones that are ambiguous.

    Parameters
    ----------
    table
        The table, with one row a trial.
    presented
        The columns that identify a trial, for every trial including those excluded for their answers.
    study
        The study's settings.
    trial_format
        The family's columns.
    is_discrete
        Whether responses have so few values that a participant's repeats often agree.
    """
    is_numbered = "trial" in presented
    if study.repeats == "keep" or (trial_format.repeats_by_design and not is_numbered and not study.repeats):
        return
    key = list(presented.columns)
    is_repeat = table.cells.duplicated(key)
    if is_repeat.any():
        first_rows = table.cells.index.to_series().groupby([table.cells[name] for name in key]).transform("first")
        first_rows = first_rows[is_repeat]
        has_repeats = presented.duplicated().groupby(presented["participant"]).any()
        has_repeats = has_repeats.reindex(table.cells["participant"].unique(), fill_value=False)
        may_be_design = has_repeats.all() and not is_numbered
        is_copy = _find_copies(table, first_rows)
        if study.repeats == "first" or (is_copy.all() and not (may_be_design and is_discrete)):
            row_numbers = table.locations["row"].loc[first_rows].astype(str).set_axis(first_rows.index)
            table.exclude_rows(is_repeat, ExclusionCode.DUPLICATE, "repeats the trial in row " + row_numbers)
        elif may_be_design and not is_copy.all():
            table.notes.append(
                "Every participant answers a condition more than once, so repeats are kept as part of the design. If"
                " the rows are different questions, tell them apart with `where` in `columns`."
            )
        else:
            row = is_copy.idxmin()
            raise InputError(
                f"{table.format_location(row)}: participant '{table.cells.at[row, 'participant']}' repeats the trial"
                f" in {table.format_location(first_rows[row])}. {has_repeats.sum()} of {len(has_repeats)}"
                f" participants have repeats. {REPEATS_ADVICE} If ids restart, set `participant_scope`."
            )
    if not is_numbered:
        _resolve_second_participations(table, study, trial_format.condition_columns)


def _find_copies(table: InputTable, first_rows: pd.Series) -> pd.Series:
    """Return which repeats equal their first trial in every answer, and in every other column of the file."""
    repeat_rows, original_rows = first_rows.index, pd.Index(first_rows)
    has_same_answers = table.cells.loc[repeat_rows].to_numpy() == table.cells.loc[original_rows].to_numpy()
    has_same_cells = table.get_raw_cells(repeat_rows).to_numpy() == table.get_raw_cells(original_rows).to_numpy()
    return pd.Series(has_same_answers.all(axis=1) & has_same_cells.all(axis=1), repeat_rows)


def _resolve_second_participations(table: InputTable, study: Study, condition_columns: Sequence[str]) -> None:
    """Handle a participant with at least twice the trials that is usual for the same set of conditions."""
    if table.cells.empty or not condition_columns:
        return
    ids = table.cells["participant"]
    conditions = table.cells.groupby(list(condition_columns)).ngroup()
    condition_sets = conditions.groupby(ids).agg(lambda indices: str(sorted(set(indices))))
    trial_counts = ids.groupby(ids).size()
    usual_counts = trial_counts.groupby(condition_sets).transform("median").astype(int)
    is_doubled = trial_counts >= 2 * usual_counts
    is_extra = ids.map(is_doubled) & (ids.groupby(ids).cumcount() >= ids.map(usual_counts))
    if study.repeats == "first":
        table.exclude_rows(is_extra, ExclusionCode.DUPLICATE, "a second participation")
    elif is_extra.any():
        row = is_extra.idxmax()
        participant = ids[row]
        raise InputError(
            f"{table.format_location(row)}: participant '{participant}' has {trial_counts[participant]} trials, where"
            f" others with the same conditions have {usual_counts[participant]}. {REPEATS_ADVICE}"
        )
