"""Which of a study's settings a stage receives, and the digest of each."""

import hashlib
import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from rsa_models.config.paths import find_files, is_input_path
from rsa_models.config.schema import Scope, Study
from rsa_models.pipeline.digests import hash_file


class Setting(NamedTuple):
    key: str  # A key of a nested section is dotted, as in `planning.rival`.
    value: object  # As JSON types.
    scope: Scope | None
    is_path: bool

    def list_files(self) -> list[Path]:
        """Return the existing files that a path setting names."""
        patterns = self.value.values() if isinstance(self.value, dict) else [self.value]
        return [path for pattern in patterns for path in find_files(str(pattern))]


def iter_settings(section: BaseModel, prefix: str = "", section_scope: Scope | None = None) -> Iterator[Setting]:
    """Yield every key of `section`. A nested key has its section's scope, unless it declares its own."""
    values = section.model_dump(mode="json")
    for name, field in type(section).model_fields.items():
        scope = next((item for item in field.metadata if isinstance(item, Scope)), section_scope)
        value = getattr(section, name)
        if isinstance(value, BaseModel) and isinstance(field.default, BaseModel):
            yield from iter_settings(value, f"{prefix}{name}.", scope)
        else:
            # A required key has no default to stand in for it, so every stage receives it.
            yield Setting(
                prefix + name, values[name], None if field.is_required() else scope, is_input_path(section, name)
            )


def list_keys(study: Study, scopes: Collection[Scope]) -> list[str]:
    """Return the keys that have one of `scopes`, or no scope."""
    return [setting.key for setting in iter_settings(study) if setting.scope is None or setting.scope in scopes]


def restrict_settings[T: BaseModel](section: T, keys: Collection[str], prefix: str = "") -> T:
    """Return a copy of `section` in which every key outside `keys` has its default."""
    updates = {}
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, BaseModel) and isinstance(field.default, BaseModel):
            updates[name] = restrict_settings(value, keys, f"{prefix}{name}.")
        elif prefix + name not in keys:
            updates[name] = field.get_default(call_default_factory=True)
    return section.model_copy(update=updates)


def list_input_files(study: Study) -> list[Path]:
    """Return the existing files that the settings name."""
    return [path for setting in iter_settings(study) if setting.is_path for path in setting.list_files()]


def hash_settings(study: Study, keys: Collection[str] | None = None) -> dict[str, str]:
    """Return a digest for each of `keys`, or for every key.

    A path counts by the names and contents of its files, and not by their directory, so a study can be moved.
    """
    digests = {}
    for setting in iter_settings(study):
        if keys is not None and setting.key not in keys:
            continue
        value = setting.value
        if setting.is_path:
            value = [(path.name, hash_file(path)) for path in setting.list_files()]
            value += list(setting.value) if isinstance(setting.value, dict) else []
        digests[setting.key] = hashlib.sha256(json.dumps(value).encode()).hexdigest()
    return digests
