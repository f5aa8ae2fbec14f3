"""A user's table during cleaning. Each row is kept, excluded with a code, or refused with its location."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.values import (
    MAX_QUOTED_LENGTH,
    MISSING_RESPONSES,
    find_ambiguous_numbers,
    map_distinct,
    parse_number,
    strip_quotes,
)
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.io import limits
from rsa_models.io.columns import ColumnSet, find_column
from rsa_models.io.reading import RawData, Source

MAX_ERRORS_PER_CHECK = 10
MISSING_VALUE_CODES = (-9, -99, -999, -9999)
MISSING_VALUE_ADVICE = "If it is a code for a missing answer, list it in `missing_values`."


class InputTable:
    """The rows of an input table that are still kept, and the account of the others.

    Attributes
    ----------
    cells
        The kept rows as text, under the family's column names. A wide row is a row for each of its trials.
    locations
        The `source`, `file` and `row` of every row, kept or not, on the same index as `cells`.
    asked
        For a column that is mapped with `where`, the rows on which its question was asked.
    first_rows
        For each row that was joined into a trial, the index of the trial's first row.
    column_sources
        Where each column came from, in the config's terms.
    notes, private_notes
        What was assumed. Reports show `notes`, so only `private_notes` may hold ids and file names.
    """

    def __init__(self, raw: RawData, column_sets: Sequence[ColumnSet]) -> None:
        row_count = len(raw.cells) * len(column_sets)
        self.raw = raw
        self.path = raw.sources[0].path
        limits.check_table_size(row_count, row_count * len(column_sets[0].sources), self.path)
        self._column_sets = column_sets
        self._raw_indices, self._column_set_indices = np.divmod(np.arange(row_count), len(column_sets))
        self.locations = raw.locations.iloc[self._raw_indices].reset_index(drop=True)
        self.cells = self._build_cells()
        self.asked: dict[str, pd.Series] = {}
        self.first_rows = pd.Series(dtype=int)
        self.column_sources: dict[str, str] = {}
        self.notes: list[str] = []
        self.private_notes: list[str] = []
        self.exclusions: list[pd.DataFrame] = []
        self._invalid_trials: list[pd.DataFrame] = []
        self._errors: list[str] = []

    def _build_cells(self) -> pd.DataFrame:
        frames = []
        for set_index, column_set in enumerate(self._column_sets):
            frame = self.raw.cells[list(column_set.sources.values())].set_axis(list(column_set.sources), axis=1)
            row_indices = frame.index * len(self._column_sets) + set_index
            frames.append(frame.assign(**column_set.placeholders).set_axis(row_indices))
        cells = pd.concat(frames).sort_index().fillna("")
        columns = {name: column if name == "participant" else strip_quotes(column) for name, column in cells.items()}
        return pd.DataFrame(columns, index=cells.index)

    @property
    def is_wide(self) -> bool:
        return bool(self._column_sets[0].placeholders)

    def get_raw_cells(self, rows: pd.Index) -> pd.DataFrame:
        """Return these rows with all of the user's columns."""
        return self.raw.cells.iloc[self._raw_indices[rows]].set_axis(rows)

    def get_raw_column(self, name: str) -> pd.Series:
        """Return the user's column `name` for every row, kept or not."""
        column = self.raw.cells[find_column(name, list(self.raw.cells.columns), self.path)]
        return strip_quotes(column).iloc[self._raw_indices].reset_index(drop=True)

    def get_source_column(self, row: int, name: str) -> str:
        """Return the user's name for the column `name` of `row`."""
        return self._column_sets[self._column_set_indices[row]].sources.get(name, name)

    def get_source(self, row: int) -> Source:
        """Return the file that `row` came from."""
        return self.raw.sources[self.locations.at[row, "source"]]

    def format_location(self, row: int) -> str:
        """Return the path and the row number of `row`."""
        return f"{self.get_source(row).path}, row {self.locations.at[row, 'row']}"

    def iter_batches(self) -> Iterable[tuple[str, pd.Index]]:
        """Yield a description and the kept rows of each file and each experiment that has several participants."""
        groupings = {"the file": self.locations["file"].loc[self.cells.index]}
        if "experiment" in self.cells:
            groupings["experiment"] = self.cells["experiment"]
        for kind, labels in groupings.items():
            for label, participants in self.cells["participant"].groupby(labels, sort=False):
                if participants.nunique() > 1:
                    yield f"{kind} '{label}'", participants.index

    def require_columns(self, *names: str) -> None:
        """Raise an `InputError` if a column is missing, or if a file seems to have it under another name."""
        if missing_names := [name for name in names if name not in self.cells]:
            name = missing_names[0]
            message = (
                f"{self.path}: no column for {', '.join(map(repr, missing_names))}. Map it in the config, as in"
                f" `columns: {{{name}: YourName}}`, or give every row one value with `constants`."
                f" {suggest_name(name, self.raw.cells.columns)}"
            )
            if name.endswith("_0") and f"{name[:-1]}1" in self.cells:
                message += f" If your columns count from 1, map `{name[:-1]}*: {name[:-1]}*`."
            raise InputError(message)
        for name in names:
            self.check_renamed_column(self._get_source_columns(name))

    def _get_source_columns(self, name: str) -> list[str]:
        return [column_set.sources[name] for column_set in self._column_sets if name in column_set.sources]

    def _find_sources_with(self, columns: Sequence[str]) -> list[Source]:
        """Return the sources that have one of `columns`, or the nested cell that holds it."""
        names = {*columns, *(column.rsplit(".", depth)[0] for column in columns for depth in (1, 2, 3))}
        return [source for source in self.raw.sources if not names.isdisjoint(source.columns)]

    def check_renamed_column(self, columns: Sequence[str]) -> None:
        """Refuse a file that has none of `columns`, but has a column that the files with them lack.

        A file that only lacks columns is routine: its participant left before the first trial.
        """
        complete_sources = self._find_sources_with(columns)
        if len(complete_sources) in (0, len(self.raw.sources)):
            return
        usual_columns = {column for source in complete_sources for column in source.columns}
        for source in self.raw.sources:
            if other_columns := [column for column in source.columns if column not in usual_columns]:
                raise InputError(
                    f"{source.path}: a header has no column '{columns[0]}', which {complete_sources[0].name} has. It"
                    f" has {', '.join(map(repr, other_columns[:5]))} instead. Give the columns the same names in"
                    " every file, or narrow the glob so that it leaves this file out."
                )

    def require_numbered_columns(self, stem: str) -> list[str]:
        """Return the columns `stem_0` to `stem_N`, if any. They may have no gap, and every file needs the same N."""
        numbers = [int(match[1]) for name in self.cells if (match := re.fullmatch(rf"{stem}_(\d+)", name))]
        count = min(max(numbers, default=-1), len(numbers)) + 1
        names = [f"{stem}_{number}" for number in range(count)]
        if missing_names := [name for name in names if name not in self.cells]:
            self.require_columns(*missing_names)
        sources_by_name = {name: set(self._find_sources_with(self._get_source_columns(name))) for name in names}
        sources_with_any = set().union(*sources_by_name.values())
        for name, sources in sources_by_name.items():
            if sources and sources != sources_with_any:
                path = min(source.path for source in sources_with_any - sources)
                raise InputError(
                    f"{path}: no column '{self._get_source_columns(name)[0]}', which other files have. Every file"
                    f" needs the same columns for {stem}_*; fit files of different designs as separate studies."
                )
        return names

    def find_missing(self, names: Iterable[str]) -> pd.DataFrame:
        """Return which cells of these response columns are blank or hold a missing value such as `NA`."""
        is_missing = {name: self.cells[name].str.lower().isin(MISSING_RESPONSES) for name in names}
        return pd.DataFrame(is_missing, index=self.cells.index, dtype=bool)

    def record_errors(self, is_invalid: pd.Series, name: str, problem: str, quote_cell: bool = True) -> None:
        """Record an error for the column `name` of each marked row. `raise_errors` raises them together."""
        rows = is_invalid.index[is_invalid.to_numpy(bool)]
        for row in rows[:MAX_ERRORS_PER_CHECK]:
            subject = f"'{self.cells.at[row, name][:MAX_QUOTED_LENGTH]}' " if quote_cell else ""
            column = self.get_source_column(row, name)
            self._errors.append(f"{self.format_location(row)}, column {column}: {subject}{problem}")
        if len(rows) > MAX_ERRORS_PER_CHECK:
            self._errors.append(f"And {len(rows) - MAX_ERRORS_PER_CHECK} more such rows.")
        if len(self._errors) > 3 * MAX_ERRORS_PER_CHECK:
            self.raise_errors()

    def raise_errors(self) -> None:
        """Raise the recorded errors, if there are any, as one `InputError`."""
        if self._errors:
            raise InputError("\n".join(self._errors))

    def exclude_rows(self, is_excluded: pd.Series, code: ExclusionCode, reason: str | pd.Series) -> None:
        """Exclude the marked rows. `reason` appears in reports, so it may hold no id and no file name."""
        is_excluded = is_excluded.reindex(self.cells.index, fill_value=False).astype(bool)
        if is_excluded.any():
            participants = self.cells.loc[is_excluded, ["participant"]]
            reasons = reason if isinstance(reason, str) else reason.loc[participants.index]
            self.exclusions.append(participants.assign(code=code.value, reason=reasons))
            if not code.is_routine and code is not ExclusionCode.DUPLICATE:
                self._invalid_trials.append(self.cells[is_excluded])
            self.cells = self.cells[~is_excluded]

    def get_presented_trials(self, names: list[str]) -> pd.DataFrame:
        """Return these columns of the kept trials, and of the trials that were excluded for their answers."""
        return pd.concat([cells.reindex(columns=names) for cells in (self.cells, *self._invalid_trials)])

    def exclude_incomplete_rows(self, names: Sequence[str]) -> None:
        """Exclude the rows in which one of these response columns is missing."""
        is_missing = self.find_missing(names)
        first_missing = is_missing[is_missing.any(axis=1)].idxmax(axis=1)
        reasons = {row: f"no answer in {self.get_source_column(row, name)}" for row, name in first_missing.items()}
        self.exclude_rows(is_missing.any(axis=1), ExclusionCode.MISSING_RESPONSE, pd.Series(reasons, dtype=str))

    def merge_rows(self, first_rows: pd.Series, values: pd.DataFrame) -> None:
        """Replace the rows of each trial by its first row, updated with `values`.

        Parameters
        ----------
        first_rows
            For each row to merge, the index of the first row of its trial.
        values
            The response columns of each trial, indexed by its first row. They may be new columns.
        """
        later_rows = first_rows[first_rows != first_rows.index]
        earlier_merges = self.first_rows.map(later_rows).fillna(self.first_rows)
        self.first_rows = pd.concat([earlier_merges, later_rows]).astype(int).sort_index()
        cells = self.cells.drop(later_rows.index)
        other_values = cells.drop(values.index).reindex(columns=values.columns, fill_value="")
        all_values = pd.concat([values, other_values]).fillna("").astype(str)
        self.cells = cells.drop(columns=values.columns, errors="ignore").join(all_values)

    def parse_numbers(
        self,
        name: str,
        lower: float = -math.inf,
        upper: float = math.inf,
        whole: bool = False,
        advice: str = "",
        rows: pd.Series | None = None,
    ) -> pd.Series:
        """Return the column `name` as numbers, and record an error for each cell that is not a valid one.

        Parameters
        ----------
        name
            The column.
        lower, upper
            The inclusive range. If `upper` is at most 1, `50%` is 0.5.
        whole
            Whether the numbers must be integers.
        advice
            A sentence that follows the error for a number out of range.
        rows
            Which rows to parse. By default, all.
        """
        cells = self.cells[name] if rows is None else self.cells.loc[rows, name]
        numbers = map_distinct(cells, parse_number).astype(float)
        if upper <= 1:
            numbers = numbers.mask(cells.str.endswith("%"), numbers / 100)
        self.record_errors(cells == "", name, "the cell is blank.", quote_cell=False)
        self.record_errors(numbers.isna() & (cells != ""), name, "is not a number.")
        if upper >= 1000:
            is_ambiguous = find_ambiguous_numbers(cells) & (numbers.abs() * 1000 <= upper)
            problem = "may have a thousands separator or a decimal mark. Write it as in 1200 or 1.2."
            self.record_errors(is_ambiguous, name, problem)
        is_outside = (numbers < lower) | (numbers > upper)
        is_code = numbers.isin(MISSING_VALUE_CODES)
        problem = f"is outside {lower:g} to {upper:g}."
        self.record_errors(is_outside & is_code, name, f"{problem} {MISSING_VALUE_ADVICE}")
        self.record_errors(is_outside & ~is_code, name, f"{problem} {advice}".strip())
        if whole:
            self.record_errors(numbers % 1 > 0, name, "is not a whole number.")
        return numbers

    def parse_cells[T](self, name: str, parse: Callable[[str], T]) -> pd.Series:
        """Return the column `name` through `parse`, and record each `InputError` that it raises."""
        results = {}
        for cell in self.cells[name].unique():
            try:
                results[cell] = parse(cell)
            except InputError as error:
                self.record_errors(self.cells[name] == cell, name, str(error), quote_cell=False)
        return self.cells[name].map(results)
