"""Running each Snakemake job in a process of its own, forked from one that has the libraries imported."""

import multiprocessing
import os
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection, wait
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from rsa_models.pipeline.job import REPORTED_ERROR_CODE, JobRequest, run_job
from rsa_models.progress import DISPLAY

# Importing these takes longer than most jobs. The package's own modules stay out: each job records those that it uses.
PRELOADED_LIBRARIES = [
    *("arviz_plots", "arviz_stats", "h5netcdf", "h5py", "matplotlib.backends.backend_pdf", "matplotlib.pyplot"),
    *("nutpie", "pyarrow.parquet", "pydantic.main", "pymc", "pytensor.xtensor", "snakemake.iocontainers"),
]
# These need few of those libraries, and would record all of them as dependencies.
SPAWNED_STAGES = ("pipeline.prepare.clean_trials", "pipeline.prepare.filter_trials")

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The matrices are small, and chains take the threads.
multiprocessing.set_forkserver_preload(PRELOADED_LIBRARIES)


def dispatch_job(
    input_files: Any, output_files: Any, stage: dict, wildcards: Any, threads: int, log: Any, snapshots: dict
) -> None:
    """Run a rule's stage function, and show its messages and its progress. The arguments are the rule's variables."""
    # Snakemake's own path objects cannot be pickled.
    paths = input_files._plainstrings(), output_files._plainstrings()
    request = JobRequest(stage, snapshots[wildcards.study], *paths, wildcards, threads, Path(log[0]))
    forkserver.ensure_running()  # It imports the libraries while the trials are cleaned.
    context: Any = multiprocessing.get_context("spawn" if stage["function"] in SPAWNED_STAGES else "forkserver")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=run_job, args=(request, sender))
    with sender:
        process.start()
    label = " ".join(wildcards)
    _show_events(label, receiver, process.sentinel)
    process.join()
    if process.exitcode not in (0, REPORTED_ERROR_CODE):
        cause = (
            f"was terminated by signal {-process.exitcode}"
            if process.exitcode < 0
            else f"exited with {process.exitcode}"
        )
        DISPLAY.print_message(label, f"ERROR\nThe job's process {cause}.")
    if process.exitcode:
        raise CalledProcessError(process.exitcode, stage["function"])


def _show_events(label: str, receiver: Connection, process_sentinel: int) -> None:
    """Return when the job's process has exited. Its own children may keep the pipe open after that."""
    with receiver, DISPLAY.track_task(label) as progress, suppress(EOFError):
        while receiver in wait([receiver, process_sentinel]):
            method_name, arguments = receiver.recv()
            getattr(progress, method_name)(*arguments)
