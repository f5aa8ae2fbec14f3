"""The columns that `effects` formulas use."""

import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.table import MISSING_VALUE_ADVICE, MISSING_VALUE_CODES, InputTable
from rsa_models.cleaning.values import MISSING_LABELS, map_distinct, match_values, parse_number
from rsa_models.io.text import normalize_value


def fill_participant_covariate(table: InputTable, name: str) -> None:
    """Copy a value that a participant has on exactly one row, such as a demographics screen, to all their rows."""
    values = table.cells[name].mask(match_values(table.cells[name], MISSING_LABELS))
    values_by_participant = values.groupby(table.cells["participant"])
    is_given_once = values_by_participant.transform("count") == 1
    table.cells[name] = table.cells[name].mask(is_given_once, values_by_participant.transform("first"))


def exclude_missing_covariate(table: InputTable, name: str) -> None:
    """Exclude the rows that have no value for the covariate `name`."""
    is_missing = match_values(table.cells[name], MISSING_LABELS)
    table.exclude_rows(is_missing, ExclusionCode.MISSING_COVARIATE, f"the covariate {name} is blank")


def parse_covariate(table: InputTable, name: str, is_categorical: bool) -> pd.Series:
    """Return the covariate `name` as numbers if every cell is one, and otherwise as labels.

    A mix of numbers and text is an error, unless `is_categorical` says that the formulas ask for labels.
    """
    cells = table.cells[name]
    is_number = map_distinct(cells, parse_number).notna()
    if is_number.all():
        numbers = table.parse_numbers(name)
        is_code = numbers.isin(MISSING_VALUE_CODES)
        if (numbers[~is_code] >= 0).all():
            table.record_errors(is_code, name, f"is the covariate's only negative value. {MISSING_VALUE_ADVICE}")
        return numbers
    if is_number.any() and not is_categorical:
        problem = (
            f"is not a number, but '{cells[is_number].iloc[0]}' is. Correct it, list it in `missing_values`, or write"
            f" C({name}) in the formula to treat every value as a label."
        )
        table.record_errors(~is_number, name, problem)
    return cells.groupby(map_distinct(cells, normalize_value)).transform("first")
