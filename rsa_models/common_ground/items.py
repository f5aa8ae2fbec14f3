"""The conditions and overlaps by which Rubio-Fernández & Jara-Ettinger (2018) classify an item."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rsa_models.common_ground.displays import Display, Item
from rsa_models.common_ground.layout import Layout

CONDITION_ORDER = "URAC"  # Unique, Redundant, Ambiguous, Contrastive.

# By whether an Ambiguous display's candidates include the other display's (target, contrast).
_CANDIDATE_OVERLAPS = {
    (False, False): "none",
    (False, True): "candidate-contrast",
    (True, False): "candidate-target",
    (True, True): "candidate-both",
}


class _DisplayRoles(NamedTuple):
    condition: str  # A letter of `CONDITION_ORDER`.
    targets: set[int]  # The cells that the instruction is true of.
    contrasts: set[int]  # In a Contrastive display, the other cells with the target's noun.


def _classify_display(display: Display) -> _DisplayRoles:
    targets = set(display.candidates)
    if len(targets) > 1:
        return _DisplayRoles("A", targets, set())
    target = display.candidates[0]
    if not any(display.get_mentioned_features(target)):
        return _DisplayRoles("U", targets, set())
    noun = display.cells[target][-1]
    contrasts = {index for index, cell in enumerate(display.cells) if cell[-1] == noun} - targets
    return _DisplayRoles("C" if contrasts else "R", targets, contrasts)


def classify_overlap(item: Item, position: np.ndarray) -> str:
    """Name which targets and contrasts of an item's two displays share a cell.

    Parameters
    ----------
    item
        The displays. Unless there are exactly two, the result is "".
    position
        (x, y) × cell.
    """
    if len(item) != 2:
        return ""
    first, second = sorted(map(_classify_display, item), key=lambda roles: roles.condition != "A")
    shares_target = bool(first.targets & second.targets)
    if second.condition == "A":  # Ambiguous displays sort first, so both are.
        if first.targets != second.targets:
            return "one candidate" if shares_target else "none"
        x, y = position[:, sorted(first.targets)]
        return "both, adjacent" if np.ptp(x) == 0 or np.ptp(y) == 0 else "both, diagonal"
    if first.condition == "A":
        return _CANDIDATE_OVERLAPS[shares_target, bool(first.targets & second.contrasts)]

    shares_contrast = bool(first.contrasts & second.contrasts)
    if shares_target:
        return "double-same" if shares_contrast else "target-target"
    crossing_count = bool(first.targets & second.contrasts) + bool(second.targets & first.contrasts)
    if crossing_count:
        return "double-crossed" if crossing_count == 2 else "target-contrast"
    return "contrast-contrast" if shares_contrast else "none"


def classify_items(layout: Layout) -> pd.DataFrame:
    """Return a table with each `item`, its displays' `conditions` (such as "UC") and their `overlap`."""
    rows = []
    for name, item in layout.items.items():
        conditions = sorted((_classify_display(display).condition for display in item), key=CONDITION_ORDER.index)
        rows.append((name, "".join(conditions), classify_overlap(item, layout.position)))
    return pd.DataFrame(rows, columns=["item", "conditions", "overlap"])
