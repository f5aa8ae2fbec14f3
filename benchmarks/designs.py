"""Simulated designs beyond the papers', small and large, for timing."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.coverage import round_bets
from rsa_models import registry
from rsa_models.dataset import Dataset
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.simulation import simulate_study
from rsa_models.studies import build_study

ADJECTIVES = {"size": ["big", "small"], "color": ["red", "blue"], "pattern": ["plain", "dotted"]}
ITEM_COUNT = 12


def _build_full_model(model: str, data: Dataset, **settings: object) -> HierarchicalModel:
    return registry.build_model(build_study({"model": model, **settings}), data, "full")


def _build_rounded_design(step: int) -> HierarchicalModel:
    rng = np.random.default_rng(0)
    data, _ = simulate_study("implicature", "full", 100, {}, rng)
    return _build_full_model("implicature", Dataset(round_bets(data.trials, step, rng)))


def _build_object_design(object_count: int, participant_count: int, **settings: object) -> HierarchicalModel:
    cells = product(range(participant_count), ("some", "two"), (2, object_count // 2, object_count))
    rows = [(f"p{participant}", word, access, participant % 3) for participant, word, access in cells]
    trials = pd.DataFrame(rows, columns=["participant", "word", "access", "group"]).assign(n_objects=object_count)
    bets = pd.DataFrame(1, trials.index, [f"bet_{state}" for state in range(object_count + 1)])
    return _build_full_model("implicature", Dataset(trials.join(bets)), **settings)


def _build_display_design(
    side: int, display_count: int, features: list[str], participant_count: int
) -> HierarchicalModel:
    rng, rows = np.random.default_rng(0), []
    for item, display in product(range(ITEM_COUNT), range(display_count)):
        cells = [
            [*(rng.choice(ADJECTIVES[name]) for name in features), rng.choice(["star", "circle"])]
            for _ in range(side**2)
        ]
        rows.append((str(item), f"d{display}", " ".join(cells[display][-2:]), *map(" ".join, cells)))
    cell_names = [f"r{row + 1}c{column + 1}" for row, column in np.ndindex(side, side)]
    items = pd.DataFrame(rows, columns=["item", "display", "utterance", *cell_names])
    pairs = [
        (f"p{participant}", str(item)) for participant, item in product(range(participant_count), range(ITEM_COUNT))
    ]
    positions = {f"{question}_{axis}": 0.5 for question in ("blind_spot", *items["display"]) for axis in "xy"}
    trials = pd.DataFrame(pairs, columns=["participant", "item"]).assign(**positions)
    return _build_full_model("common_ground", Dataset(trials, items), features=features)


def iter_designs() -> Iterator[tuple[str, HierarchicalModel]]:
    yield "bets in 5s, 100 participants", _build_rounded_design(5)
    yield "bets in 25s, 100 participants", _build_rounded_design(25)
    yield "15 objects, 100 participants", _build_object_design(15, 100)
    yield "15 objects, 100 participants, a group effect", _build_object_design(15, 100, effects={"alpha": "~ C(group)"})
    yield "100 objects, 100 participants", _build_object_design(100, 100)
    yield "3 × 3 grid, 4 displays, 60 participants", _build_display_design(3, 4, ["color"], 60)
    yield "2 adjectives, 60 participants", _build_display_design(2, 2, ["size", "color"], 60)
    yield "3 adjectives, 60 participants", _build_display_design(2, 2, ["size", "color", "pattern"], 60)
