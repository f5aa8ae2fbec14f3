"""Reading a table and mapping its columns, as the config describes them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import match_values
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.io.columns import (
    DISPLAY_ORDER_PATTERN,
    FILE_NAME_COLUMN,
    ColumnRule,
    ColumnSet,
    compile_pattern,
    parse_rules,
    resolve_rules,
)
from rsa_models.io.header import HeaderSpec
from rsa_models.io.nested import expand_nested_columns
from rsa_models.io.reading import read_data
from rsa_models.io.text import normalize_column_name


def load_table(
    source: str | pd.DataFrame,
    required_names: Sequence[str],
    optional_names: Sequence[str] = (),
    mapping: Mapping[str, str] | None = None,
    *,
    other_columns: Iterable[str] = (),
    sheet_name: str | None = None,
    encoding: str | None = None,
) -> InputTable:
    """Read a table, and give its columns a family's names.

    Parameters
    ----------
    source
        A path, a glob or a DataFrame.
    required_names, optional_names
        The family's column names, with `*` for a number. The header is the first row with all the required ones.
    mapping
        The config's `columns`: the user's name or pattern for each of the family's names.
    other_columns
        Further columns that the caller reads under the user's names.
    sheet_name, encoding
        The config's `sheet` and `encoding`.
    """
    known_names = [*required_names, *optional_names]
    rules = parse_rules(mapping or {})
    placeholder_names = [name for rule in rules for name in rule.placeholder_names]
    validate_names([rule.target for rule in rules], [*known_names, *placeholder_names])

    source_names = [*known_names, *other_columns]
    for rule in rules:
        source_names += [rule.source, *rule.conditions]
    sources_by_target = {rule.target: rule.source for rule in rules}
    required_sources = [sources_by_target.get(name, name) for name in required_names if name not in placeholder_names]
    spec = HeaderSpec(
        required=[_compile_header_pattern(name) for name in required_sources if name != FILE_NAME_COLUMN],
        requested=[_compile_header_pattern(name) for name in source_names],
    )
    raw = read_data(source, spec, sheet_name, encoding)
    raw_cells = expand_nested_columns(raw.cells, source_names)
    if FILE_NAME_COLUMN in source_names:
        stems = {source.name: Path(source.name).stem for source in raw.sources}
        raw_cells = raw_cells.assign(**{FILE_NAME_COLUMN: raw.locations["file"].map(stems)})

    column_sets = resolve_rules(rules, known_names, list(raw_cells.columns), raw.sources[0].path)
    table = InputTable(replace(raw, cells=raw_cells), column_sets)
    table.column_sources = _describe_column_sources(column_sets, rules)
    for rule in rules:
        if rule.conditions:
            _apply_conditions(table, rule)
    _add_reading_notes(table, rules)
    table.require_columns(*required_names)
    return table


def validate_names(names: Iterable[str], known_names: Sequence[str]) -> None:
    """Raise an `InputError` if the config gives a value to a column that the family does not have."""
    known_patterns = [compile_pattern(name) for name in known_names]
    for name in names:
        normalized_name = normalize_column_name(name)
        is_known = any(pattern.fullmatch(normalized_name.replace("*", "0")) for pattern in known_patterns)
        if not is_known and not any(map(compile_pattern(normalized_name).fullmatch, known_names)):
            raise InputError(f"config: '{name}' is not a column of this table. {suggest_name(name, known_names)}")


def get_filter_column(table: InputTable, name: str) -> pd.Series:
    """Return a column that `select`, `exclude` or `where` names: the user's own, or else the family's."""
    normalized_name = normalize_column_name(name)
    is_raw_column = normalized_name in map(normalize_column_name, table.raw.cells.columns)
    if normalized_name in table.cells and not is_raw_column:
        return table.cells[normalized_name]
    return table.get_raw_column(name).loc[table.cells.index]


def _compile_header_pattern(name: str) -> re.Pattern[str]:
    """Match the column `name`, or a column whose nested cells may hold it."""
    parts = name.split(".")
    prefixes = [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
    expressions = [re.sub(r"\?P<\w+>", "?:", compile_pattern(prefix).pattern) for prefix in prefixes]
    return re.compile("|".join(expressions), re.IGNORECASE)


def _apply_conditions(table: InputTable, rule: ColumnRule) -> None:
    """Blank the rule's columns on the rows where its `where` does not hold."""
    applies = pd.Series(True, table.cells.index)
    for name, value in rule.conditions.items():
        column = get_filter_column(table, name)
        applies &= match_values(column, [value])
        if not applies.any():
            raise InputError(f"{table.path}: no row has {name} = {value}. {suggest_name(value, column.unique())}")
    for name in filter(compile_pattern(rule.target).fullmatch, table.cells.columns):
        table.cells[name] = table.cells[name].where(applies, "")
        table.asked[name] = applies


def _describe_column_sources(column_sets: Sequence[ColumnSet], rules: Sequence[ColumnRule]) -> dict[str, str]:
    descriptions = dict.fromkeys(column_sets[0].placeholders, "the column names")
    for name in dict.fromkeys(name for column_set in column_sets for name in column_set.sources):
        columns = list(dict.fromkeys(each.sources[name] for each in column_sets if name in each.sources))
        descriptions[name] = ", ".join(columns[:3]) + (f" and {len(columns) - 3} more" if len(columns) > 3 else "")
        for rule in rules:
            if rule.conditions and compile_pattern(rule.target).fullmatch(name):
                clauses = [f"{column} = {value}" for column, value in rule.conditions.items()]
                descriptions[name] += f" where {' and '.join(clauses)}"
    return descriptions


def _add_reading_notes(table: InputTable, rules: Sequence[ColumnRule]) -> None:
    if empty_files := table.raw.empty_files:
        table.notes.append(f"Files with no rows are skipped: {len(empty_files)}.")
        table.private_notes.append(f"Files with no rows: {', '.join(empty_files)}.")
    patterns = [compile_pattern(rule.source) for rule in rules if rule.placeholder_names]
    order_columns = [name for name in table.raw.cells.columns if DISPLAY_ORDER_PATTERN.fullmatch(name)]
    if skipped_columns := [name for name in order_columns if any(pattern.fullmatch(name) for pattern in patterns)]:
        table.notes.append(f"Display-order columns, such as {skipped_columns[0]}, are not read as answers.")
