"""Simulated trials with the design of Goodman & Stuhlmüller (2013)."""

import numpy as np
import pandas as pd

from rsa_models.dataset import Dataset
from rsa_models.implicature.published import EXPERIMENT_CONDITIONS, SCENARIO_COUNT

# Alpha and the base rate are the paper's. The rest are plausible, and come from no data.
POPULATION_VALUES = {
    "alpha": 3.4,
    "base_rate": 0.62,
    "knowledge": 0.3,
    "knowledge_ratio": 3.0,
    "precision": 10.0,
    "readout_lapse": 0.1,
}


def simulate_design(participant_count: int, rng: np.random.Generator) -> Dataset:
    """Return trials with placeholder responses.

    Half of the participants hear "some", and half hear numerals. Each has every condition of that experiment once,
    and no scenario twice.
    """
    rows = []
    for participant_index in range(participant_count):
        participant = f"sim{participant_index + 1:03d}"
        experiment = "1" if participant_index < participant_count // 2 else "2"
        scenario_order = rng.permutation(SCENARIO_COUNT)
        for (word, access), scenario_index in zip(EXPERIMENT_CONDITIONS[experiment], scenario_order, strict=False):
            rows.append((participant, experiment, f"scenario {scenario_index + 1}", word, access))
    trials = pd.DataFrame(rows, columns=["participant", "experiment", "scenario", "word", "access"])
    # Simulated bets are rounded like the placeholders, so these are multiples of no step above 1.
    placeholders = {f"{stem}_{state}": bet for stem in ("prior", "bet") for state, bet in enumerate([1, 2, 3, 94])}
    return Dataset(trials.assign(n_objects=3, **placeholders, knowledge=47))


def build_input_tables(data: Dataset) -> dict[str, pd.DataFrame]:
    """Return the input files of a simulated study, by file stem."""
    return {"responses": data.trials.drop(columns="n_objects")}
