"""Reporting an exception from a user's function by its own file and line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rsa_models.exceptions import InputError


@contextmanager
def convert_user_errors(function: object, subject: str, advice: str = "") -> Iterator[None]:
    """Raise an exception from `function` again as an `InputError` that quotes the failing line of its file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        code = getattr(getattr(function, "func", function), "__code__", None)
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if code and frame.filename == code.co_filename
        ]
        location = (
            f" in {Path(frames[-1].filename).name}, line {frames[-1].lineno}: `{frames[-1].line}`" if frames else ""
        )
        raise InputError(f"{subject} fails{location}\n{type(error).__name__}: {error}{advice}") from error
