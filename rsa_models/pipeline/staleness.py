"""Moving results that are out of date to `results/STUDY/stale/`, and back when they are current again."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from rsa_models.config.schema import Study
from rsa_models.exceptions import InputError
from rsa_models.pipeline.index import write_index
from rsa_models.pipeline.layout import INDEX_PAGE, PAGE_TITLES, RESULTS_DIRECTORY, STALE_DIRECTORY
from rsa_models.pipeline.records import RECORD_DIRECTORY, Record, load_records
from rsa_models.pipeline.settings import hash_settings
from rsa_models.report.pages import set_stale_notice
from rsa_models.studies import load_studies

# Outputs that Snakemake would reuse without looking at their inputs, or that a reader would take for current.
_OUTPUTS_NEEDING_A_RECORD = (
    "fits/all-*.nc",
    "fits/filtered-*.nc",
    "work/**/*.parquet",
    "tables/trials.csv",
    "tables/exclusions.csv",
    "provenance.json",
    *(f"{page}.html" for page in PAGE_TITLES),
)


def load_and_reconcile(
    config_path: Path, root: Path, overrides: Mapping[str, object] | None = None
) -> dict[str, Study]:
    """Load a config, and make `root/results` agree with it. If the config is invalid, no result is current."""
    try:
        studies = load_studies(config_path, overrides)
    except InputError:
        if config_path.is_file():
            reconcile_results(root, {})
        raise
    reconcile_results(root, studies)
    return studies


def find_stale_jobs(root: Path, name: str, study: Study) -> dict[str, list[str]]:
    """Return the changed dependencies of each out-of-date job of one study. This changes no file."""
    digests = hash_settings(study)
    records = load_records(root / RESULTS_DIRECTORY / name)
    changes = {record.name: _find_changes(record, study, digests, root) for record in records}
    return {job_name: names for job_name, names in changes.items() if names}


def reconcile_results(root: Path, studies: Mapping[str, Study]) -> list[str]:
    """Leave in place exactly the results that are current for `studies`, and bring the index up to date.

    Returns
    -------
    list of str
        The studies of which some result became stale.
    """
    results_root = root / RESULTS_DIRECTORY
    if not results_root.is_dir():
        return []
    stale_studies = []
    for directory in sorted(results_root.iterdir()):
        study = studies.get(directory.name)
        is_ours = study or (directory / RECORD_DIRECTORY).is_dir()
        if is_ours and directory.is_dir() and _reconcile_study(directory, study, root):
            stale_studies.append(directory.name)
    if (results_root / INDEX_PAGE).exists():
        write_index(results_root, list(studies))
    return stale_studies


def _reconcile_study(directory: Path, study: Study | None, root: Path) -> bool:
    digests = hash_settings(study) if study else {}
    stale_directory = directory / STALE_DIRECTORY

    def is_current(record: Record) -> bool:
        return study is not None and not _find_changes(record, study, digests, root)

    records = load_records(directory)
    recorded_outputs = {output for record in records for output in record.outputs}
    for pattern in _OUTPUTS_NEEDING_A_RECORD:
        outputs = {path.relative_to(directory).as_posix() for path in directory.glob(pattern)}
        for output in outputs - recorded_outputs:
            _discard_jobs(load_records(stale_directory), [output], stale_directory)
            _move_output(output, directory, stale_directory, is_stale=True)

    stale_records = [record for record in records if not is_current(record)]
    earlier_records = load_records(stale_directory)
    for record in stale_records:
        if _has_outputs(record, directory):
            _discard_jobs(earlier_records, record.outputs, stale_directory)
            _move_job(record, directory, stale_directory, is_stale=True)
        else:  # The job failed, and must not displace the results of an earlier run.
            _delete_job(record, directory)

    for record in load_records(stale_directory):
        if is_current(record) and not _has_outputs(record, directory):
            _move_job(record, stale_directory, directory, is_stale=False)
    _remove_empty_directories(stale_directory)
    return bool(stale_records)


def _find_changes(record: Record, study: Study, digests: Mapping[str, str], root: Path) -> list[str]:
    changes = record.dependencies.find_changes(digests, root) + record.part_dependencies.find_changes(digests, root)
    is_removed_variant = record.variant and study.variants and record.variant not in study.variants
    return sorted({*changes, "variants"} if is_removed_variant else set(changes))


def _has_outputs(record: Record, directory: Path) -> bool:
    return any((directory / output).exists() for output in record.outputs)


def _list_job_files(record: Record) -> list[str]:
    return [*record.outputs, record.log] if record.log else record.outputs


def _move_job(record: Record, source: Path, destination: Path, is_stale: bool) -> None:
    # In this order, an interrupted move leaves no output without its record.
    record.save(destination)
    for output in _list_job_files(record):
        _move_output(output, source, destination, is_stale)
    record.get_path(source).unlink()


def _move_output(output: str, source: Path, destination: Path, is_stale: bool) -> None:
    if not (source / output).exists():
        return
    path = destination / output
    _delete_path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source / output, path)
    if path.suffix == ".html":
        status = path.stat()
        set_stale_notice(path, is_stale)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def _discard_jobs(records: list[Record], outputs: list[str], stale_directory: Path) -> None:
    """Delete the earlier stale jobs whose files `outputs` will replace, and remove them from `records`."""
    for record in list(records):
        if set(record.outputs) & set(outputs):
            records.remove(record)
            _delete_job(record, stale_directory)


def _delete_job(record: Record, directory: Path) -> None:
    for output in _list_job_files(record):
        _delete_path(directory / output)
    record.get_path(directory).unlink()


def _delete_path(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _remove_empty_directories(top: Path) -> None:
    for directory, _, _ in top.walk(top_down=False):
        if not any(directory.iterdir()):
            directory.rmdir()
