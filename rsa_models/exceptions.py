"""The exceptions that the package raises on purpose."""

import difflib
from collections.abc import Iterable

MAX_LISTED_CHOICES = 30


class InputError(ValueError):
    """Invalid user input. The message names the location, the value and the fix."""


class UnsupportedAnalysisError(Exception):
    """An analysis that the design of a study does not support. The message is the reason."""


def suggest_name(name: str, choices: Iterable[str]) -> str:
    """Return a sentence that names the choice closest to `name`, or lists the choices if none is close."""
    choices_by_casefold = {choice.casefold(): choice for choice in choices}
    close_matches = difflib.get_close_matches(name.casefold(), choices_by_casefold, n=1)
    if close_matches:
        return f"Did you mean '{choices_by_casefold[close_matches[0]]}'?"
    distinct_choices = list(choices_by_casefold.values())
    truncation_mark = " ..." if len(distinct_choices) > MAX_LISTED_CHOICES else ""
    return f"The choices are: {', '.join(distinct_choices[:MAX_LISTED_CHOICES])}{truncation_mark}."
