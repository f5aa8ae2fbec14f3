"""One Snakemake job: what its stage function receives, and what becomes of its result or its error."""

from __future__ import annotations

import gc
import pkgutil
import sys
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

from rsa_models import registry
from rsa_models.config.schema import Scope, Study
from rsa_models.exceptions import InputError
from rsa_models.pipeline.layout import RESULTS_DIRECTORY
from rsa_models.pipeline.records import (
    Dependencies,
    Record,
    build_job_name,
    collect_dependencies,
    read_recorded_outputs,
)
from rsa_models.pipeline.settings import hash_settings, list_keys, restrict_settings
from rsa_models.pipeline.tracking import DependencyTracker
from rsa_models.progress import Progress
from rsa_models.studies import build_study

if TYPE_CHECKING:
    from snakemake.iocontainers import InputFiles, OutputFiles, Wildcards

    from rsa_models.model.family import ModelFamily

REPORTED_ERROR_CODE = 70  # The exit status of a job that needs no further message.


@dataclass(frozen=True)
class Job:
    """The argument of a stage function, which returns a `ReportPart` if its rule has an output named `part`."""

    study: Study  # The keys of the rule's scopes and of the jobs before it. Every other key has its default.
    input: InputFiles
    output: OutputFiles
    wildcards: Wildcards
    threads: int
    progress: Progress
    dependencies: Dependencies  # Those known before the stage runs.

    @property
    def family(self) -> ModelFamily:
        return registry.get_family(self.study.model)


@dataclass(frozen=True)
class JobRequest:
    """What Snakemake knows of a job."""

    stage: dict  # The function's name, and the scopes of the keys that it reads.
    snapshot: dict  # The study's settings and their digests.
    input: InputFiles
    output: OutputFiles
    wildcards: Wildcards
    threads: int
    log: Path


class _ForwardedProgress(Progress):
    """Sends each call to the process that shows it, and writes each message to the job's log."""

    def __init__(self, request: JobRequest, sender: Connection) -> None:
        self._request, self._sender = request, sender
        self._last_update = "", 0

    def log_message(self, message: str) -> None:
        with self._request.log.open("a", encoding="utf-8") as stream:
            stream.write(f"{' '.join(self._request.wildcards)}: {message}\n")
        self._sender.send(("log_message", [message]))

    def update_step(self, step: str, finished_share: float) -> None:
        if (update := (step, int(100 * finished_share))) != self._last_update:
            self._last_update = update
            self._sender.send(("update_step", [step, finished_share]))


def list_user_sources(settings: Mapping[str, object]) -> list[Path]:
    """Return the user's Python files, from a study's settings as a mapping."""
    values = (str(settings.get(key)) for key in ("model", "own_variants") if settings.get(key))
    return [Path(value) for value in values if Path(value).is_absolute()]


def run_job(request: JobRequest, sender: Connection) -> None:
    """Run the stage function that a rule declares, and record what its outputs depend on."""
    gc.freeze()  # Collecting the libraries' objects would copy the memory that is shared with the parent process.
    request.log.write_text("")
    progress = _ForwardedProgress(request, sender)
    try:
        _run_stage(request, progress)
    except InputError as error:
        progress.log_message(f"ERROR\n{error}")
        sys.exit(REPORTED_ERROR_CODE)
    except KeyboardInterrupt:
        sys.exit(REPORTED_ERROR_CODE)
    except Exception:
        progress.log_message(f"ERROR, unexpected\n{traceback.format_exc()}")
        sys.exit(REPORTED_ERROR_CODE)


def _run_stage(request: JobRequest, progress: Progress) -> None:
    stage, snapshot, study_name = request.stage, request.snapshot, request.wildcards.study
    results_directory = Path(RESULTS_DIRECTORY, study_name)
    inputs = _list_relative_paths(request.input, results_directory)
    upstream = collect_dependencies(results_directory, inputs)

    scopes = [Scope(scope) for scope in stage["scopes"]]
    upstream_keys = {key for dependencies in upstream for key in dependencies.settings}
    tracker = DependencyTracker(Path.cwd(), list_user_sources(snapshot["settings"]))
    full_study = build_study(snapshot["settings"])
    keys = upstream_keys | set(list_keys(full_study, scopes))

    dependencies = Dependencies()
    for inherited in upstream:
        dependencies.merge(inherited)
    dependencies.merge(Dependencies(settings={key: snapshot["digests"][key] for key in keys}))
    _require_unchanged_inputs(dependencies, full_study)

    job = Job(
        restrict_settings(full_study, keys),
        request.input,
        request.output,
        request.wildcards,
        request.threads,
        progress,
        dependencies,
    )
    wildcards = dict(request.wildcards.items())
    record = Record(
        name=build_job_name(stage["function"], wildcards),
        outputs=_list_relative_paths(request.output, results_directory),
        dependencies=dependencies,
        log=request.log.relative_to(results_directory).as_posix(),
        variant=wildcards.get("variant"),
    )
    earlier_outputs = read_recorded_outputs(results_directory, record.name)
    if not earlier_outputs:
        replace(record, outputs=[]).save(results_directory)  # If the stage fails, its log still goes stale with it.

    part = pkgutil.resolve_name(f"rsa_models.{stage['function']}")(job)
    family_module = type(job.family).__module__
    dependencies.merge(tracker.get_dependencies(family_module))
    if part is not None:
        from rsa_models.pipeline.publish import store_part

        record.outputs += store_part(job, part)
        record.part_dependencies = tracker.get_dependencies(family_module)

    # A file that the stage read may have been edited between hashing and reading.
    own_digests = {key: dependencies.settings[key] for key in list_keys(full_study, scopes)}
    _require_unchanged_inputs(Dependencies(settings=own_digests), full_study)
    for output in set(earlier_outputs) - set(record.outputs):
        (results_directory / output).unlink(missing_ok=True)
    record.save(results_directory)


def _list_relative_paths(paths: list[str], results_directory: Path) -> list[str]:
    own_paths = [Path(path) for path in paths if Path(path).is_relative_to(results_directory)]
    return [path.relative_to(results_directory).as_posix() for path in own_paths]


def _require_unchanged_inputs(dependencies: Dependencies, study: Study) -> None:
    digests = hash_settings(study, dependencies.settings)
    inputs = replace(dependencies, package_files={}, libraries={})
    if changes := inputs.find_changes(digests, Path.cwd()):
        raise InputError(f"Input changed during the run: {', '.join(changes)}. Run again.")
