"""CSV, TSV and other delimited text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from rsa_models.exceptions import InputError
from rsa_models.io import limits
from rsa_models.io.header import (
    HEADER_SEARCH_ROWS,
    HeaderSpec,
    RawTable,
    Row,
    build_tables,
    find_header,
    rank_near_header,
)

DELIMITER_NAMES = {",": "comma", "\t": "tab", ";": "semicolon", "|": "bar", " ": "space"}
JSON_LINE_PATTERN = re.compile(r'\s*\[\s*\{\s*"')


def read_delimited(text: str, spec: HeaderSpec, source: str) -> list[RawTable]:
    """Split `text` with the first delimiter that yields a header, and return its tables."""
    csv.field_size_limit(limits.MAX_BYTES)
    # The two empty lines make a quotation mark that is still open at the end span several lines.
    lines = [*io.StringIO(text, newline=""), "\n", "\n"]
    delimiter, header = _find_delimiter(lines, spec)

    rows: list[Row] = []
    filled_row_count = cell_count = first_line = 0
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        location = f"{source}, row {len(rows) + 1}"
        row_lines = lines[first_line : reader.line_num]
        first_line = reader.line_num
        if JSON_LINE_PATTERN.match(row_lines[0]):
            raise InputError(f"{location}: JSON inside a CSV file. Save the JSON results in a file of their own.")
        if len(row_lines) > 1 and _has_stray_quote(row_lines, delimiter, len(header)):
            raise InputError(
                f"{location}: a quotation mark opens a cell here and does not close it, so the cell would take in the"
                " rows below. Delete the quotation mark, or double it inside a quoted cell."
            )
        rows.append([cell.strip() for cell in cells])
        filled_row_count += any(cells)
        cell_count += len(cells)
        limits.check_table_size(filled_row_count - 1, cell_count, source)
    return build_tables(rows, spec, source, f"{DELIMITER_NAMES[delimiter]}-separated")


def _split_lines(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[Row]:
    for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict):
        yield [cell.strip() for cell in cells]


def _find_delimiter(lines: list[str], spec: HeaderSpec) -> tuple[str, Row]:
    """Return the delimiter and the header. If no row is a header, return the closest."""
    candidates = []
    for delimiter in DELIMITER_NAMES:
        rows = list(islice(_split_lines(lines, delimiter), HEADER_SEARCH_ROWS))
        if (header_index := find_header(rows, spec)) is not None:
            return delimiter, rows[header_index]
        # Any sentence splits at spaces, so they count only where they yield a requested name.
        candidates += [(delimiter, row) for row in rows if delimiter != " " or spec.count_requested_names(row) > 1]
    return max(candidates, key=lambda candidate: rank_near_header(candidate[1], spec))


def _has_stray_quote(row_lines: list[str], delimiter: str, column_count: int) -> bool:
    """Return whether a row that spans several lines is malformed, or is made of lines that are each a whole row."""
    try:
        list(_split_lines(row_lines, delimiter, strict=True))
    except csv.Error:
        return True
    return delimiter != " " and all(line.count(delimiter) + 1 >= column_count for line in row_lines if line.strip())
