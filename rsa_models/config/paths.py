"""The input files that a study's settings name."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from pydantic import BaseModel

from rsa_models.config.schema import InputPath, Section, Study


def is_input_path(settings: BaseModel, key: str) -> bool:
    """Return whether `key` is set to the path or glob of an input file, or to a dict of those."""
    value = getattr(settings, key)
    if isinstance(settings, Study) and key == "model":
        return value.endswith(Study.MODEL_FILE_SUFFIX)
    return bool(value) and InputPath in type(settings).model_fields[key].metadata


def map_input_paths[T: Section](settings: T, transform: Callable[[str], str]) -> T:
    """Return a copy of `settings` with `transform` applied to each path, in nested sections too."""
    updates: dict[str, object] = {}
    for key in type(settings).model_fields:
        value = getattr(settings, key)
        if isinstance(value, Section) and key in settings.model_fields_set:
            updates[key] = map_input_paths(value, transform)
        elif is_input_path(settings, key):
            is_named = isinstance(value, dict)
            updates[key] = {name: transform(path) for name, path in value.items()} if is_named else transform(value)
    return settings.model_copy(update=updates)


def resolve_path(path: str, base_directory: Path) -> str:
    return str((base_directory / Path(path).expanduser()).resolve())


def resolve_table[Frame](table: str | PathLike | Frame) -> str | Frame:
    """Return a path of the Python interface as an absolute one, and a data frame as it is."""
    return resolve_path(str(table), Path()) if isinstance(table, str | PathLike) else table


def find_files(pattern: str) -> list[Path]:
    """Return the file named `pattern`, or else the files that it matches as a glob, in any letter case."""
    path = Path(pattern)
    if path.is_file():
        return [path]
    # The longest existing directory is taken literally, even if its name has glob characters.
    base_directory = next(parent for parent in path.parents if parent.is_dir())
    matches = base_directory.glob(str(path.relative_to(base_directory)), case_sensitive=False)
    return sorted(match for match in matches if match.is_file() and not match.name.startswith((".", "~$")))
