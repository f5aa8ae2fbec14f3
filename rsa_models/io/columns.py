"""From the user's column names to a family's: `columns` in a config, with `*`, `{placeholder}` and `where`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rsa_models.exceptions import InputError, suggest_name
from rsa_models.io.text import normalize_column_name

FILE_NAME_COLUMN = "(file name)"
NUMBER_GROUP = "_number"
DISPLAY_ORDER_PATTERN = re.compile(r".+_DO([_-].*)?|DO-(Q|BR|BL)-.*")  # Qualtrics' columns for randomized order.

type Placeholders = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class ColumnRule:
    """One entry of `columns`."""

    target: str  # The family's name, normalized.
    source: str  # The user's name, or a pattern.
    conditions: Mapping[str, str]  # The rule holds only for rows with these values in these columns.

    @property
    def placeholder_names(self) -> list[str]:
        return [normalize_column_name(name) for name in re.findall(r"\{([A-Za-z_]\w*)\}", self.source)]


@dataclass(frozen=True)
class ColumnSet:
    """The source columns of one trial in a row. A wide row has a set for each value of its placeholders."""

    placeholders: Mapping[str, str]
    sources: Mapping[str, str]  # By target column.


def parse_rules(mapping: Mapping[str, str]) -> list[ColumnRule]:
    """Return the rules of a `columns` mapping, such as `prior_*: response.Q* where task = prior`."""
    rules = []
    for target, text in mapping.items():
        source, conditions = text, {}
        if match := re.fullmatch(r"(.+?) where (.+=.+)", text):
            source = match[1]
            for clause in re.split(r" and (?=[^=]+=)", match[2]):
                column, _, value = clause.partition("=")
                conditions[column.strip()] = value.strip()
        if ("*" in target) != ("*" in source):
            raise InputError(f"columns: '{target}: {source}' needs a * on both sides, or on neither.")
        other_targets = [other for other in mapping if other != target and mapping[other] == text]
        if other_targets and "*" in target:
            raise InputError(
                f"columns: '{target}' and '{other_targets[0]}' both come from '{text}'. Say which rows hold each, as"
                f" in `{target}: {text} where task = {target.removesuffix('_*')}`."
            )
        rules.append(ColumnRule(normalize_column_name(target), source.strip(), conditions))
    return rules


def compile_pattern(name: str) -> re.Pattern[str]:
    """Return a regular expression for a column name, in which `*` is a number and `{name}` is any text."""
    expressions = []
    for index, part in enumerate(re.split(r"(\*|\{[A-Za-z_]\w*\})", name.strip())):
        if index % 2 == 0:
            expressions.append(r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", part))))
        elif part == "*":
            expressions.append(r"\d+" if NUMBER_GROUP in "".join(expressions) else rf"(?P<{NUMBER_GROUP}>\d+)")
        else:
            expressions.append(f"(?P<{part[1:-1]}>.+?)")
    try:
        return re.compile("".join(expressions), re.IGNORECASE)
    except re.error:
        raise InputError(f"columns: '{name}' may hold each {{name}} only once.") from None


def find_column(name: str, columns: Sequence[str], path: str) -> str:
    """Return the column called `name`, exactly or else after normalization."""
    if name in columns:
        return name
    matches = [column for column in columns if normalize_column_name(column) == normalize_column_name(name)]
    if len(matches) > 1:
        raise InputError(f"{path}: the columns {matches} all match '{name}'. Name one exactly in `columns`.")
    if not matches:
        raise InputError(f"{path}: no column '{name}'. {suggest_name(name, columns)}")
    return matches[0]


def resolve_rules(
    rules: Sequence[ColumnRule], known_names: Iterable[str], columns: Sequence[str], path: str
) -> list[ColumnSet]:
    """Find the source column of each target.

    Parameters
    ----------
    rules
        The config's rules.
    known_names
        The family's column names, with `*` for a number. A column that has such a name needs no rule.
    columns
        The user's column names.
    path
        The file, for error messages.

    Returns
    -------
    list of ColumnSet
        One set for each value of the placeholders, or a single set if the rules have none.
    """
    sources: dict[Placeholders, dict[str, str]] = defaultdict(dict)
    known_names = list(known_names)
    for rule in rules:
        if compile_pattern(rule.source).groupindex:
            for placeholders, matched_sources in _match_pattern(rule, known_names, columns, path).items():
                sources[placeholders] |= matched_sources
        else:
            sources[()][rule.target] = find_column(rule.source, columns, path)

    used_columns = {column for group in sources.values() for column in group.values()}
    known_patterns = [compile_pattern(name) for name in known_names]
    mapped_patterns = [compile_pattern(rule.target) for rule in rules]
    for name in (normalize_column_name(column) for column in columns if column not in used_columns):
        is_known = any(pattern.fullmatch(name) for pattern in known_patterns)
        if is_known and not any(pattern.fullmatch(name) for pattern in mapped_patterns):
            sources[()][name] = find_column(name, columns, path)

    shared_sources = sources.pop((), {})
    if len({tuple(name for name, _ in placeholders) for placeholders in sources}) > 1:
        raise InputError("columns: every pattern with {placeholders} must have the same ones.")
    column_sets = [ColumnSet(dict(placeholders), shared_sources | group) for placeholders, group in sources.items()]
    return column_sets or [ColumnSet({}, shared_sources)]


def _match_pattern(
    rule: ColumnRule, known_names: Sequence[str], columns: Sequence[str], path: str
) -> dict[Placeholders, dict[str, str]]:
    if rule.source.count("*") > 1:
        raise InputError(f"columns: '{rule.source}' may hold only one *.")
    pattern = compile_pattern(rule.source)
    columns_by_number: dict[Placeholders, dict[int, str]] = defaultdict(dict)
    for column in columns:
        if (match := pattern.fullmatch(column)) and not DISPLAY_ORDER_PATTERN.fullmatch(column):
            values = match.groupdict()
            number = int(values.pop(NUMBER_GROUP, 0))
            placeholders = tuple(sorted((normalize_column_name(name), value) for name, value in values.items()))
            if other_column := columns_by_number[placeholders].get(number):
                raise InputError(f"{path}: '{other_column}' and '{column}' are the same match of '{rule.source}'.")
            columns_by_number[placeholders][number] = column
    if not columns_by_number:
        raise InputError(f"{path}: no column matches '{rule.source}'. {suggest_name(rule.source, columns)}")

    groups = sorted(columns_by_number.values(), key=len)
    if len(groups[0]) != len(groups[-1]):
        raise InputError(
            f"{path}: '{rule.source}' matches {len(groups[0])} columns of one question ({_format_range(groups[0])})"
            f" and {len(groups[-1])} of another ({_format_range(groups[-1])}). Make the pattern match only the trials."
        )
    return {key: _assign_targets(rule, known_names, group, path) for key, group in columns_by_number.items()}


def _list_targets(rule: ColumnRule, known_names: Sequence[str], count: int, path: str) -> list[str]:
    """Return `count` names for the rule's `*`: its matches in `known_names` or, without any, 0, 1, 2 and so on."""
    matches = filter(None, map(compile_pattern(rule.target).fullmatch, known_names))
    names_by_number = {int(match[NUMBER_GROUP]): match.string for match in matches if match.lastgroup}
    if not names_by_number:
        return [rule.target.replace("*", str(index)) for index in range(count)]
    if len(names_by_number) != count:
        raise InputError(
            f"{path}: '{rule.source}' matches {count} columns, but the model has {len(names_by_number)} of"
            f" '{rule.target}'."
        )
    return [names_by_number[number] for number in sorted(names_by_number)]


def _assign_targets(
    rule: ColumnRule, known_names: Sequence[str], columns_by_number: dict[int, str], path: str
) -> dict[str, str]:
    """Pair the columns with the targets, each in the order of its own numbers."""
    file_order = list(columns_by_number)
    numbers = sorted(file_order)
    targets = _list_targets(rule, known_names, len(numbers), path)
    has_no_file_order = "." in rule.source  # The entries of a nested cell, and PsychoPy's components.
    if file_order not in (numbers, sorted(numbers, key=str)) and not has_no_file_order:
        raise InputError(
            f"{path}: the columns '{rule.source}' are in the order {file_order}, so which is the first is unclear."
            f" Map each by name, as in `{targets[0]}: {columns_by_number[file_order[0]]}`."
        )
    return {target: columns_by_number[number] for target, number in zip(targets, numbers, strict=True)}


def _format_range(columns_by_number: dict[int, str]) -> str:
    columns = list(columns_by_number.values())
    return columns[0] if len(columns) == 1 else f"{columns[0]} to {columns[-1]}"
