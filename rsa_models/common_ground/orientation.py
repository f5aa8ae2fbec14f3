"""Bringing responses back to the items' own orientation, and checking that they are in it.

Positions are arrays of question × (x, y) × trial, from 0 to 1, with y increasing downwards.
"""

import re

import numpy as np
import pandas as pd

from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import NO_VALUES, YES_VALUES, match_values
from rsa_models.common_ground.layout import Layout
from rsa_models.exceptions import InputError

TRANSFORM_NAME_PATTERNS = {"rotation": "rotat", "swapped": "swap"}  # How users' names for these columns look.
MIN_AXIS_ANSWERS = 50
MIN_AXIS_AGREEMENT = 0.6
MIN_GROUP_ANSWERS = 10
MAX_AGREEMENT_GAP = 0.2


def undo_transforms(positions: np.ndarray, table: InputTable, layout: Layout) -> np.ndarray:
    """Return `positions` with the table's `rotation` and `swapped` undone, if it has them."""
    if "rotation" in table.cells:
        quarter_turns = _parse_quarter_turns(table, layout)
        for turn in (1, 2, 3):  # Each pass undoes one clockwise quarter turn.
            turned_back = np.stack([positions[:, 1], 1 - positions[:, 0]], axis=1)
            positions = np.where(quarter_turns >= turn, turned_back, positions)
    if "swapped" in table.cells:
        cells = table.cells["swapped"]
        table.record_errors(~match_values(cells, YES_VALUES + NO_VALUES), "swapped", "is not yes or no.")
        reversed_displays = np.concatenate([positions[:1], positions[:0:-1]])
        positions = np.where(match_values(cells, YES_VALUES), reversed_displays, positions)
    table.raise_errors()
    return positions


def check_orientation(positions: np.ndarray, items: pd.Series, table: InputTable, layout: Layout) -> None:
    """Refuse responses that do not point at the referent where the instruction fits only one object."""
    agreement = _compute_agreement(positions, items, layout)
    for name, name_pattern in TRANSFORM_NAME_PATTERNS.items():
        _check_transform_columns(agreement, table, name, name_pattern)
    hit_counts, answer_counts = (agreement > 0).sum(axis=(0, 1)), (agreement != 0).sum(axis=(0, 1))
    for axis, hit_count, answer_count in zip("xy", hit_counts, answer_counts, strict=True):
        if answer_count >= MIN_AXIS_ANSWERS and hit_count < MIN_AXIS_AGREEMENT * answer_count:
            raise InputError(
                f"{table.path}: on the {axis} axis, only {hit_count} of {answer_count} answers lie on the side of the"
                " one object that fits the instruction. Check that the item numbers match the items file; that the"
                " displays, x and y, and the cells' numbers are not mixed up; whether y runs up (`pad: {y: up}`); and"
                " that a clockwise `rotation` or a `swapped` column is named in `columns`."
            )
    if answer_counts.any():
        share = hit_counts.sum() / answer_counts.sum()
        table.notes.append(f"Where one object fits the instruction, {share:.0%} of answers lie on its side.")


def _parse_quarter_turns(table: InputTable, layout: Layout) -> pd.Series:
    angles = table.parse_numbers("rotation", -360, 360, whole=True)
    if angles.abs().max() > 4:
        table.record_errors(angles % 90 > 0, "rotation", "is not a multiple of 90 degrees.")
        angles = angles // 90
    quarter_turns = angles % 4
    if len(set(layout.position[0])) != len(set(layout.position[1])):
        table.record_errors(quarter_turns % 2 == 1, "rotation", "is a quarter turn, which needs a square grid.")
    return quarter_turns


def _compute_agreement(positions: np.ndarray, items: pd.Series, layout: Layout) -> np.ndarray:
    """Return trial × display × (x, y): 1 on the only candidate's side, -1 on the other, and 0 if neither applies."""
    targets = {
        name: [layout.position[:, each.candidates[0]] if len(each.candidates) == 1 else (0.5, 0.5) for each in displays]
        for name, displays in layout.items.items()
    }
    target_positions = np.array([targets[name] for name in items]).reshape(-1, len(layout.displays), 2)
    return np.sign(target_positions - 0.5) * np.sign(positions[1:].transpose(2, 0, 1) - 0.5)


def _check_transform_columns(agreement: np.ndarray, table: InputTable, name: str, name_pattern: str) -> None:
    """Refuse a rotation or swap column whose value predicts whether answers point at the referent."""
    if table.cells.empty:
        return
    is_undone = name in table.cells
    if is_undone:
        columns = {table.get_source_column(table.cells.index[0], name): table.cells[name]}
        advice = f"If it is already undone, remove `{name}` from `columns`. A rotation must be clockwise."
    else:
        raw_names = [column for column in table.raw.cells.columns if re.search(name_pattern, column, re.IGNORECASE)]
        columns = {column: table.get_raw_column(column).loc[table.cells.index] for column in raw_names}
        advice = f"To undo it, map it in `columns` as `{name}`. To ignore it, set `constants: {{{name}: 0}}`."
    counts = pd.DataFrame(
        {"hits": (agreement > 0).sum(axis=(1, 2)), "answers": (agreement != 0).sum(axis=(1, 2))}, table.cells.index
    )
    for column, values in columns.items():
        groups = counts.groupby(values).sum().query(f"answers >= {MIN_GROUP_ANSWERS}")
        shares = groups["hits"] / groups["answers"]
        if len(groups) > 1:
            best, worst = shares.idxmax(), shares.idxmin()
            standard_error = np.sqrt((shares * (1 - shares) / groups["answers"])[[best, worst]].sum())
            if shares[best] - shares[worst] > max(MAX_AGREEMENT_GAP, 3 * standard_error):
                raise InputError(
                    f"{table.path}, column {column}: {shares[best]:.0%} of answers lie on the referent's side where it"
                    f" is '{best}', but {shares[worst]:.0%} where it is '{worst}'. {advice}"
                )
        if not is_undone:
            table.notes.append(f"The column {column} is not in `columns`, so it is taken as already undone.")
