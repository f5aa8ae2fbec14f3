"""The style of every figure. The colours are Okabe and Ito's, which colour-blind readers can distinguish."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

BLUE = "#0072B2"
ORANGE = "#D55E00"
GREEN = "#009E73"
YELLOW = "#F0E442"
GREY = "#8C8C8C"

matplotlib.rcParams.update(
    {
        "font.size": 8.5,
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "text.parse_math": False,  # A "$" in a user's label must not start mathtext.
    }
)


def create_figure(
    row_count: int,
    column_count: int,
    height: float,
    width: float = 7,
    **subplot_options: Any,
) -> tuple[Figure, np.ndarray]:
    """Create a figure with a grid of axes.

    Parameters
    ----------
    row_count, column_count
        The shape of the grid.
    height, width
        The figure's size in inches.
    **subplot_options
        Passed to `matplotlib.figure.Figure.subplots`.

    Returns
    -------
    tuple
        The figure, and its axes as a row × column array.
    """
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots(row_count, column_count, squeeze=False, **subplot_options)


def truncate_label(text: str, max_length: int = 28) -> str:
    """Collapse the whitespace in `text`, and cut it to `max_length` characters with an ellipsis."""
    text = " ".join(text.split())
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
