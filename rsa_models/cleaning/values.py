"""The meaning of a cell's text: a missing value, a number, yes or no, or one of a set of labels."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable

import pandas as pd

from rsa_models.exceptions import InputError, suggest_name
from rsa_models.io.text import normalize_column_name, normalize_value

# "None" is a word and a possible label, so it is a missing value only where a number or a choice is expected.
MISSING_LABELS = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "undefined", ".", "-")
MISSING_RESPONSES = (*MISSING_LABELS, "none")
YES_WORDS, NO_WORDS = ("yes", "y", "true"), ("no", "n", "false")
YES_VALUES, NO_VALUES = (*YES_WORDS, "1"), (*NO_WORDS, "0")
MAX_QUOTED_LENGTH = 60

NUMBER_PATTERN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
GROUPED_NUMBER_PATTERN = re.compile(r"[+-]?[1-9]\d{0,2}(?P<separator>[,. ])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
THOUSANDS_OR_DECIMAL = r"\D*[1-9]\d{{0,2}}{mark}\d{{3}}\D*"


def map_distinct[T](cells: pd.Series, function: Callable[[str], T]) -> pd.Series:
    """Apply `function` to `cells`, calling it once for each distinct value."""
    if cells.empty:
        return cells.astype(object)
    codes, distinct_cells = pd.factorize(cells)
    results = pd.Series([function(cell) for cell in distinct_cells.tolist()])
    return results.take(codes).set_axis(cells.index).rename(cells.name)


def match_values(cells: pd.Series, values: Iterable[str]) -> pd.Series:
    """Return which `cells` equal one of `values`, apart from letter case and `1.0` for `1`."""
    normalized_values = {normalize_value(value) for value in values}
    return map_distinct(cells, lambda cell: normalize_value(cell) in normalized_values).astype(bool)


def strip_quotes(cells: pd.Series) -> pd.Series:
    """Remove the quotation marks that proliferate and submiterator leave around words."""
    if not cells.str.endswith(("'", '"')).any():
        return cells
    return map_distinct(cells, lambda cell: re.sub(r"""^u?(['"])([^'"]*)\1$""", r"\2", cell).strip()).astype(str)


def parse_number(text: str) -> float:
    """Return the number in a cell such as `12,5`, `1.950,5`, `$50` or `50 %`, or NaN."""
    if not NUMBER_PATTERN.fullmatch(text):
        text = unicodedata.normalize("NFKC", text).lstrip("'$€£ ").rstrip("$€£% ").replace("−", "-")
        is_decimal = NUMBER_PATTERN.fullmatch(text.replace(",", "."))
        if not is_decimal and (match := GROUPED_NUMBER_PATTERN.fullmatch(text)):
            text = text.replace(match["separator"], "")
        text = text.replace(",", ".")
        if not NUMBER_PATTERN.fullmatch(text):
            return math.nan
    number = float(text)
    return number if math.isfinite(number) else math.nan


def find_ambiguous_numbers(cells: pd.Series) -> pd.Series:
    """Return which cells, such as `1,200`, could have either a thousands separator or a decimal mark.

    A cell such as `12,5` shows that the column's commas are decimal marks. A point is then the ambiguous mark.
    """
    has_ambiguous_comma = cells.str.fullmatch(THOUSANDS_OR_DECIMAL.format(mark=","))
    has_decimal_comma = cells.str.fullmatch(r"\D*(?:\d[\d. ]*)?,\d+\D*") & ~has_ambiguous_comma
    if has_decimal_comma.any():
        return cells.str.fullmatch(THOUSANDS_OR_DECIMAL.format(mark=r"\."))
    return has_ambiguous_comma


def normalize_label(text: str) -> str:
    """Return `text` without what a spreadsheet or a typist varies: letter case, spacing, and `12.0` for `12`."""
    return normalize_column_name(normalize_value(text))


def apply_first_spelling(cells: pd.Series) -> pd.Series:
    """Replace each label with the first cell that has the same normalized label."""
    spellings: dict[str, str] = {}
    return map_distinct(cells, lambda cell: spellings.setdefault(normalize_label(cell), cell)).astype(str)


def build_label_parser(labels: Iterable[str], description: str) -> Callable[[str], str]:
    """Return a function from a cell to the label that it names. Its error says that a cell "is not `description`"."""
    exact_labels = dict.fromkeys(labels)
    labels_by_normalized = {normalize_label(label): label for label in exact_labels}

    def parse_label(text: str) -> str:
        if text in exact_labels:
            return text
        if normalize_label(text) in labels_by_normalized:
            return labels_by_normalized[normalize_label(text)]
        raise InputError(f"'{text[:MAX_QUOTED_LENGTH]}' is not {description}. {suggest_name(text, exact_labels)}")

    return parse_label
