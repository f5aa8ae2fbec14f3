"""The current digest of a file, and the current version of a library."""

import hashlib
import re
from functools import cache
from importlib import metadata
from pathlib import Path

MISSING = "missing"


def hash_file(path: Path) -> str:
    """Return the SHA-256 of a file, or `MISSING` if it cannot be read."""
    try:
        status = path.stat()
        return _hash_file_version(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return MISSING


@cache
def _hash_file_version(path: Path, *version: int) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def get_library_version(distribution: str) -> str:
    """Return the version of an installed distribution, or `MISSING`."""
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return MISSING


def list_required_libraries() -> list[str]:
    """Return the distributions that rsa-models requires, without those of its extras."""
    requirements = [line for line in metadata.requires("rsa-models") or [] if "extra ==" not in line]
    return [re.split(r"[^\w.-]", requirement)[0] for requirement in requirements]
