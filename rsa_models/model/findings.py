"""A paper's statistics computed on a study's data, collected beside the published values."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import pandas as pd

from rsa_models.content import ReportPart
from rsa_models.exceptions import UnsupportedAnalysisError


class PublishedValue(NamedTuple):
    value: float
    caveat: str = ""  # Why the computed value may differ even on the published study's own data.


class _StatisticRow(NamedTuple):
    statistic: str
    value: float
    published: float
    df: str
    p: float
    why_they_differ: str


class Findings:
    """The builder of a report's section on a paper's analyses.

    Parameters
    ----------
    simulated
        Whether the study's data are simulated.
    paper_name
        The paper as prose names it, such as "Goodman and Stuhlmüller (2013)".
    published_values
        The paper's values by statistic name, if the study has the paper's design.

    Attributes
    ----------
    part
        The report part, to which analyses add their own tables and figures.
    """

    def __init__(
        self, simulated: bool, paper_name: str, published_values: Mapping[str, PublishedValue] | None = None
    ) -> None:
        self.part = ReportPart(simulated, "paper")
        self.published_values = published_values or {}
        self._paper_name = paper_name
        self._rows: list[_StatisticRow] = []
        self._skipped_analyses: list[str] = []

    def add_statistic(self, name: str, value: float, df: str = "", p: float = np.nan) -> None:
        """Add a row to the table of statistics. `df` and `p` belong to a test statistic."""
        published = self.published_values.get(name)
        if published is None:
            self._rows.append(_StatisticRow(name, float(value), np.nan, df, float(p), ""))
        else:
            explanation = self._explain_difference(published)
            self._rows.append(_StatisticRow(name, float(value), published.value, df, float(p), explanation))

    def add_statistics(self, values: Mapping[str, float], prefix: str = "") -> None:
        """Add each value under the name `prefix` + its key."""
        for name, value in values.items():
            self.add_statistic(prefix + name, value)

    def add_headline(self, text: str) -> None:
        """Add a sentence to the report's opening."""
        self.part.add_text(text, section="answer")

    @contextmanager
    def skip_if_unsupported(self, analysis_name: str) -> Iterator[None]:
        """Catch an `UnsupportedAnalysisError` from the block, and list its reason in the report."""
        try:
            yield
        except UnsupportedAnalysisError as error:
            self._skipped_analyses.append(f"{analysis_name}: {error}.")

    def finish_part(self) -> ReportPart:
        """Append the table of statistics and the list of skipped analyses, and return the report part."""
        table = pd.DataFrame(self._rows, columns=_StatisticRow._fields)
        self.part.store_table("paper", table)
        if self._rows:
            if self.published_values:
                caption = f"Every statistic, beside the value in {self._paper_name}."
            else:
                caption = f"Every statistic. None has a published value: the design is not that of {self._paper_name}."
            filled_columns = table.replace("", np.nan).dropna(axis=1, how="all")
            self.part.show_table("paper", filled_columns, caption)
        if self._skipped_analyses:
            self.part.add_heading("Skipped analyses")
            self.part.add_list(self._skipped_analyses)
        return self.part

    def _explain_difference(self, published: PublishedValue) -> str:
        if self.part.simulated:
            return "simulated data; the published value is from human participants"
        if published.caveat:
            return f"another sample, or on the published study's own data: {published.caveat}"
        return "another sample"
