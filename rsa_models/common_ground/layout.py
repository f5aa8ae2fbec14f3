"""A study's items as the listener takes them: the grid, the displays' names, and each item's displays."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rsa_models.common_ground.displays import Display

CORNERS = {"top_left": (0, 0), "top_right": (0, 1), "bottom_left": (1, 0), "bottom_right": (1, 1)}
_CELL_COLUMN_PATTERN = re.compile(r"r(?P<row>\d+)c(?P<column>\d+)")


def find_cell_columns(columns: Iterable[str]) -> dict[str, tuple[int, int]]:
    """Return each cell's zero-based (row, column) in reading order: for `r1c1`, `r1c2` …, or else `CORNERS`."""
    coordinates = {}
    for name in columns:
        if match := _CELL_COLUMN_PATTERN.fullmatch(name):
            coordinates[name] = (int(match["row"]) - 1, int(match["column"]) - 1)
    return {name: coordinates[name] for name in sorted(coordinates, key=coordinates.__getitem__)} or CORNERS


def compute_cell_positions(coordinates: Iterable[tuple[int, int]]) -> np.ndarray:
    """Convert each cell's (row, column) to (x, y) × cell, from 0 to 1. A single row or column lies at 0.5."""
    column_and_row = np.array(list(coordinates)).T[::-1]
    last_index = column_and_row.max(axis=1, keepdims=True)
    return np.where(last_index > 0, column_and_row / np.maximum(last_index, 1), 0.5)


@dataclass(frozen=True)
class Layout:
    """The grid that a study's displays share, and each item's displays."""

    cells: list[str]  # The cells' column names, in reading order.
    position: np.ndarray  # (x, y) × cell, from 0 to 1, with y increasing downwards.
    displays: list[str]  # The displays' names.
    items: dict[str, list[Display]]

    @classmethod
    def from_items(cls, items: pd.DataFrame) -> Self:
        """Build the layout of a validated items table, which has a row for each display of each item."""
        coordinates = find_cell_columns(items.columns)
        display_names = list(items["display"].unique())
        rows = items[["item", "display", "utterance", *coordinates]].to_numpy()
        displays = {(item, name): Display.parse(utterance, cells) for item, name, utterance, *cells in rows}
        displays_by_item = {item: [displays[item, name] for name in display_names] for item in items["item"].unique()}
        return cls(list(coordinates), compute_cell_positions(coordinates.values()), display_names, displays_by_item)

    @property
    def questions(self) -> list[str]:
        """The responses of a trial: the blind spot, then each display's referent."""
        return ["blind_spot", *self.displays]

    @property
    def axes(self) -> list[str]:
        """The column names of the pad responses."""
        return [f"{question}_{axis}" for question in self.questions for axis in "xy"]

    @property
    def pad_readout(self) -> np.ndarray:
        """The matrix from the probability of each question's cells to its expected x and y."""
        return np.kron(np.eye(len(self.questions)), self.position)
