"""The figures of the implicature analyses."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from rsa_models.implicature.lexicon import parse_numeral
from rsa_models.plotting import BLUE, ORANGE, create_figure

MAX_CONDITIONS_PER_PANEL = 12
MAX_LEGEND_STATES = 6
BAR_GROUP_WIDTH = 0.84
_ALPHA_TICKS = [0.5, 1, 2, 5, 10, 20]
_RMSE_LEVELS = np.array([0, 0.25, 0.5, 1, 2, 4, 8, 16])  # Above the minimum.
# The legend label, colour and marker of each column of the items' mean states.
_MEAN_STATE_STYLES = {"people": ("participants", BLUE, "o"), "listener": ("fitted listener", ORANGE, "^")}


def plot_condition_bets(
    conditions: pd.DataFrame, predicted: np.ndarray, observed: np.ndarray, standard_errors: np.ndarray
) -> Figure:
    """Plot Figure 2 of Goodman & Stuhlmüller (2013): predictions above bets, and numerals right of other words.

    Parameters
    ----------
    conditions
        Each condition's `word` and `access`.
    predicted, observed, standard_errors
        Bets out of 100, as condition × state.
    """
    numbers = [parse_numeral(word) or 0 for word in conditions["word"]]
    ordered = conditions.assign(number=numbers).reset_index(drop=True).sort_values(["number", "word", "access"])
    panels = [panel.head(MAX_CONDITIONS_PER_PANEL) for _, panel in ordered.groupby(ordered["number"] > 0)]
    figure, axes = create_figure(2, len(panels), 4.4, sharey=True, width_ratios=[len(panel) for panel in panels])
    for (upper_axis, lower_axis), panel in zip(axes.T, panels, strict=True):
        _draw_bar_groups(upper_axis, "Model", panel, predicted[panel.index], None)
        errors = np.nan_to_num(standard_errors[panel.index]).ravel()
        bars = _draw_bar_groups(lower_axis, "Participants", panel, observed[panel.index], errors)
    for axis in axes[:, 0]:
        axis.set_ylabel("bet")
    legend_states = np.unique(np.linspace(0, predicted.shape[1] - 1, MAX_LEGEND_STATES).round().astype(int))
    legend_bars = [bars[state] for state in legend_states]
    figure.legend(legend_bars, list(map(str, legend_states)), title="state", loc="outside right center")
    return figure


def _draw_bar_groups(
    axis: Axes, title: str, conditions: pd.DataFrame, bets: np.ndarray, errors: np.ndarray | None
) -> BarContainer:
    condition_count, state_count = bets.shape
    bar_width = BAR_GROUP_WIDTH / state_count
    offsets = (np.arange(state_count) + 0.5) * bar_width - BAR_GROUP_WIDTH / 2
    centres = np.arange(condition_count)[:, None] + offsets
    colours = colormaps["cividis"](np.linspace(0.95, 0.05, state_count))
    labels = [f"“{word}”\naccess {access}" for word, access in conditions[["word", "access"]].to_numpy()]
    axis.set_xticks(range(condition_count), labels)
    axis.set_title(title)
    error_style = {"linewidth": 1, "ecolor": ORANGE}
    return axis.bar(centres.ravel(), bets.ravel(), bar_width, yerr=errors, color=colours, error_kw=error_style)


def plot_rmse_surface(
    rmse: pd.DataFrame, optimum: Mapping[str, float], published: Mapping[str, float] | None
) -> Figure:
    """Plot contours of `rmse` (base rate × alpha), and mark the `optimum` and any `published` values."""
    figure, axes = create_figure(1, 1, 3.2, width=5)
    axis = axes[0, 0]
    levels = rmse.to_numpy().min() + _RMSE_LEVELS
    colours = colormaps["Blues_r"](np.linspace(0.15, 1, len(levels)))
    contours = axis.contourf(rmse.columns, rmse.index, rmse, levels, colors=colours, extend="max")
    figure.colorbar(contours, label="RMSE", format="%.1f")
    axis.plot(optimum["alpha"], optimum["base_rate"], "o", color="white", markeredgecolor="black", label="optimum")
    if published:
        point = (published["alpha"], published["base_rate"])
        axis.plot(*point, "s", color=ORANGE, markeredgecolor="black", label="published")
    _label_alpha_axis(axis, "base rate")
    axis.legend(loc="lower right")
    return figure


def plot_rmse_curve(rmse: pd.Series, optimal_alpha: float, optimal_rmse: float) -> Figure:
    """Plot `rmse` against its index, alpha, for a study whose measured priors replace the base rate."""
    figure, axes = create_figure(1, 1, 3.2, width=5)
    axis = axes[0, 0]
    axis.plot(rmse.index, rmse, color=BLUE)
    axis.plot(optimal_alpha, optimal_rmse, "o", color="white", markeredgecolor="black", label="optimum")
    _label_alpha_axis(axis, "RMSE")
    axis.legend()
    return figure


def _label_alpha_axis(axis: Axes, y_label: str) -> None:
    axis.set(xscale="log", xlabel="alpha", ylabel=y_label)
    axis.set_xticks(_ALPHA_TICKS, [f"{tick:g}" for tick in _ALPHA_TICKS])


def plot_item_mean_states(mean_states: pd.DataFrame) -> Figure:
    """Plot each item's mean state, in the responses and the fitted belief, against that of its prior."""
    figure, axes = create_figure(1, 1, 3.4, width=4.6)
    axis = axes[0, 0]
    for column in mean_states.columns.drop("prior_mean"):
        label, colour, marker = _MEAN_STATE_STYLES[column]
        axis.plot(mean_states["prior_mean"], mean_states[column], marker, color=colour, markersize=4, label=label)
    axis.set(xlabel="mean of the item's prior", ylabel="mean state")
    axis.legend()
    return figure
