"""The figures that ArviZ draws, at the report's size."""

import warnings
from collections.abc import Callable

import arviz_plots as azp
import numpy as np
import xarray as xr
from matplotlib import pyplot
from matplotlib.figure import Figure

from rsa_models.evaluation.comparison import build_elpd_data
from rsa_models.inference import trees
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import MAX_PARETO_K, SAMPLE_DIMS
from rsa_models.plotting import BLUE

MAX_PANELS_ACROSS = 3
MAX_RANK_PANELS = 6
MAX_PLOTTED_K = 3.0  # A k that could not be estimated is infinite.
SIMULATED_LINE_COUNT = 30


def _draw_figure(plot: Callable[..., azp.PlotCollection], data: object, panel_count: int, **options: object) -> Figure:
    column_count = min(panel_count, MAX_PANELS_ACROSS)
    size = min(7, 3.2 * column_count + 1), 2.1 * np.ceil(panel_count / column_count) + 0.4
    with warnings.catch_warnings(action="ignore"):  # ArviZ warns about discrete data, which these plots allow for.
        collection = plot(
            data, backend="matplotlib", figure_kwargs={"figsize": size, "layout": "constrained"}, **options
        )
    figure = collection.viz["figure"].item()
    pyplot.close(figure)
    return figure


def plot_distributions(predictive_tree: xr.DataTree, group: str, labels: list[str]) -> Figure:
    """Plot the ECDF of each response in `labels` over those of replicates from `group`."""
    visuals = {"observed_dist": {"color": "black"}, "predictive_dist": {"color": BLUE}}
    line_count = min(SIMULATED_LINE_COUNT, predictive_tree[group].sizes["draw"])
    return _draw_figure(
        azp.plot_ppc_dist,
        predictive_tree,
        len(labels),
        var_names=labels,
        group=group,
        kind="ecdf",
        num_samples=line_count,
        visuals=visuals,
    )


def plot_loo_pit(predictive_tree: xr.DataTree) -> Figure:
    panel_count = len(predictive_tree["loo_pit"].data_vars)
    visuals = {"xlabel": {"text": "LOO-PIT"}, "ylabel": {"text": "ECDF less uniform"}, "remove_axis": False}
    return _draw_figure(
        azp.plot_ecdf_pit, predictive_tree, panel_count, group="loo_pit", sample_dims="trial", visuals=visuals
    )


def plot_ranks(fit: Fit) -> Figure:
    """Plot the chains' ranks for the theoretical parameters, and then others, up to `MAX_RANK_PANELS`."""
    parameters = sorted(fit.model_spec.population.parameters, key=lambda parameter: not parameter.theoretical)
    draws = fit.get_typical_draws()
    variables = {parameter.name: (SAMPLE_DIMS, draws[parameter.name]) for parameter in parameters[:MAX_RANK_PANELS]}
    tree = xr.DataTree.from_dict({"posterior": xr.Dataset(variables, trees.build_sample_coords(fit.draws.shape))})
    return _draw_figure(azp.plot_rank, tree, len(variables), col_wrap=MAX_PANELS_ACROSS)


def plot_energy(fit: Fit) -> Figure:
    return _draw_figure(azp.plot_energy, xr.DataTree.from_dict({"sample_stats": trees.build_stats_group(fit.draws)}), 2)


def plot_pareto_k(fit: Fit) -> Figure:
    elpd_data = build_elpd_data(fit.loo["elpd"].to_numpy(), np.minimum(fit.loo["pareto_k"].to_numpy(), MAX_PLOTTED_K))
    visuals = {"hlines": True, "xlabel": {"text": "trial"}}
    return _draw_figure(azp.plot_khat, elpd_data, 1, hline_values=[MAX_PARETO_K], visuals=visuals)
