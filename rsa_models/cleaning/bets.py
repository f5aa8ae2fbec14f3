"""Parsing bets, which add up to 100 or to 1."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import parse_number
from rsa_models.io.nested import ABSENT_ENTRY

TOTAL_TOLERANCE = 0.005 + 1e-9  # Relative: 33.3 three times adds up to 100, and 33 three times does not.
MAX_BET = 999  # A typing error below this excludes the trial. Above it, "33,333" would be ambiguous.


def fill_blank_bets(table: InputTable, names: Sequence[str]) -> None:
    """Read a trial's blank bets as 0, if its other bets add up to the total."""
    # A list that is too short does not show which of its entries is left out.
    is_missing = table.find_missing(names) & (table.cells[list(names)] != ABSENT_ENTRY)
    if not is_missing.any(axis=None):
        return
    cells = table.cells[list(names)].mask(is_missing, "0")
    totals = cells.map(parse_number).sum(axis=1, skipna=False)
    is_fillable = is_missing.any(axis=1) & _is_close(totals, find_stakes(table, totals))
    if is_fillable.any():
        table.cells.loc[is_fillable, list(names)] = cells[is_fillable]
        table.notes.append(
            f"In {is_fillable.sum()} trials, a blank in {names[0]} to {names[-1]} is read as 0, because the other"
            " answers add up to the total."
        )


def find_stakes(table: InputTable, totals: pd.Series, tolerance: float = TOTAL_TOLERANCE) -> pd.Series:
    """Return each row's expected total: 1 in a file where some row adds up to 1 and none to 100, and otherwise 100."""
    sources = table.locations["source"].loc[totals.index]
    has_proportions = _is_close(totals, 1, tolerance).groupby(sources).transform("any")
    has_percentages = _is_close(totals, 100, tolerance).groupby(sources).transform("any")
    return pd.Series(np.where(has_proportions & ~has_percentages, 1, 100), totals.index)


def parse_bets(table: InputTable, names: Sequence[str], rows: pd.Series | None = None) -> pd.DataFrame:
    """Return the bets of `rows` (by default, all) out of 100, and exclude the trials whose bets miss the total."""
    bets = pd.DataFrame({name: table.parse_numbers(name, 0, MAX_BET, rows=rows) for name in names})
    table.raise_errors()
    totals = bets.sum(axis=1)
    stakes = find_stakes(table, totals)
    is_wrong = ~_is_close(totals, stakes)
    reasons = {
        row: f"{names[0]} to {names[-1]} add up to {total:g}, not {stakes[row]}"
        for row, total in totals[is_wrong].items()
    }
    table.exclude_rows(is_wrong, ExclusionCode.WRONG_TOTAL, pd.Series(reasons, dtype=str))
    return bets.mul(100 / stakes, axis=0).round(9)


def _is_close(totals: pd.Series, stakes: pd.Series | int, tolerance: float = TOTAL_TOLERANCE) -> pd.Series:
    return (totals / stakes - 1).abs() <= tolerance
