"""Figures of the listener's predictions: Figure 2 of Rubio-Fernández & Jara-Ettinger (2018), and the posterior of r."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from rsa_models.plotting import BLUE, ORANGE, create_figure, truncate_label

MAX_HEATMAP_ITEMS = 60


def plot_predictions(
    item_means: pd.DataFrame, predictions: Mapping[str, pd.DataFrame], axes_by_inference: Mapping[str, list[str]]
) -> Figure:
    """Plot item means against predictions, with a row for each of two variants and a column for each inference."""
    figure, axes = create_figure(2, 2, 5.4, width=5.8, sharex=True, sharey=True)
    for axes_row, (variant_name, prediction), colour in zip(axes, predictions.items(), (BLUE, ORANGE), strict=True):
        for axis, (inference, columns) in zip(axes_row, axes_by_inference.items(), strict=True):
            predicted = prediction[columns].to_numpy().ravel()
            observed = item_means[columns].to_numpy().ravel()
            axis.plot(predicted, observed, "o", color=colour, markersize=4, alpha=0.6, markeredgewidth=0)
            if np.ptp(predicted) > 1e-9:
                line_coefficients = np.polyfit(predicted, observed, 1)
                axis.plot([0, 1], np.polyval(line_coefficients, [0, 1]), color="black", linewidth=1)
            title = f"{inference.replace('_', ' ').capitalize()}, {variant_name} variant"
            axis.set(title=title, xlabel="prediction", ylabel="participants' mean", ylim=(-0.03, 1.03))
            axis.label_outer()
    return figure


def plot_redundancy_posterior(masses: pd.DataFrame, items: pd.DataFrame) -> Figure:
    """Plot `masses` (item × bin of r) as a heatmap, sorted by the `mean_redundancy` column of `items`."""
    step = 1 + len(items) // MAX_HEATMAP_ITEMS
    shown_items = items.sort_values("mean_redundancy", kind="stable").iloc[::step]
    row_index = range(len(shown_items))
    labels = [f"{truncate_label(str(item))} ({conditions})" for item, conditions in shown_items["conditions"].items()]

    figure, axes = create_figure(1, 1, 1 + 0.15 * len(shown_items), width=5)
    axis = axes[0, 0]
    extent = (0, 1, len(shown_items) - 0.5, -0.5)
    image = axis.imshow(masses.loc[shown_items.index], cmap="Blues", vmin=0, aspect="auto", extent=extent)
    axis.plot(shown_items["mean_redundancy"], row_index, "o", color=ORANGE, markersize=4)
    axis.set_yticks(row_index, labels, fontsize=7)
    axis.set(xlabel="the speaker's redundancy r", ylabel="item")
    figure.colorbar(image, label="posterior probability")
    return figure
