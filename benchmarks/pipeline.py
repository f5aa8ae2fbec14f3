"""The whole pipeline against a plain script, and the commands' response times."""

import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pandas as pd
import yaml

from benchmarks import cases
from benchmarks.fits import create_empty_caches
from rsa_models import load_fit
from rsa_models.studies import load_studies

CASES = ["blind-spot", "simulated-implicature", "simulated-reference-game"]
SCRIPT_COMMAND = [sys.executable, "-m", "benchmarks.peers.plain_script"]
PACKAGE_COMMAND = [sys.executable, "-m", "rsa_models"]
MAX_MEASURED_SPEEDUP = 6  # The script is stopped when it has taken this many times as long.


def time_command(command: list, environment: dict[str, str], timeout: float | None = None) -> float:
    start_time = time.perf_counter()
    subprocess.run([*map(str, command)], env=environment, check=True, capture_output=True, timeout=timeout)
    return time.perf_counter() - start_time


def _write_script_jobs(case: str, study_directory: Path) -> int:
    """Give the script the cleaned data and the better parameterisation of each fit. Return the number of fits."""
    fits = map(load_fit, sorted(study_directory.glob("results/*/fits/*.nc")))
    jobs = [cases.export_case(case, fit.model_spec, fit.draws) for fit in fits]
    (study_directory / "jobs.pickle").write_bytes(pickle.dumps(jobs))
    return len(jobs)


def _load_settings(case: str, directory: Path) -> dict:
    config_path = cases.ROOT / ("examples/blind-spot/config.yaml" if case == "blind-spot" else "config/config.yaml")
    if case == "simulated-reference-game":
        subprocess.run(
            [*PACKAGE_COMMAND, "init", directory, "--model", "reference_game"], check=True, capture_output=True
        )
        config_path = directory / "config.yaml"
    study = next(iter(load_studies(config_path).values()))
    return (
        study.model_dump(mode="json", exclude_defaults=True)
        | {"model": study.model}
        | cases.SHARED_SETTINGS[study.model]
    )


def _compare_with_script(directory: Path, tables: Path, environment: dict[str, str], package_seconds: float) -> dict:
    timeout = MAX_MEASURED_SPEEDUP * package_seconds
    try:
        script_seconds = time_command([*SCRIPT_COMMAND, directory], environment, timeout)
    except subprocess.TimeoutExpired:
        return {"plain_s": f"stopped at {timeout:.0f}", "speedup": f"above {MAX_MEASURED_SPEEDUP}"}
    script_scores = pd.read_csv(directory / "plain.csv")
    scores = pd.read_csv(tables / "comparison.csv").merge(script_scores, on=["data", "variant"])
    return {
        "plain_s": script_seconds,
        "speedup": script_seconds / package_seconds,
        "largest_elpd_gap": (scores["elpd"] - scores["plain_elpd"]).abs().max(),
        "package_untrusted": int((scores["verdict"] == "untrusted").sum()),
        "plain_untrusted": int((~scores["plain_trusted"]).sum()),
        "plain_max_draws": int(scores["plain_draws"].max()),
    }


def measure_pipeline(case: str) -> Iterator[dict]:
    """Run the package with empty caches, and then both programs without one participant, with the caches warm."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        settings, tables = _load_settings(case, directory), directory / "results" / case / "tables"
        package_environment = create_empty_caches(directory / "package-cache")
        script_environment = create_empty_caches(directory / "script-cache")

        def run_package(**changed_settings: object) -> float:
            (directory / "config.yaml").write_text(yaml.safe_dump({"studies": {case: settings | changed_settings}}))
            return time_command([*PACKAGE_COMMAND, "run", directory], package_environment)

        first_seconds, fit_count = run_package(), _write_script_jobs(case, directory)
        time_command([*SCRIPT_COMMAND, directory, "--compile"], script_environment)
        package_seconds = run_package(
            exclude={"participants": [pd.read_csv(tables / "trials.csv", dtype=str)["participant"].iloc[0]]}
        )
        _write_script_jobs(case, directory)
        comparison = _compare_with_script(directory, tables, script_environment, package_seconds)
        yield {"case": case, "task": f"{fit_count} fits, data of a new size", "package_s": package_seconds} | comparison
        yield {"case": case, "task": "first run, empty caches", "package_s": first_seconds}
        commands = {
            "--help": ["--help"],
            "check": ["check", directory],
            "dry run": ["run", directory, "-n"],
            "idle run": ["run", directory],
        }
        for task, arguments in commands.items():
            seconds = median(time_command([*PACKAGE_COMMAND, *arguments], package_environment) for _ in range(3))
            yield {"case": case, "task": task, "package_s": seconds}
