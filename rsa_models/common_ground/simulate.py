"""Simulated items, trials and norming data with the design of Rubio-Fernández & Jara-Ettinger (2018)."""

import numpy as np
import pandas as pd

from rsa_models.common_ground import published
from rsa_models.common_ground.displays import Display
from rsa_models.common_ground.items import classify_overlap
from rsa_models.common_ground.layout import CORNERS, Layout, compute_cell_positions
from rsa_models.dataset import Dataset

_A, _B = published.REDUNDANCY
# The beliefs are the paper's norming estimates. How people vary and use the pads is left at the priors' medians.
POPULATION_VALUES = {
    "redundancy_mean_ratio": 2.2,
    "uncooperativeness_ratio": 4.2,
    "redundancy_mean": _A / (_A + _B),
    "redundancy_concentration": _A + _B,
    "uncooperativeness": published.UNCOOPERATIVENESS,
}

COLOURS = ["red", "blue", "green", "yellow"]
SHAPES = ["star", "circle", "square", "triangle"]
LIST_COUNT = 2
NORMING_CONDITIONS = ["single"] * 20 + ["pair"] * 4


def _simulate_display(condition: str, rng: np.random.Generator) -> tuple[str, list[str]]:
    """Return an utterance and four cells that are Unique, Redundant, Contrastive or Ambiguous, by initial."""
    colours = rng.permutation(COLOURS)
    shapes = rng.permutation(SHAPES)
    if condition in "CA":
        shapes[1] = shapes[0]
    cells = [f"{colour} {shape}" for colour, shape in zip(colours, shapes, strict=True)]
    description = cells[0] if condition in "RC" else shapes[0]
    return f"the {description}", rng.permutation(cells).tolist()


def _simulate_item(conditions: str, overlap: str, rng: np.random.Generator) -> list[tuple[str, list[str]]]:
    """Draw pairs of displays in these `conditions` until one has this `overlap`."""
    position = compute_cell_positions(CORNERS.values())
    while True:
        displays = [_simulate_display(condition, rng) for condition in conditions]
        if classify_overlap([Display.parse(*display) for display in displays], position) == overlap:
            return displays


def simulate_items(rng: np.random.Generator) -> pd.DataFrame:
    """Return an items table with the 28 published combinations of conditions and overlap."""
    items = [
        _simulate_item(conditions, overlap, rng)
        for conditions, overlaps in published.OVERLAPS_BY_CONDITIONS.items()
        for overlap in overlaps
    ]
    rows = [
        (str(item_index), display_name, utterance, *cells)
        for item_index, displays in enumerate(items)
        for display_name, (utterance, cells) in zip(("left", "right"), displays, strict=True)
    ]
    return pd.DataFrame(rows, columns=["item", "display", "utterance", *CORNERS])


def simulate_design(participant_count: int, rng: np.random.Generator) -> Dataset:
    """Return trials with placeholder responses. Each participant sees one of two lists of 14 items."""
    items = simulate_items(rng)
    layout = Layout.from_items(items)
    rows = [
        (f"sim{participant_index + 1:03d}", item)
        for participant_index in range(participant_count)
        for item in list(layout.items)[participant_index % LIST_COUNT :: LIST_COUNT]
    ]
    trials = pd.DataFrame(rows, columns=["participant", "item"])
    return Dataset(trials.assign(**dict.fromkeys(layout.axes, 0.5)), items)


def simulate_norming(
    rng: np.random.Generator,
    uncooperativeness: float = POPULATION_VALUES["uncooperativeness"],
    respondent_count: int = 50,
) -> pd.DataFrame:
    """Simulate choices of the bare or the modified description, for 20 single shapes and 4 same-shape pairs.

    Parameters
    ----------
    rng
        The random generator.
    uncooperativeness
        Every respondent's u.
    respondent_count
        The number of respondents. Each has an r from the published Beta.
    """
    redundancy = rng.beta(*published.REDUNDANCY, size=(respondent_count, 1))
    is_pair = np.array(NORMING_CONDITIONS) == "pair"
    # On a pair, a bare description needs a bare draft (1 − r) that the speaker does not redraft (u).
    modified_probability = np.where(is_pair, 1 - uncooperativeness * (1 - redundancy), redundancy)
    is_modified = rng.random(modified_probability.shape) < modified_probability

    respondent_index, trial_index = np.indices(is_modified.shape).reshape(2, -1)
    return pd.DataFrame(
        {
            "participant": [f"norm{index + 1:03d}" for index in respondent_index],
            "trial": trial_index + 1,
            "condition": NORMING_CONDITIONS * respondent_count,
            "response": np.where(is_modified.ravel(), "modified", "bare"),
            "simulated": "yes",
        }
    )


def build_input_tables(data: Dataset, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """Return the input files of a simulated study, by file stem."""
    return {"responses": data.trials, "items": data.items.assign(simulated="yes"), "norming": simulate_norming(rng)}
