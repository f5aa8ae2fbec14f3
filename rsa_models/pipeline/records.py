"""The record that each job keeps of its outputs and of everything that they depend on."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from rsa_models.pipeline.digests import get_library_version, hash_file
from rsa_models.pipeline.layout import PART_DIRECTORY

PACKAGE_DIRECTORY = Path(__file__).parents[1]
RECORD_DIRECTORY = "work/records"


@dataclass
class Dependencies:
    """Digests and versions, as they were when a job read them."""

    settings: dict[str, str] = field(default_factory=dict)  # By dotted key.
    user_files: dict[str, str] = field(default_factory=dict)  # By path relative to the directory that holds `results/`.
    external_paths: dict[str, str] = field(default_factory=dict)  # The absolute path of each user file outside it.
    package_files: dict[str, str] = field(default_factory=dict)  # By path within the package.
    libraries: dict[str, str] = field(default_factory=dict)  # By distribution name.

    def merge(self, other: "Dependencies") -> None:
        """Add the entries of `other` that are not present yet."""
        for kind, entries in vars(other).items():
            setattr(self, kind, entries | getattr(self, kind))

    def add_user_file(self, path: Path, digest: str, root: Path) -> None:
        name = os.path.relpath(path, root)
        self.user_files[name] = digest
        if not path.is_relative_to(root):
            self.external_paths[name] = str(path)

    def locate_file(self, name: str, root: Path) -> Path:
        """Return the path of a user file. One outside `root` may have moved with the study, or stayed behind."""
        path = root / name
        return path if path.exists() else Path(self.external_paths.get(name, path))

    def find_changes(self, setting_digests: Mapping[str, str], root: Path) -> list[str]:
        """Return the name of each dependency that differs now. `root` is the directory that holds `results/`."""
        return [
            *(key for key, digest in self.settings.items() if setting_digests.get(key) != digest),
            *(name for name, digest in self.user_files.items() if hash_file(self.locate_file(name, root)) != digest),
            *(name for name, digest in self.package_files.items() if hash_file(PACKAGE_DIRECTORY / name) != digest),
            *(name for name, version in self.libraries.items() if get_library_version(name) != version),
        ]


def build_job_name(function: str, wildcards: Mapping[str, str]) -> str:
    """Return a name that is unique within a study, from a stage function's dotted name and the job's wildcards."""
    return "-".join([function, *(wildcards[name] for name in sorted(wildcards) if name != "study")])


@dataclass
class Record:
    """One job's outputs and dependencies. It includes the dependencies of the jobs that made its inputs."""

    name: str
    outputs: list[str]  # Relative to the study's results directory.
    dependencies: Dependencies
    log: str | None = None
    variant: str | None = None
    # What only the job's report part depends on. A change to the rendering code then refits nothing.
    part_dependencies: Dependencies = field(default_factory=Dependencies)

    def get_path(self, results_directory: Path) -> Path:
        return results_directory / RECORD_DIRECTORY / f"{self.name}.json"

    def save(self, results_directory: Path) -> None:
        path = self.get_path(results_directory)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial_path = path.with_suffix(f".{os.getpid()}.partial")
        partial_path.write_text(json.dumps(asdict(self)), encoding="utf-8")
        partial_path.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        fields = json.loads(path.read_text(encoding="utf-8"))
        for name in ("dependencies", "part_dependencies"):
            fields[name] = Dependencies(**fields[name])
        return cls(**fields)


def load_records(results_directory: Path) -> list[Record]:
    """Return the records of one study. An unreadable one is skipped, so its outputs count as unrecorded."""
    records = []
    for path in sorted((results_directory / RECORD_DIRECTORY).glob("*.json")):
        try:
            records.append(Record.load(path))
        except (ValueError, TypeError, KeyError):
            continue
    return records


def read_recorded_outputs(results_directory: Path, job_name: str) -> list[str]:
    """Return the outputs of a job's last successful run, if its record exists."""
    return next((record.outputs for record in load_records(results_directory) if record.name == job_name), [])


def collect_dependencies(results_directory: Path, outputs: Iterable[str]) -> list[Dependencies]:
    """Return the dependencies of each job that made one of `outputs`."""
    requested = set(outputs)
    dependencies = []
    for record in load_records(results_directory):
        if used_outputs := requested & set(record.outputs):
            dependencies.append(record.dependencies)
        if any(output.startswith(PART_DIRECTORY) for output in used_outputs):
            dependencies.append(record.part_dependencies)
    return dependencies
