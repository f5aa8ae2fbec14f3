"""Lists and estimates as English text."""

from collections.abc import Iterable

MAX_LISTED_NAMES = 12


def join_names(names: Iterable[object], max_count: int = MAX_LISTED_NAMES) -> str:
    """Return "a, b and c", with the names past `max_count` replaced by their number."""
    words = list(map(str, names))
    if len(words) > max_count:
        words = [*words[:max_count], f"{len(words) - max_count} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def format_count(count: int, noun: str) -> str:
    """Return the count with its noun, whose plural ends in "s"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def quote_names(names: Iterable[object]) -> str:
    return join_names(f"'{name}'" for name in names)


def format_difference(difference: float, standard_error: float) -> str:
    """Return a score difference and its standard error, with one decimal only where they are small."""
    decimal_count = 1 if abs(difference) < 20 else 0
    return f"{difference:.{decimal_count}f} ± {standard_error:.{decimal_count}f}"
