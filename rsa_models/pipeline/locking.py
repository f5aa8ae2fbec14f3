"""The lock that keeps two commands from changing one study directory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from rsa_models.exceptions import InputError
from rsa_models.pipeline.layout import CONFIG_FILE


@contextmanager
def lock_study_directory(study_directory: Path) -> Iterator[None]:
    """Hold a lock that ends with the process. Snakemake's own lock outlives a killed run."""
    config_path = study_directory / CONFIG_FILE
    if not config_path.is_file():
        raise InputError(f"{config_path}: No such file. `rsa-models init FOLDER` writes a config.")
    lock = FileLock(study_directory / ".snakemake/rsa-models.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{study_directory}: another rsa-models is running in this directory.") from None
    try:
        yield
    finally:
        lock.release()
