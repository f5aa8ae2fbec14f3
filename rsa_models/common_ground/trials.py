"""Cleaning common-ground trials: pad positions or clicked cells."""

import numpy as np
import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.joining import join_screens
from rsa_models.cleaning.optional import select_asked_columns
from rsa_models.cleaning.steps import (
    Cleaned,
    check_trial_count,
    finish_cleaning,
    get_lookup_targets,
    get_trial_key,
    open_responses,
)
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.trial_format import TrialFormat
from rsa_models.cleaning.values import build_label_parser
from rsa_models.common_ground.item_table import read_items
from rsa_models.common_ground.layout import Layout
from rsa_models.common_ground.orientation import TRANSFORM_NAME_PATTERNS, check_orientation, undo_transforms
from rsa_models.common_ground.schema import CommonGroundStudy, Pad
from rsa_models.exceptions import InputError

RATING_COLUMN = "redundancy_rating"
PAD_RANGE_ADVICE = "State the pad's ends, as in `pad: {range: [0, 100]}`."
MIN_TRIALS_FOR_RANGE = 21  # The number of trials from which their extent shows the pad's range.
MAX_TRIAL_CELLS = 2_400_000  # Trials × questions × cells, which sizes the arrays of a model.


def clean_trials(
    study: CommonGroundStudy, source: str | pd.DataFrame, item_source: str | pd.DataFrame | None = None
) -> Cleaned:
    """Read and validate common-ground responses.

    Parameters
    ----------
    study
        The study's settings.
    source
        The responses: a path, a glob or a DataFrame.
    item_source
        The table of displays.
    """
    items = read_items(study, item_source)
    layout = Layout.from_items(items)
    trial_format = _build_trial_format(study, layout)
    table = open_responses(study, source, trial_format)
    has_only_clicks = "blind_spot" in table.cells and "blind_spot_x" not in table.cells
    is_clicked = study.response == "cells" or (not study.response and has_only_clicks)
    response_columns = layout.questions if is_clicked else layout.axes
    table.require_columns(*response_columns)
    rating_columns = select_asked_columns(table, [RATING_COLUMN], RATING_COLUMN in study.columns)
    join_screens(
        table, get_trial_key(table, study, trial_format), [[name] for name in response_columns + rating_columns]
    )
    check_trial_count(table)
    _check_design_size(table, layout)
    table.exclude_incomplete_rows(response_columns + rating_columns)

    item_names = table.parse_cells("item", build_label_parser(layout.items, "in the items file"))
    positions = _parse_clicks(table, layout) if is_clicked else _parse_pads(table, study.pad, layout)
    positions = undo_transforms(positions, table, layout)
    values = pd.DataFrame({"item": item_names}, table.cells.index)
    check_orientation(positions, values["item"], table, layout)
    if is_clicked:
        distances = np.abs(positions[..., None] - layout.position[:, None]).sum(axis=1)
        values[layout.questions] = np.array(layout.cells)[distances.argmin(axis=-1)].T
    else:
        values[layout.axes] = positions.reshape(len(layout.axes), -1).T.round(12)
    if rating_columns:
        lower, upper = study.rating_range
        ratings = table.parse_numbers(RATING_COLUMN, lower, upper, advice="State its ends in `rating_range`.")
        values[RATING_COLUMN] = (ratings - lower) / (upper - lower)
    return finish_cleaning(table, values, study, trial_format, items, is_discrete=is_clicked)


def _build_trial_format(study: CommonGroundStudy, layout: Layout) -> TrialFormat:
    # A file may keep a rotation that is already undone, so it counts only if the config names it.
    lookup_targets = [name for column in study.lookup for name in get_lookup_targets(study, column)]
    configured_names = [*study.columns, *study.constants, *lookup_targets]
    transform_columns = [name for name in TRANSFORM_NAME_PATTERNS if name in configured_names]
    return TrialFormat(("item",), other_columns=(*layout.axes, *layout.questions, RATING_COLUMN, *transform_columns))


def _check_design_size(table: InputTable, layout: Layout) -> None:
    if len(table.cells) * len(layout.questions) * len(layout.cells) > MAX_TRIAL_CELLS:
        raise InputError(
            f"{table.path}: {len(table.cells):,} trials × {len(layout.questions)} questions × {len(layout.cells)} cells"
            f" is past the limit of {MAX_TRIAL_CELLS:,}."
        )


def _parse_pads(table: InputTable, pad: Pad, layout: Layout) -> np.ndarray:
    """Return question × (x, y) × trial, from 0 to 1, with y increasing downwards."""
    ranges = np.array([pad.range, pad.y_range or pad.range] * len(layout.questions))
    coordinates = pd.DataFrame(
        {
            axis: table.parse_numbers(axis, lower, upper, advice=PAD_RANGE_ADVICE)
            for axis, (lower, upper) in zip(layout.axes, ranges, strict=True)
        }
    )
    table.raise_errors()
    # No answer puts the blind spot and every referent in one corner. On a pad centred on 0, all zeros are an answer.
    if not ranges[:, 0].any():
        is_unrecorded = (coordinates == 0).all(axis=1)
        table.exclude_rows(is_unrecorded, ExclusionCode.NOTHING_RECORDED, "every pad reads 0: nothing was recorded")
    scaled = (coordinates.loc[table.cells.index] - ranges[:, 0]) / np.ptp(ranges, axis=1)
    for description, rows in [("the study", scaled.index), *table.iter_batches()]:
        if len(rows) >= MIN_TRIALS_FOR_RANGE:
            _check_pad_extent(scaled.loc[rows].to_numpy(), layout, f"{table.path}: the answers of {description}")
    positions = scaled.to_numpy().T.reshape(len(layout.questions), 2, -1).copy()
    if pad.y == "up":
        positions[:, 1] = 1 - positions[:, 1]
    return positions


def _check_pad_extent(scaled: np.ndarray, layout: Layout, subject: str) -> None:
    """Refuse answers, given as trial × axis, whose extent shows that the pad's range is not the stated one."""
    width, height = np.ptp(scaled[:, ::2]), np.ptp(scaled[:, 1::2])
    has_two_dimensions = np.ptp(layout.position, axis=1).all()
    if has_two_dimensions and abs(width - height) > 0.25:
        raise InputError(
            f"{subject} span {width:.0%} of the pad's width but {height:.0%} of its height. State both, with"
            " `pad.range` and `pad.y_range`."
        )
    if scaled.min() > 0.4 or scaled.max() < 0.6:
        raise InputError(f"{subject} use only one side of the pad's stated range. {PAD_RANGE_ADVICE}")


def _parse_clicks(table: InputTable, layout: Layout) -> np.ndarray:
    """Return the clicked cells' positions, as question × (x, y) × trial."""
    cell_indices = {name: index for index, name in enumerate(layout.cells)}
    cell_indices |= {str(index + 1): index for index in range(len(layout.cells))}
    parse_cell = build_label_parser(cell_indices, "a cell, by name or by number from 1")
    clicks = [table.parse_cells(question, parse_cell) for question in layout.questions]
    table.raise_errors()
    return np.array([layout.position[:, cells.map(cell_indices).to_numpy(int)] for cells in clicks])
