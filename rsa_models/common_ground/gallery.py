"""A gallery of items: each item's displays, and under them its pads with the responses and predictions.

Lengths are in units of a pad's side, with y increasing downwards. One axes holds every item, because that renders
many times faster than one axes for each pad.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from rsa_models.common_ground.layout import Layout
from rsa_models.plotting import BLUE, GREEN, GREY, ORANGE, YELLOW, create_figure, truncate_label

FIGURE_WIDTH_INCHES = 7
MAX_PADS_PER_ROW = 9
MAX_RESPONSES_PER_ITEM = 200
PAD_SPACING = 1.15
PAD_MARGIN = 0.06
ITEM_GAP = 0.3
ITEM_HEIGHT = 3.0
DISPLAY_TOP = 0.48
PAD_TOP = 1.6
LABEL_OFFSET = np.array([0.5, -0.07])

_MARKERS_BY_NOUN = {"star": "*", "circle": "o", "square": "s", "triangle": "^"}
_COLOURS_BY_ADJECTIVE = {"red": ORANGE, "blue": BLUE, "green": GREEN, "yellow": YELLOW}
# The marker, colour, size and edge width of each series.
_SERIES_STYLES = {
    "each participant": (".", GREY, 3, 0),
    "participants' mean": ("o", "black", 4, 1.3),
    "full": ("+", BLUE, 8, 1.3),
    "lesioned": ("x", ORANGE, 6, 1.3),
}


def plot_item_gallery(
    items: pd.DataFrame,
    displays: pd.DataFrame,
    layout: Layout,
    positions: pd.DataFrame,
    predictions: Mapping[str, pd.DataFrame],
) -> Figure:
    """Plot each item's displays above its pads.

    Parameters
    ----------
    items
        The items to plot, indexed by name, with their `conditions` and `overlap`.
    displays
        The study's items table.
    layout
        The study's grid and display names.
    positions
        Each trial's pad positions, indexed by item.
    predictions
        Item × axis, for the variants `full` and `lesioned`.
    """
    pad_count = len(layout.questions)
    column_count = max(1, MAX_PADS_PER_ROW // pad_count)
    item_width = PAD_SPACING * pad_count + ITEM_GAP
    total_width = column_count * item_width
    total_height = ceil(len(items) / column_count) * ITEM_HEIGHT
    inches_per_unit = FIGURE_WIDTH_INCHES / total_width
    figure, axes = create_figure(1, 1, total_height * inches_per_unit + 0.4, FIGURE_WIDTH_INCHES)
    axis = axes[0, 0]

    row_index, column_index = np.divmod(np.arange(len(items)), column_count)
    origins = np.column_stack([column_index * item_width, row_index * ITEM_HEIGHT])
    pad_offsets = np.column_stack([PAD_SPACING * np.arange(pad_count), np.full(pad_count, PAD_TOP)])
    pad_corners = origins[:, None] + pad_offsets  # Item × pad × (x, y).
    display_corners = (pad_corners[:, 1:] + (0, DISPLAY_TOP - PAD_TOP)).reshape(-1, 2)

    for (item, description), origin, corners in zip(items.iterrows(), origins, pad_corners, strict=True):
        title = truncate_label(f"Item {item}: {description['conditions']}, {description['overlap']}", 38)
        axis.text(*origin, title, fontsize=7.5, weight="bold", va="top")
        axis.text(*(corners[0] + LABEL_OFFSET), "blind spot", ha="center", fontsize=6.5)
    display_keys = [(item, name) for item in items.index for name in layout.displays]
    shown_displays = displays.set_index(["item", "display"]).loc[display_keys]
    grid_shape = np.array([len(set(coordinates)) for coordinates in layout.position])
    _draw_grids(axis, np.concatenate([display_corners, pad_corners.reshape(-1, 2)]), grid_shape)
    _draw_displays(axis, shown_displays, display_corners, layout, grid_shape, inches_per_unit)

    responses = positions[positions.index.isin(items.index)].groupby(level=0)
    series = {"each participant": responses.head(MAX_RESPONSES_PER_ITEM), "participants' mean": responses.mean()}
    series |= {name: prediction.loc[items.index, layout.axes] for name, prediction in predictions.items()}
    for name, table in series.items():
        _draw_pad_points(axis, name, table, pad_corners[items.index.get_indexer(table.index)])

    axis.set(xlim=(-0.05, total_width - ITEM_GAP), ylim=(total_height - ITEM_GAP, -0.05), aspect="equal")
    axis.set_axis_off()
    figure.legend(loc="outside upper center", ncols=len(series))
    return figure


def _draw_grids(axis: Axes, corners: np.ndarray, grid_shape: np.ndarray) -> None:
    """Draw a unit square of (columns, rows) cells at each top-left corner."""
    vertical_lines = [[(x, 0), (x, 1)] for x in np.linspace(0, 1, grid_shape[0] + 1)]
    horizontal_lines = [[(0, y), (1, y)] for y in np.linspace(0, 1, grid_shape[1] + 1)]
    segments = corners[:, None, None] + np.array([*vertical_lines, *horizontal_lines])
    axis.add_collection(LineCollection(list(segments.reshape(-1, 2, 2)), colors="0.75", linewidths=0.5))


def _draw_displays(
    axis: Axes,
    displays: pd.DataFrame,
    corners: np.ndarray,
    layout: Layout,
    grid_shape: np.ndarray,
    inches_per_unit: float,
) -> None:
    """Draw each utterance and cell: as a coloured marker if its words name one, and otherwise as text."""
    cell_centres = (layout.position.T * (grid_shape - 1) + 0.5) / grid_shape
    object_size = 0.6 * 72 * inches_per_unit / grid_shape.max()  # In points.
    markers_by_noun: dict[str, list[tuple[float, float, str]]] = defaultdict(list)
    for (_, display), corner in zip(displays.iterrows(), corners, strict=True):
        label_x, label_y = corner + LABEL_OFFSET
        axis.text(label_x, label_y, truncate_label(display["utterance"], 20), ha="center", fontsize=5.5)
        for (x, y), cell in zip(corner + cell_centres, display[layout.cells], strict=True):
            *adjectives, noun = cell.casefold().split()
            colour = _COLOURS_BY_ADJECTIVE.get(" ".join(adjectives))
            if colour and noun in _MARKERS_BY_NOUN:
                markers_by_noun[noun].append((x, y, colour))
            else:
                text = "\n".join(truncate_label(word, 9) for word in cell.split())
                axis.text(x, y, text, ha="center", va="center", fontsize=0.3 * object_size)
    for noun, markers in markers_by_noun.items():
        _draw_markers(axis, noun, markers, object_size)


def _draw_markers(axis: Axes, noun: str, markers: Sequence[tuple[float, float, str]], size: float) -> None:
    x, y, colours = zip(*markers, strict=True)
    area = size**2 * (1.4 if noun == "star" else 0.8)  # A star fills less of its bounding box.
    axis.scatter(x, y, area, colours, marker=_MARKERS_BY_NOUN[noun], edgecolors="0.3", linewidths=0.3)


def _draw_pad_points(axis: Axes, series_name: str, positions: pd.DataFrame, pad_corners: np.ndarray) -> None:
    """Draw each row of `positions` on its own pads, whose corners are row × pad × (x, y)."""
    unit_points = positions.to_numpy(float).reshape(pad_corners.shape)
    x, y = (pad_corners + PAD_MARGIN + (1 - 2 * PAD_MARGIN) * unit_points).reshape(-1, 2).T
    marker, colour, size, edge_width = _SERIES_STYLES[series_name]
    axis.plot(x, y, marker, color=colour, markersize=size, markeredgewidth=edge_width, label=series_name)
