"""Effective draws per second of the slowest population parameter, compile time and peak memory."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from subprocess import PIPE

import arviz_stats as azs
import numpy as np

from benchmarks import cases
from rsa_models.inference.posterior import Posterior
from rsa_models.inference.sampling import sample_posterior
from rsa_models.inference.stopping import PILOT_SETTINGS

PROGRAMS = ["package", "plain_pymc", "plain_numpyro", "plain_stan"]
MULTIMODAL_CASES = ["politeness"]
MAX_SAMPLING_SECONDS = 30  # After this much sampling, a program gets no further seed.


def create_empty_caches(directory: Path) -> dict[str, str]:
    """Return an environment whose compile caches are in the new `directory`."""
    directory.mkdir()
    caches = {
        "PYTENSOR_FLAGS": f"base_compiledir={directory}",
        "NUMBA_CACHE_DIR": str(directory),
        "BENCHMARK_CACHE": str(directory),
    }
    return os.environ | caches | {"OPENBLAS_NUM_THREADS": "1"}


class Worker:
    """A compiled program that waits for seeds, and the results of its runs."""

    def __init__(self, stack: ExitStack, program: str, data_path: Path, chain_count: int, draw_count: int) -> None:
        command = [
            sys.executable,
            "-m",
            "benchmarks.worker",
            program,
            str(data_path),
            str(chain_count),
            str(draw_count),
        ]
        environment = create_empty_caches(data_path.parent / program)
        self.cold_compile_seconds = pickle.loads(subprocess.check_output(command, env=environment, input=b""))
        self.process = stack.enter_context(subprocess.Popen(command, env=environment, stdin=PIPE, stdout=PIPE))
        self.warm_compile_seconds = pickle.load(self.process.stdout)
        self.is_multimodal = pickle.loads(data_path.read_bytes())["case"] in MULTIMODAL_CASES
        self.ess_rates: list[float] = []
        self.means: list[np.ndarray] = []
        self.mean_variances: list[np.ndarray] = []
        self.sampling_seconds = self.peak_megabytes = 0.0

    def run_seed(self, seed: int) -> None:
        self.process.stdin.write(b"%d\n" % seed)
        self.process.stdin.flush()
        terms, seconds, self.peak_megabytes = pickle.load(self.process.stdout)
        # Chains in different modes have no joint ESS, so that of each chain within its mode counts.
        ess = sum(azs.ess(chain[None]) for chain in terms) if self.is_multimodal else azs.ess(terms)
        self.sampling_seconds += seconds
        self.ess_rates.append(ess.min() / seconds)
        self.means.append(terms.mean(axis=(0, 1)))
        self.mean_variances.append(terms.var(axis=(0, 1)) / ess)

    def compute_disagreement(self, other: "Worker") -> float:
        """Return the largest difference between posterior means, in Monte Carlo standard errors. Above 4 is a fault."""
        variance = sum(np.mean(worker.mean_variances, axis=0) / len(worker.ess_rates) for worker in (self, other))
        difference = np.mean(self.means, axis=0) - np.mean(other.means, axis=0)
        return np.max(np.abs(difference) / np.sqrt(variance))


def measure_fits(case: str, programs: list[str], seed_count: int, chain_count: int, draw_count: int) -> Iterator[dict]:
    with tempfile.TemporaryDirectory() as temporary_directory, ExitStack() as stack:
        data_path = Path(temporary_directory) / "data.pickle"
        model_spec = cases.build_case(case)
        peer_data = cases.export_case(case, model_spec, sample_posterior(Posterior(model_spec), PILOT_SETTINGS))
        data_path.write_bytes(pickle.dumps(peer_data | {"case": case}))
        workers = [Worker(stack, program, data_path, chain_count, draw_count) for program in programs]
        # The programs alternate, so that a drift in the machine's speed affects them alike.
        for seed in range(1, seed_count + 1):
            for worker in workers:
                if worker.sampling_seconds < MAX_SAMPLING_SECONDS:
                    worker.run_seed(seed)
    for program, worker in zip(programs, workers, strict=True):
        yield {
            "case": case,
            "program": program,
            "ess_per_second": np.median(worker.ess_rates),
            "seeds": len(worker.ess_rates),
            "range": f"{min(worker.ess_rates):.3g}-{max(worker.ess_rates):.3g}",
            "speedup": np.median(workers[0].ess_rates) / np.median(worker.ess_rates),
            "sampling_s": worker.sampling_seconds / len(worker.ess_rates),
            "compile_cold_s": worker.cold_compile_seconds,
            "compile_warm_s": worker.warm_compile_seconds,
            "peak_mb": round(worker.peak_megabytes),
            "disagreement": np.nan if worker.is_multimodal else worker.compute_disagreement(workers[0]),
        }
