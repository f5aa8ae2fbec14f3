"""Running the shipped workflow on a study directory."""

import logging
from collections.abc import Sequence
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

from rsa_models.exceptions import InputError
from rsa_models.pipeline.index import read_answer
from rsa_models.pipeline.layout import CONFIG_FILE, INDEX_PAGE, PAGE_TITLES, REPORT_PAGE, RESULTS_DIRECTORY
from rsa_models.pipeline.locking import lock_study_directory
from rsa_models.pipeline.staleness import reconcile_results
from rsa_models.studies import load_studies

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
_WHEEL_WORKFLOW_ROOT = _PACKAGE_DIRECTORY / "shipped"
WORKFLOW_ROOT = _WHEEL_WORKFLOW_ROOT if _WHEEL_WORKFLOW_ROOT.is_dir() else _PACKAGE_DIRECTORY.parent

# Options with which Snakemake prints or writes something about the workflow, and runs no job.
_INSPECTION_OPTIONS = (
    *("dryrun", "report", "summary", "detailed_summary", "dag", "rulegraph", "filegraph", "d3dag", "lint", "unlock"),
    *("list_rules", "list_target_rules", "list_changes", "list_untracked", "delete_all_output", "cleanup_metadata"),
)


def run_workflow(study_directory: Path, options: Sequence[str]) -> int:
    """Run Snakemake with `options`, print the answer of each requested page, and return the exit status."""
    from snakemake import cli
    from snakemake.logging import logger

    profile = "slurm" if "--slurm" in options else "default"
    arguments = [
        *(option for option in options if option != "--slurm"),
        *("--snakefile", str(WORKFLOW_ROOT / "Snakefile")),
        *("--directory", str(study_directory)),
        *("--configfile", str(study_directory / CONFIG_FILE)),
        *("--workflow-profile", str(WORKFLOW_ROOT / "profiles" / profile)),
        "--nolock",
    ]
    parsed = cli.get_argument_parser().parse_args(arguments)
    runs_jobs = not any(getattr(parsed, name) for name in _INSPECTION_OPTIONS)
    if runs_jobs and not (parsed.verbose or parsed.printshellcmds or parsed.quiet is not None):
        logger.addFilter(_is_worth_showing)

    with lock_study_directory(study_directory):
        try:  # Snakemake parses the config before the Snakefile can, and would fail on invalid YAML with a traceback.
            studies = load_studies(study_directory / CONFIG_FILE)
        except InputError:
            if not parsed.dryrun:
                reconcile_results(study_directory, {})
            raise
        succeeded = _run_snakemake(arguments)
    if runs_jobs and succeeded:
        _print_answers(study_directory / RESULTS_DIRECTORY, list(studies), parsed.targets or ["all"])
    return 0 if succeeded else 1


def _run_snakemake(arguments: list[str]) -> bool:
    """Do as `snakemake.cli.main`, without its line about the profile."""
    from snakemake import cli
    from snakemake.exceptions import print_exception

    try:
        with redirect_stderr(StringIO()):
            parser, parsed = cli.parse_args(arguments)
        return cli.args_to_api(parsed, parser)
    except SystemExit as exit_request:
        return not exit_request.code
    except Exception as error:
        print_exception(error)
        return False


def _is_worth_showing(record: logging.LogRecord) -> bool:
    """Keep Snakemake's warnings and errors, except its account of a failed job, which has printed its own message."""
    message = record.getMessage()
    if getattr(record, "event", None) == "job_error" or "CalledProcessError" in message:
        return False
    return record.levelno >= logging.WARNING or message.startswith("Nothing to be done")


def _print_answers(results_root: Path, study_names: Sequence[str], targets: Sequence[str]) -> None:
    pages = [page for page in PAGE_TITLES if page in targets or (page == REPORT_PAGE and "all" in targets)]
    for name in study_names:
        for page in pages:
            path = results_root / name / f"{page}.html"
            if not path.exists():
                continue
            blocks, is_simulated = read_answer(results_root / name, page)
            print(f"\n{name} (simulated data)" if is_simulated else f"\n{name}")
            for block in blocks:
                for line in [block["text"]] if "text" in block else block.get("lines", []):
                    print(f"  {line}")
            print(f"  {path}")
    if REPORT_PAGE in pages:
        print(f"\nOpen {results_root / INDEX_PAGE}")
