"""Predictions from a cold start, and the cost of a gradient as a study grows."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from timeit import repeat

import numpy as np

from benchmarks import cases
from benchmarks.designs import iter_designs
from rsa_models.inference.posterior import Parameterization, Posterior

CALL_COUNT = 30


def measure_sweeps() -> Iterator[dict]:
    """Time whole processes, so that starting and compiling count."""
    commands = {name: [sys.executable, "-m", f"benchmarks.peers.sweep_{name}"] for name in ("package", "memo")}
    commands["webppl"] = ["webppl", str(Path(__file__).parent / "peers/sweep.wppl"), "--", "--points"]
    for point_count in (1, 10_000):
        seconds = {}
        for program, command in commands.items():
            durations = []
            for _ in range(3):
                start_time = time.perf_counter()
                output = subprocess.run([*command, str(point_count)], check=True, capture_output=True).stdout
                durations.append(time.perf_counter() - start_time)
            seconds[program] = np.median(durations)
            speedup = seconds[program] / seconds["package"]
            yield {
                "points": point_count,
                "program": program,
                "seconds": seconds[program],
                "speedup": speedup,
                "answer": f"{float(output):.5f}",
            }


def measure_gradients() -> Iterator[dict]:
    paper_designs = ((case, cases.build_case(case)) for case in cases.SIMULATED_CASES)
    for case, model_spec in chain(paper_designs, iter_designs()):
        start_time = time.perf_counter()
        (workspace,) = Posterior(model_spec).create_density_workspaces(
            Parameterization.from_draws(model_spec.population, None)
        )
        compile_seconds = time.perf_counter() - start_time
        point = np.random.default_rng(0).normal(0, 0.3, len(workspace.outputs) - 1)
        seconds = min(repeat(partial(workspace.compute_outputs, point), number=CALL_COUNT, repeat=10)) / CALL_COUNT
        yield {"simulated case": case, "microseconds": seconds * 1e6, "compile_s": compile_seconds}
