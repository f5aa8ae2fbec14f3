"""The figures of the validation and planning pages."""

from collections.abc import Mapping
from textwrap import fill

import pandas as pd
from matplotlib.figure import Figure

from rsa_models.plotting import BLUE, GREY, ORANGE
from rsa_models.report.figures import create_panels


def _format_panel_title(name: object) -> str:
    return fill(str(name).replace("_", " "), 24)


def plot_curves(table: pd.DataFrame, x_column: str, titles: Mapping[str, str], targets: Mapping[str, float]) -> Figure:
    """Plot each column of `titles` against `x_column`, with its band if `NAME_lower` exists, and its target line."""
    figure, axes = create_panels(len(titles), 3, 2.4)
    for axis, (name, title) in zip(axes, titles.items(), strict=True):
        axis.plot(table[x_column], table[name], "o-", color=BLUE, ms=4)
        if f"{name}_lower" in table:
            axis.fill_between(
                table[x_column], table[f"{name}_lower"], table[f"{name}_upper"], color=BLUE, alpha=0.2, lw=0
            )
        if name in targets:
            axis.axhline(targets[name], color=ORANGE, lw=1, ls="--")
        axis.set(title=title, xlabel=x_column.replace("_", " "))
    return figure


def plot_rank_bands(bands: pd.DataFrame) -> Figure:
    figure, axes = create_panels(bands["quantity"].nunique(), 4, 1.4, sharey=True, sharex=True)
    for axis, (name, rows) in zip(axes, bands.groupby("quantity", sort=False), strict=True):
        quantile = rows["quantile"]
        axis.fill_between(quantile, rows["lower"] - quantile, rows["upper"] - quantile, color=GREY, alpha=0.3, lw=0)
        axis.plot(quantile, rows["share_below"] - quantile, color=BLUE)
        axis.set_title(_format_panel_title(name), fontsize=7)
    figure.supxlabel("rank of the true value, as a quantile", fontsize=8.5)
    figure.supylabel("share of ranks below it, less the expected share", fontsize=8.5)
    return figure


def plot_recovery(ranks: pd.DataFrame) -> Figure:
    figure, axes = create_panels(ranks["quantity"].nunique(), 4, 1.7)
    for axis, (name, rows) in zip(axes, ranks.groupby("quantity", sort=False), strict=True):
        mean_truth = rows["truth"].mean()
        axis.axline((mean_truth, mean_truth), slope=1, color=GREY, lw=0.7)
        axis.plot(rows["truth"], rows["mean"], ".", color=BLUE, ms=3)
        axis.set_title(_format_panel_title(name), fontsize=7)
    figure.supxlabel("true value", fontsize=8.5)
    figure.supylabel("posterior mean", fontsize=8.5)
    return figure
