"""The content of a report as plain data. Analyses fill it in; `report` renders it and `pipeline` writes it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class TextBlock:
    text: str
    is_warning: bool = False


@dataclass(frozen=True)
class HeadingBlock:
    text: str


@dataclass(frozen=True)
class ListBlock:
    lines: list[str]


@dataclass(frozen=True)
class TableBlock:
    name: str  # The stored table that this block shows, whole or in part.
    table: pd.DataFrame
    caption: str
    collapsed: bool


@dataclass(frozen=True)
class FigureBlock:
    name: str
    figure: Figure
    caption: str
    label: str  # A notice printed on the figure itself, such as "Untrusted fit".


type Block = TextBlock | HeadingBlock | ListBlock | TableBlock | FigureBlock


@dataclass
class ReportPart:
    """Blocks under named sections, and the tables to store.

    Participant ids may appear only in a table column named `participant`, where pages replace them with pseudonyms.
    """

    simulated: bool
    section: str = "results"  # The section that receives new blocks.
    blocks: dict[str, list[Block]] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def _add_block(self, block: Block, section: str | None = None) -> None:
        self.blocks.setdefault(section or self.section, []).append(block)

    def add_text(self, text: str, is_warning: bool = False, section: str | None = None) -> None:
        self._add_block(TextBlock(text, is_warning), section)

    def add_heading(self, text: str) -> None:
        self._add_block(HeadingBlock(text))

    def add_list(self, lines: list[str]) -> None:
        self._add_block(ListBlock(lines))

    def add_figure(self, name: str, figure: Figure, caption: str, label: str = "") -> None:
        self._add_block(FigureBlock(name, figure, caption, label))

    def store_table(self, name: str, table: pd.DataFrame) -> None:
        """Store a table as a result file, without showing it."""
        self.tables[name] = table

    def show_table(self, name: str, table: pd.DataFrame, caption: str, collapsed: bool = False) -> None:
        """Show `table`, which is all or part of the table stored as `name`."""
        self._add_block(TableBlock(name, table, caption, collapsed))

    def add_table(self, name: str, table: pd.DataFrame, caption: str, collapsed: bool = False) -> None:
        """Store a table and show it."""
        self.store_table(name, table)
        self.show_table(name, table, caption, collapsed)
