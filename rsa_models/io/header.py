"""Finding the header among the rows of a file, and building the table below it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from rsa_models.exceptions import InputError
from rsa_models.io.text import normalize_column_name

HEADER_SEARCH_ROWS = 30

type Row = list[str]


@dataclass(frozen=True)
class RawTable:
    """The cells under one header, as text, indexed by the row numbers that a spreadsheet shows."""

    cells: pd.DataFrame
    format: str


@dataclass(frozen=True)
class HeaderSpec:
    """The normalized column names that a reader looks for."""

    required: Sequence[re.Pattern[str]]
    requested: Sequence[re.Pattern[str]]

    def is_requested(self, name: str) -> bool:
        """Return whether the study reads a column called `name`."""
        normalized_name = normalize_column_name(name)
        return any(pattern.fullmatch(normalized_name) for pattern in self.requested)

    def is_header(self, row: Row) -> bool:
        """Return whether `row` names every required column, and at least two requested ones."""
        names = [normalize_column_name(cell) for cell in row]
        has_required_names = all(any(map(pattern.fullmatch, names)) for pattern in self.required)
        return has_required_names and self.count_requested_names(row) >= 2

    def count_requested_names(self, row: Row) -> int:
        """Return the number of distinct requested names in `row`."""
        return sum(map(self.is_requested, set(row)))


def find_header(rows: Sequence[Row], spec: HeaderSpec) -> int | None:
    """Return the index of the first row that is a header, or None."""
    return next((index for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]) if spec.is_header(row)), None)


def rank_near_header(row: Row, spec: HeaderSpec) -> tuple[int, int]:
    """Return a sort key for how close `row` is to a header, so that an error can name the missing column."""
    name_count = sum(bool(cell) and not cell[0].isdigit() for cell in row)
    return spec.count_requested_names(row), name_count


def build_tables(rows: Sequence[Row], spec: HeaderSpec, source: str, file_format: str) -> list[RawTable]:
    """Return a table for each header in `rows`. Files that were joined end to end have several.

    Parameters
    ----------
    rows
        Every row of the file, including the empty ones.
    spec
        The column names to look for.
    source
        The file's name, for error messages.
    file_format
        A description of the format, for `rsa-models check`.
    """
    if not any(map(any, rows)):
        return []
    first_header = find_header(rows, spec)
    if first_header is None:
        candidates = range(min(len(rows), HEADER_SEARCH_ROWS))
        first_header = max(candidates, key=lambda index: rank_near_header(rows[index], spec))

    names = {name.casefold() for name in rows[first_header] if name}
    header_indices = [first_header]
    for index in range(first_header + 1, len(rows)):
        shared_name_count = len(names.intersection(map(str.casefold, rows[index])))
        is_question_row = index == header_indices[-1] + 1 and _is_qualtrics_question_row(rows[index - 1 : index + 2])
        if shared_name_count > len(names) / 2 and not is_question_row:
            header_indices.append(index)
    sections = zip(header_indices, [*header_indices[1:], len(rows)], strict=True)
    return [_build_table(rows[start:end], start + 1, spec, source, file_format) for start, end in sections]


def build_frame(names: Row, body: dict[int, Row], spec: HeaderSpec, location: str) -> pd.DataFrame:
    """Return `body`, whose keys are row numbers, under the column `names`. Short rows are padded."""
    names = [name or f"column {number}" for number, name in enumerate(names, 1)]
    for name, count in Counter(names).items():
        if count > 1 and spec.is_requested(name):
            raise InputError(f"{location}: two columns are named '{name}'. Rename one.")
    width = len(names)
    rows = [row if len(row) == width else (row + [""] * width)[:width] for row in body.values()]
    frame = pd.DataFrame(rows, index=list(body), columns=names, dtype=str)
    return frame.loc[:, ~frame.columns.duplicated()]


def _build_table(rows: Sequence[Row], header_number: int, spec: HeaderSpec, source: str, file_format: str) -> RawTable:
    header = rows[0]
    header_row_count = _count_header_rows(rows)
    numbered_rows = enumerate(rows[header_row_count:], header_number + header_row_count)
    body = {number: row for number, row in numbered_rows if any(row)}
    if header_row_count > 1:
        file_format += ", Qualtrics headers"
    if _has_row_names(header, list(body.values())):
        body = {number: row[1:] for number, row in body.items()}
        file_format += ", R row names"
    for number, row in body.items():
        if any(row[len(header) :]):
            raise InputError(
                f"{source}, row {number}: {len(row)} cells under {len(header)} column names. Either a column has no"
                " name in the header, or a cell holds the delimiter and has no quotation marks around it."
            )
    return RawTable(build_frame(header, body, spec, f"{source}, row {header_number}"), file_format)


def _count_header_rows(rows: Sequence[Row]) -> int:
    """Qualtrics puts each question's text, and often its import id, under the column names."""
    for index in (2, 1):
        if index < len(rows) and _is_qualtrics_import_row(rows[index]):
            return index + 1
    return 2 if _is_qualtrics_question_row(rows) else 1


def _is_qualtrics_import_row(row: Row) -> bool:
    return any(re.match(r"""\{["']ImportId""", cell) for cell in row)


def _is_qualtrics_question_row(rows: Sequence[Row]) -> bool:
    """Return whether the second of `rows` holds question texts."""
    if len(rows) > 2 and _is_qualtrics_import_row(rows[2]):
        return True
    labels = {normalize_column_name(cell).replace("_", "") for row in rows[1:2] for cell in row}
    return not labels.isdisjoint({"startdate", "responseid"})


def _has_row_names(header: Row, body: list[Row]) -> bool:
    """R's `write.table` starts each row with a distinct number, for which the header has no name."""
    return (
        all(len(row) == len(header) + 1 and re.fullmatch(r"\d+(\.\d+)?", row[0]) for row in body)
        and any(row[-1] for row in body)
        and len({row[0] for row in body}) == len(body)
    )
