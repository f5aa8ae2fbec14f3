"""Cells that hold several values: JSON, a Python list or dict (proliferate), or `a|b|c` (magpie)."""

import ast
import json
import warnings
from collections.abc import Iterable

import pandas as pd

from rsa_models.io.text import format_cell, normalize_column_name

ABSENT_ENTRY = "undefined"  # An entry past the end of a list. It is missing, but was not left blank.


def expand_nested_columns(cells: pd.DataFrame, source_names: Iterable[str]) -> pd.DataFrame:
    """Add a column such as `response.name` or `response.0` for each entry of the columns that `source_names` reach."""
    normalized_names = [normalize_column_name(name) for name in source_names]
    for column in cells.columns:
        prefix = normalize_column_name(column) + "."
        if any(name.startswith(prefix) for name in normalized_names):
            codes, distinct_cells = pd.factorize(cells[column])
            entries = _tabulate_entries(distinct_cells, column).iloc[codes].set_axis(cells.index)
            # A name that the table already has keeps its values, and gains the entries of the other rows.
            shared_names = entries.columns.intersection(cells.columns)
            cells = cells.assign(**{name: cells[name].mask(cells[name] == "", entries[name]) for name in shared_names})
            cells = cells.join(entries.drop(columns=shared_names))
    return cells


def _tabulate_entries(cells: Iterable[str], column: str) -> pd.DataFrame:
    values = [_parse_cell(cell) for cell in cells]
    entries = pd.DataFrame([_flatten_entries(value, column) for value in values], dtype=str)
    is_list = [isinstance(value, list | tuple) and len(value) > 0 for value in values]
    positions = [name for name in entries.columns if name.removeprefix(f"{column}.").isdigit()]
    entries.loc[is_list, positions] = entries.loc[is_list, positions].fillna(ABSENT_ENTRY)
    return entries.fillna("")


def _parse_cell(cell: str) -> object:
    """Return the list or dict in `cell`, or an empty list if it holds a single value."""
    if not cell.startswith(("{", "[", "(")):
        return cell.split("|") if "|" in cell else []
    for parse in (json.loads, _parse_python_literal):
        try:
            return parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return []


def _parse_python_literal(cell: str) -> object:
    with warnings.catch_warnings(action="ignore"):  # About backslashes in free text.
        return ast.literal_eval(cell)


def _flatten_entries(value: object, name: str) -> dict[str, str]:
    if isinstance(value, dict):
        entries = list(value.items())
    elif isinstance(value, list | tuple):
        entries = list(enumerate(value))
    else:
        return {name: format_cell(value)}
    return {path: text for key, entry in entries for path, text in _flatten_entries(entry, f"{name}.{key}").items()}
