"""A study's cleaned data, as it passes between stages."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Dataset:
    """Cleaned trials.

    Attributes
    ----------
    trials
        One row a trial.
    items
        The family's items table, which is empty if it has none.
    filtered
        Whether the family's filter has been applied.
    """

    trials: pd.DataFrame
    items: pd.DataFrame = field(default_factory=pd.DataFrame)
    filtered: bool = False

    @property
    def name(self) -> str:
        return "filtered" if self.filtered else "all"

    @property
    def simulated(self) -> bool:
        return "simulated" in self.trials

    def repeat_first_trial(self, conditions: pd.DataFrame) -> "Dataset":
        """Return a copy of the first trial for each row of `conditions`, with those columns in place of its own."""
        template_trials = self.trials.iloc[[0] * len(conditions)].reset_index(drop=True)
        return replace(self, trials=template_trials.assign(**conditions.reset_index(drop=True)))

    def save(self, path: str | Path) -> None:
        """Write one Parquet file, with the items in its metadata."""
        trials = self.trials.copy()
        trials.attrs = {"items": self.items.to_dict("list"), "filtered": self.filtered}
        trials.to_parquet(path, index=False)

    @classmethod
    def load(cls, path: str | Path) -> "Dataset":
        """Read a file that `save` wrote."""
        trials = pd.read_parquet(path)
        attrs, trials.attrs = trials.attrs, {}
        return cls(trials, pd.DataFrame(attrs["items"]), attrs["filtered"])


def get_numbered_columns(table: pd.DataFrame, stem: str) -> list[str]:
    """Return the consecutive columns `stem_0`, `stem_1` and so on that `table` has."""
    names: list[str] = []
    while f"{stem}_{len(names)}" in table:
        names.append(f"{stem}_{len(names)}")
    return names


def find_anonymous_trials(trials: pd.DataFrame) -> pd.Series:
    """Return which trials come from a response table with a single participant id, as a table of counts has."""
    tables = trials["table"] if "table" in trials else pd.Series("", trials.index)
    return trials["participant"].groupby(tables).transform("nunique") == 1
