"""The figures of the comparison, the participants' estimates and the condition checks."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from rsa_models.plotting import BLUE, GREY, ORANGE, create_figure, truncate_label

MIN_WIDTH = 5.5  # In inches, which a legend of one line needs.
MAX_CONDITION_PANELS = 12
MAX_MEASURES_A_PANEL = 7
MAX_RANGE_WITH_MINOR_LABELS = 30


def create_panels(count: int, max_across: int, height: float, **options: bool) -> tuple[Figure, list[Axes]]:
    """Return a figure with `count` axes, in rows of the given `height` in inches."""
    column_count = min(count, max_across)
    row_count = int(np.ceil(count / column_count))
    figure, axes = create_figure(
        row_count, column_count, row_count * height + 0.4, width=min(7, 3.4 * column_count + 0.4), **options
    )
    for unused_axis in axes.flat[count:]:
        unused_axis.remove()
    return figure, list(axes.flat[:count])


def _add_legend(figure: Figure, axis: Axes) -> None:
    figure.legend(*axis.get_legend_handles_labels(), loc="outside lower center", ncols=5)


def plot_comparison(ranking: pd.DataFrame) -> Figure:
    figure, axes = create_panels(ranking["data"].nunique(), 2, 0.7 + 0.24 * ranking["variant"].nunique())
    figure.set_figwidth(max(MIN_WIDTH, figure.get_figwidth()))
    for axis, (data_name, rows) in zip(axes, ranking.groupby("data", sort=False), strict=True):
        is_trusted, y = (rows["verdict"] != "untrusted").to_numpy(), np.arange(len(rows))
        axis.axvline(0, color=GREY, lw=0.7)
        axis.errorbar(
            rows["elpd_diff"], y, xerr=2 * np.hypot(rows["dse"].fillna(0), rows["mcse"]), fmt="none", color=BLUE
        )
        axis.scatter(rows["elpd_diff"], y, 25, np.where(is_trusted, BLUE, "white"), edgecolors=BLUE, zorder=3)
        axis.set_yticks(y, rows["variant"] + np.where(is_trusted, "", " (untrusted)"))
        axis.set(
            title=f"{str(data_name).capitalize()} trials",
            xlabel="elpd against the best, ± 2 SE",
            ylim=(len(y) - 0.5, -0.5),
        )
    return figure


def _format_minor_tick(value: float, _: int) -> str:
    leading_digit = f"{value:e}"[0]
    return f"{value:g}" if leading_digit in "25" else ""


def plot_participants(estimates: pd.DataFrame, typical_values: pd.Series) -> Figure:
    figure, axes = create_panels(estimates["parameter"].nunique(), 3, 2.2)
    figure.set_figwidth(max(MIN_WIDTH, figure.get_figwidth()))
    for axis, (name, rows) in zip(axes, estimates.groupby("parameter", sort=False), strict=True):
        rows, x = rows.sort_values("median"), np.arange(len(rows))
        axis.vlines(x, rows["lower"], rows["upper"], color=BLUE, alpha=0.35, lw=1)
        axis.plot(x, rows["median"], ".", color=BLUE, ms=3, label="each participant's median, with a 95% interval")
        axis.axhline(typical_values[name], color=ORANGE, lw=1, ls="--", label="the population's median")
        axis.set(title=truncate_label(str(name).replace("_", " "), 32), xlabel="participants, in order", xticks=[])
        if rows["upper"].max() > 1 and rows["lower"].min() > 0:
            axis.set_yscale("log")
            axis.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            is_narrow = rows["upper"].max() < MAX_RANGE_WITH_MINOR_LABELS * rows["lower"].min()
            axis.yaxis.set_minor_formatter(FuncFormatter(_format_minor_tick) if is_narrow else NullFormatter())
    _add_legend(figure, axes[0])
    return figure


def _draw_check(axis: Axes, x: np.ndarray, rows: pd.DataFrame, line_width: float) -> None:
    axis.vlines(x, rows["lower"], rows["upper"], color=BLUE, lw=line_width, alpha=0.35, label="predicted, 95%")
    axis.plot(x, rows["predicted"], "_", color=BLUE)
    axis.plot(x, rows["observed"], "o", color="black", ms=3, label="observed")


def plot_conditions(checks: pd.DataFrame, axis_labels: Mapping[str, str]) -> Figure:
    """Plot a panel for each of a few conditions, or else a scatter plot for each response, by its label."""
    measure_count = checks.groupby("condition").size().max()
    if checks["condition"].nunique() <= MAX_CONDITION_PANELS and measure_count <= MAX_MEASURES_A_PANEL:
        figure, axes = create_panels(checks["condition"].nunique(), 3, 1.6, sharey=True)
        for axis, (condition, rows) in zip(axes, checks.groupby("condition"), strict=True):
            _draw_check(axis, np.arange(len(rows)), rows, line_width=5)
            tick_labels = [truncate_label(measure, 12) for measure in rows["measure"]]
            axis.set_xticks(range(len(rows)), tick_labels, fontsize=7, rotation=0 if len(rows) < 5 else 45)
            axis.set(title=truncate_label(str(condition)), xlim=(-0.5, len(rows) - 0.5))
        figure.supylabel(next(iter(axis_labels.values())), fontsize=8.5)
    else:
        figure, axes = create_panels(checks["group"].nunique(), 3, 3)
        for axis, (label, rows) in zip(axes, checks.groupby("group", sort=False), strict=True):
            axis.axline((0.5, 0.5), slope=1, color=GREY, lw=0.7)
            _draw_check(axis, rows["predicted"].to_numpy(), rows, line_width=2)
            axis.set(title=truncate_label(str(label)), xlabel=f"predicted {axis_labels[str(label)]}", ylabel="observed")
    _add_legend(figure, axes[0])
    return figure


def plot_distances(checks: pd.DataFrame, cluster_name: str) -> Figure:
    """Plot each participant's distance from the expected answers."""
    figure, axes = create_figure(1, 1, 2.6, width=MIN_WIDTH)
    axis = axes[0, 0]
    _draw_check(axis, np.arange(len(checks)), checks.sort_values("predicted"), line_width=1.5)
    axis.set(xlabel=f"{cluster_name}, in order", ylabel="distance from expected", xticks=[])
    _add_legend(figure, axis)
    return figure
