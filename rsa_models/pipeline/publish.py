"""A study's pages, and the files that say what made them."""

import json
import os
import platform
from pathlib import Path

import yaml

from rsa_models.config.paths import map_input_paths
from rsa_models.content import ReportPart
from rsa_models.pipeline.digests import MISSING, get_library_version, hash_file, list_required_libraries
from rsa_models.pipeline.job import Job
from rsa_models.pipeline.layout import PAGE_TITLES
from rsa_models.pipeline.settings import list_input_files
from rsa_models.report.pages import list_part_files, write_page
from rsa_models.report.parts import write_part
from rsa_models.report.pseudonyms import read_pseudonyms


def store_part(job: Job, part: ReportPart) -> list[str]:
    """Write a stage's result to the rule's `part`, and to its `page` if it has one.

    Returns
    -------
    list of str
        The tables and figures that the rule `publish` copies from the part, relative to the study's results.
    """
    part_directory = Path(job.output.part)
    pseudonyms = None
    if job.family.has_participants:
        key_path = job.input.get("pseudonyms") or job.output.get("pseudonyms")
        pseudonyms = read_pseudonyms(Path(key_path)) if key_path else {}
    write_part(part, part_directory, pseudonyms, job.threads)
    if page := job.output.get("page"):
        title = f"{job.wildcards.study}: {PAGE_TITLES[Path(page).stem]}"
        write_page(Path(page), title, [part_directory])
    return list_part_files(part_directory)


def write_report(job: Job) -> None:
    """Join a study's parts into its report."""
    write_page(Path(job.output.page), job.wildcards.study, [Path(part) for part in job.input.parts])


def write_provenance(job: Job) -> None:
    """Write the settings with their defaults, the digests of the input files and the libraries' versions."""
    config_path = Path(job.output.config)
    study = map_input_paths(job.study, lambda path: format_shared_path(Path(path), config_path.parent))
    config = {"studies": {job.wildcards.study: study.model_dump(mode="json", exclude_none=True)}}
    config_path.write_text(yaml.safe_dump(config, sort_keys=False, allow_unicode=True), encoding="utf-8")

    # The job fails if any of these files differs from what the earlier jobs read.
    digests = {path: hash_file(path) for path in list_input_files(job.study)}
    for name, digest in job.dependencies.user_files.items():
        digests[job.dependencies.locate_file(name, Path()).resolve()] = digest
    versions = {name: get_library_version(name) for name in sorted(["rsa-models", *list_required_libraries()])}
    job.dependencies.libraries |= versions
    provenance = {
        "seed": job.study.seed,
        "sha256": {format_shared_path(path, Path()): digest for path, digest in digests.items() if digest != MISSING},
        "versions": {"python": platform.python_version(), **dict(sorted(job.dependencies.libraries.items()))},
    }
    Path(job.output.provenance).write_text(json.dumps(provenance, indent=2), encoding="utf-8")


def format_shared_path(path: Path, start: Path) -> str:
    """Return `path` relative to `start`, or only its name if the relative path could name a home directory.

    That is the case if the two have no more in common than a top-level directory, such as `/home`.
    """
    start = start.resolve()
    has_common_directory = path.anchor == start.anchor and len(Path(os.path.commonpath([path, start])).parts) > 2
    if has_common_directory or path.is_relative_to(Path.cwd()):
        return path.relative_to(start, walk_up=True).as_posix()
    return f".../{path.name}"
