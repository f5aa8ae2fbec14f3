"""Words, and the states in which each is true."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rsa_models.exceptions import InputError, suggest_name

type Scales = Sequence[Mapping[str, str]]

MAX_OBJECTS = 200
QUANTIFIERS = {"none": "0", "some": ">= 1", "all": "100%"}
NUMERALS = [
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
]
_COMPARISONS = {">=": np.greater_equal, "<=": np.less_equal, ">": np.greater, "<": np.less, "=": np.equal}
_CLAUSE_PATTERN = re.compile(r"\s*(?P<operator>>=|<=|>|<|=)?\s*(?P<bound>\d+(?:\.\d+)?)\s*(?P<percent>%?)\s*")
_COUNT_MEANING_PATTERN = re.compile(r"[>= ]*[1-9]\d*")  # ">= 2" or "2", but neither "0" nor "100%".
_INTEGER_PATTERN = re.compile(r"(\d+)(?:[.,]0+)?")  # A spreadsheet may write 2 as "2.0" or "2,0".


def _normalize_word(word: str | int) -> str:
    text = unicodedata.normalize("NFKC", str(word)).casefold()
    return " ".join(text.strip(' .!"“”').split())


def format_numeral(number: int) -> str:
    """Return `number` as a word up to twenty, and as digits beyond."""
    return NUMERALS[number - 1] if 1 <= number <= len(NUMERALS) else str(number)


def parse_numeral(word: str) -> int | None:
    """Return the number that a lower-case word or a string of digits names, or None."""
    if word in NUMERALS:
        return NUMERALS.index(word) + 1
    match = _INTEGER_PATTERN.fullmatch(word)
    return int(match[1]) if match else None


def evaluate_meaning(meaning: str, n_objects: int) -> np.ndarray:
    """Evaluate a meaning such as `>= 2`, `> 50%` or `>= 1 and < 100%`.

    Returns
    -------
    numpy.ndarray
        Whether the meaning is true in each state from 0 to `n_objects`.
    """
    states = np.arange(n_objects + 1)
    is_true = np.ones(n_objects + 1, bool)
    for clause in meaning.split(" and "):
        match = _CLAUSE_PATTERN.fullmatch(clause)
        if not match:
            raise InputError(f"lexicon: expected a meaning such as '>= 2', '> 50%' or '3', got '{meaning}'.")
        compare = _COMPARISONS[match["operator"] or "="]
        bound = float(match["bound"])
        is_true &= compare(100 * states, bound * n_objects) if match["percent"] else compare(states, bound)
    return is_true


@dataclass(frozen=True)
class Lexicon:
    """The words of every scale, with their truth conditions."""

    words: tuple[str, ...]
    scale: np.ndarray  # Each word's scale index. A word competes only with the words on its own scale.
    truth: np.ndarray  # Word × state.
    number: np.ndarray  # The number that each numeral names, and -1 for other words.

    @classmethod
    def build(cls, n_objects: int, scales: Scales | None = None) -> Self:
        """Build a lexicon for the states from 0 to `n_objects`.

        Parameters
        ----------
        n_objects
            The number of objects, N.
        scales
            For each scale, its words' meanings. The default is that of Goodman & Stuhlmüller (2013):
            quantifiers, and numerals with lower-bound meanings.
        """
        if not scales:
            scales = [QUANTIFIERS, {format_numeral(number): f">= {number}" for number in range(1, n_objects + 1)}]
        words = tuple(_normalize_word(word) for scale in scales for word in scale)
        meanings = [str(meaning) for scale in scales for meaning in scale.values()]
        truth = np.array([evaluate_meaning(meaning, n_objects) for meaning in meanings])
        word_counts = Counter(words)
        for word, is_true in zip(words, truth, strict=True):
            if word_counts[word] > 1:
                raise InputError(f"lexicon: '{word}' is listed twice. A word must belong to exactly one scale.")
            if not is_true.any():
                raise InputError(f"lexicon: '{word}' is true of no number from 0 to {n_objects}.")

        scale_index = np.repeat(np.arange(len(scales)), [len(scale) for scale in scales])
        is_numeral = np.array([_is_numeral_scale(scale) for scale in scales])[scale_index]
        lowest_true_state = truth.argmax(axis=1)
        return cls(words, scale_index, truth, np.where(is_numeral, lowest_true_state, -1))

    @property
    def n_objects(self) -> int:
        return self.truth.shape[1] - 1

    def get_word_index(self, word: str | int) -> int:
        """Return the index of `word` in `words`, in any spelling: "Some", "TWO" or 2."""
        normalized_word = _normalize_word(word)
        if normalized_word in self.words:
            return self.words.index(normalized_word)
        number = parse_numeral(normalized_word)
        if number is not None and number in self.number:
            return int(np.flatnonzero(self.number == number)[0])
        suggestion = suggest_name(normalized_word, self.words)
        raise InputError(f"'{word}' is not in the lexicon for {self.n_objects} objects. {suggestion}")


def _is_numeral_scale(scale: Mapping[str, str]) -> bool:
    return all(_COUNT_MEANING_PATTERN.fullmatch(str(meaning)) for meaning in scale.values())
