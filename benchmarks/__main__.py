"""Run the benchmark, one measurement at a time, and print each row as it comes."""

import argparse
from collections.abc import Iterable

from benchmarks import cases, coverage, fits, pipeline, predictions, slopes
from rsa_models.io.writing import format_value

PARTS = ["fits", "pipeline", "sweeps", "gradients", "coverage", "slopes"]
CASES = list(dict.fromkeys([*cases.CASES, *pipeline.CASES]))
DRAW_COUNT = 1000


def print_table(rows: Iterable[dict]) -> None:
    columns: list[str] = []
    for row in rows:
        if not columns:
            columns = list(row)
            print("\n|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
        print("|", " | ".join(format_value(row.get(name)) for name in columns), "|", flush=True)


parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
parser.add_argument("--programs", nargs="+", choices=fits.PROGRAMS, default=fits.PROGRAMS)
parser.add_argument("--seeds", type=int, default=5)
parser.add_argument("--chains", type=int, default=2)
arguments = parser.parse_args()
if "fits" in arguments.parts:
    settings = arguments.programs, arguments.seeds, arguments.chains, DRAW_COUNT
    print_table(row for case in arguments.cases if case in cases.CASES for row in fits.measure_fits(case, *settings))
if "pipeline" in arguments.parts:
    print_table(row for case in arguments.cases if case in pipeline.CASES for row in pipeline.measure_pipeline(case))
if "sweeps" in arguments.parts:
    print_table(predictions.measure_sweeps())
if "gradients" in arguments.parts:
    print_table(predictions.measure_gradients())
if "coverage" in arguments.parts:
    print_table(coverage.measure_coverage())
if "slopes" in arguments.parts:
    print_table(slopes.measure_false_positives())
