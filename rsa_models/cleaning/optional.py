"""Optional questions, which a study may not have asked."""

from collections.abc import Sequence

from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import MISSING_RESPONSES, match_values
from rsa_models.exceptions import InputError


def select_asked_columns(table: InputTable, names: Sequence[str], is_mapped: bool) -> list[str]:
    """Return the columns `names` of an optional question, or none if a file or an experiment never answers it.

    Parameters
    ----------
    table
        The table, which gets a note if the question is not used.
    names
        The question's columns, which the table may lack.
    is_mapped
        Whether `columns` names the question. It is then an error if only excluded rows answer it.
    """
    if not names or names[0] not in table.cells or table.cells.empty:
        return []
    question = names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}"
    is_answered = ~table.find_missing(names).all(axis=1)
    if not is_answered.any():
        if is_mapped and _has_raw_answers(table, names[0]):
            raise InputError(
                f"{table.path}: `columns` maps {question}, but no trial has a value for it. A screen that holds it"
                " must repeat the trial's condition, and must pass `select`."
            )
        table.notes.append(f"No trial has an answer in {question}, so that question is not used.")
        return []
    for description, rows in table.iter_batches():
        if not is_answered.loc[rows].any():
            table.notes.append(
                f"One file or experiment has no answers in {question}, so that question is not used for any trial."
                " To use it, fit the trials that have it as a study of their own."
            )
            table.private_notes.append(f"There is no answer in {question} in {description}.")
            return []
    return list(names)


def _has_raw_answers(table: InputTable, name: str) -> bool:
    source_column = table.get_source_column(table.cells.index[0], name)
    return (
        source_column in table.raw.cells and not match_values(table.raw.cells[source_column], MISSING_RESPONSES).all()
    )
