"""Tables in which a row stands for several trials with the same response."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.steps import MAX_TRIALS, Cleaned
from rsa_models.cleaning.table import InputTable
from rsa_models.exceptions import InputError
from rsa_models.io.text import normalize_column_name

# No column of a family can have these names.
COUNT_COLUMN = "(count)"
CONDITION_COLUMN = "(condition)"


def parse_counts(table: InputTable, column: str, conditions: pd.Series) -> pd.DataFrame:
    """Return each row's number of trials and its label in `conditions`, and exclude the rows that have no trial."""
    name = normalize_column_name(column)
    table.require_columns(name)
    counts = table.parse_numbers(name, 0, MAX_TRIALS)
    table.raise_errors()
    if counts.sum() > MAX_TRIALS:
        raise InputError(f"{table.path}: {counts.sum():,.0f} counted trials is past the limit of {MAX_TRIALS:,}.")
    table.exclude_rows(counts == 0, ExclusionCode.NOT_A_TRIAL, "not a trial: its count is 0")
    return pd.DataFrame({COUNT_COLUMN: counts, CONDITION_COLUMN: conditions})


def expand_counts(cleaned: Cleaned) -> Cleaned:
    """Repeat each row by its count. Counts that were split between options must add up to a whole number."""
    trials = cleaned.data.trials
    counts, notes = trials[COUNT_COLUMN], cleaned.notes
    if (is_split := counts % 1 > 0).any():
        groups = counts.groupby([trials["participant"], trials[CONDITION_COLUMN]])
        is_invalid = is_split & ~np.isclose(groups.transform("sum"), groups.transform("sum").round())
        if is_invalid.any():
            row, count = trials.loc[is_invalid.idxmax(), ["row", COUNT_COLUMN]]
            raise InputError(f"{cleaned.sources[0].path}, row {row:.0f}: the count {count:g} is not a whole number.")
        counts = np.floor(groups.cumsum() + 0.5) - np.floor(groups.cumsum() - counts + 0.5)
        notes += (f"{is_split.sum()} counts that are not whole are rounded, keeping each condition's total.",)
    expanded = trials.loc[trials.index.repeat(counts.astype(int))].drop(columns=[COUNT_COLUMN, CONDITION_COLUMN])
    return replace(
        cleaned, data=replace(cleaned.data, trials=expanded.reset_index(drop=True)), notes=notes, has_counts=True
    )
