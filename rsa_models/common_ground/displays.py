"""A display of objects, with the speaker's instruction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from rsa_models.exceptions import InputError

MAX_FEATURES = 3
MAX_DISPLAYS = 8
MAX_CELLS = 64
_ARTICLES = {"the", "a", "an"}


@dataclass(frozen=True)
class Display:
    """An instruction's words, and the cells that it was said of."""

    words: frozenset[str]
    cells: tuple[tuple[str, ...], ...]  # Each cell's adjectives, one for each feature in a fixed order, then its noun.

    @classmethod
    def parse(cls, utterance: str, cells: Sequence[str]) -> Self:
        """Parse an instruction such as "the red star", and cells such as "red star".

        Raises
        ------
        InputError
            If the cells differ in form, or `utterance` is true of none of them.
        """
        cell_words = tuple(tuple(cell.casefold().split()) for cell in cells)
        word_counts = {len(words) for words in cell_words}
        if len(cell_words) < 2 or len(word_counts) > 1 or min(word_counts) < 2:
            raise InputError(
                "Expected two or more cells, each with the same number of adjectives (at least one) and then a noun, "
                f"such as 'red star', got {list(cells)}."
            )
        words = utterance.casefold().strip(" .!\"'").split()
        if words and words[0] in _ARTICLES:
            words = words[1:]
        display = cls(frozenset(words), cell_words)
        if not display.candidates:
            raise InputError(f"'{utterance}' describes none of the cells {list(cells)}.")
        return display

    @property
    def feature_count(self) -> int:
        return len(self.cells[0]) - 1

    @cached_property
    def candidates(self) -> list[int]:
        """The indices of the cells that the instruction is true of."""
        return [index for index, cell in enumerate(self.cells) if cell[-1] in self.words and self.words <= set(cell)]

    def get_mentioned_features(self, target: int) -> tuple[bool, ...]:
        """Return whether the instruction has each adjective of the cell at index `target`."""
        return tuple(adjective in self.words for adjective in self.cells[target][:-1])


type Item = Sequence[Display]


def validate_item(item: Item) -> None:
    """Raise an `InputError` unless the displays match in shape, are within the limits, and allow a blind spot."""
    shapes = sorted({(len(display.cells), display.feature_count) for display in item})
    if len(shapes) != 1:
        raise InputError(
            "Expected one or more displays with the same number of cells and of adjectives, "
            f"got (cells, adjectives) = {shapes}."
        )
    cell_count, feature_count = shapes[0]
    for name, count, limit in (
        ("displays", len(item), MAX_DISPLAYS),
        ("cells a display", cell_count, MAX_CELLS),
        ("adjectives a cell", feature_count, MAX_FEATURES),
    ):
        if count > limit:
            raise InputError(f"The limit is {limit} {name}, got {count}.")
    certain_targets = {display.candidates[0] for display in item if len(display.candidates) == 1}
    if len(certain_targets) == cell_count:
        raise InputError(
            f"The speaker names an object in every cell of the {cell_count}, so none can be her blind spot."
        )
