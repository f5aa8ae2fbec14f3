"""A fit's predictive draws as a small ArviZ tree, and its LOO-PIT values."""

import warnings

import arviz_stats as azs
import numpy as np
import pandas as pd
import xarray as xr

from rsa_models.arrays import NUMPY
from rsa_models.evaluation.replicates import Replicates
from rsa_models.inference import trees
from rsa_models.inference.loo import SAMPLE_DIMS, compute_importance_weights

MAX_RESPONSE_VALUES = 1000  # Of each scored response. A larger study is represented by a random sample of trials.
CALIBRATION_QUANTILES = np.arange(1, 20) / 20


def _sample_measures(
    observed: np.ndarray, response_rows: list[slice], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the measure and the trial indices of a sample, as response × value, with one measure a trial."""
    is_measured = ~np.isnan(observed)
    trial_order = rng.permutation(observed.shape[1])
    trial_indices = [trial_order[is_measured[rows].any(axis=0)[trial_order]] for rows in response_rows]
    sample_size = min(MAX_RESPONSE_VALUES, *map(len, trial_indices))
    trials = np.sort([each[:sample_size] for each in trial_indices])
    priorities = rng.random(observed.shape) * is_measured
    measures = [
        rows.start + priorities[rows, each].argmax(axis=0) for rows, each in zip(response_rows, trials, strict=True)
    ]
    return np.array(measures), trials


def build_predictive_tree(replicates: Replicates, prior_replicates: Replicates | None = None) -> xr.DataTree:
    """Return `observed_data`, `posterior_predictive` and `loo_pit`, with one variable for each scored response.

    Each variable has one measure of each trial, drawn at random, so that its values are not tied to each other.
    """
    model_spec, draws = replicates.model_spec, replicates.draws
    assert draws
    # `Replicates` uses `default_rng(seed)`, and this stream must be independent of that.
    rng, trial_model = np.random.default_rng([model_spec.study.seed, 1]), model_spec.trial_model
    labels, observed = list(trial_model.measure_rows), trial_model.compute_measures(trial_model.observed)
    rows, trials = _sample_measures(observed, list(trial_model.measure_rows.values()), rng)
    distinct_trials, trial_positions = np.unique(trials, return_inverse=True)

    def build_group(values: np.ndarray, sample_shape: tuple[int, ...]) -> xr.Dataset:
        by_response = np.moveaxis(values.reshape(*sample_shape, *rows.shape), -2, 0)
        dims = (*SAMPLE_DIMS[: len(sample_shape)], "trial")
        variables = {label: (dims, array) for label, array in zip(labels, by_response, strict=True)}
        return xr.Dataset(variables, {**trees.build_sample_coords(sample_shape), "trial": np.arange(trials.shape[1])})

    def build_replicate_group(source: Replicates) -> xr.Dataset:
        return build_group(np.array([measures[rows, trials] for measures in source]), source.sample_shape)

    log_likelihood = np.array(
        [
            model_spec.compute_log_likelihood(model_spec.compute_values(NUMPY, state)).by_trial[distinct_trials]
            for state in draws
        ]
    ).reshape(*draws.shape, -1)
    groups = {
        "posterior": xr.Dataset(
            {"population": ((*SAMPLE_DIMS, "term"), draws.population)}, trees.build_sample_coords(draws.shape)
        ),
        "observed_data": build_group(observed[rows, trials], ()),
        "posterior_predictive": build_replicate_group(replicates),
        "log_likelihood": build_group(log_likelihood[..., trial_positions], draws.shape),
    }
    if prior_replicates:
        groups["prior_predictive"] = build_replicate_group(prior_replicates)
    tree = xr.DataTree.from_dict(groups)

    # A trial is left out whole, so all its responses share one set of weights.
    log_weights, pareto_k = compute_importance_weights(log_likelihood)
    with warnings.catch_warnings(action="ignore"):  # The diagnostics report high Pareto k.
        pit = azs.loo_pit(
            tree,
            log_weights=build_group(log_weights[..., trial_positions], draws.shape),
            pareto_k=build_group(pareto_k[trial_positions], ()),
            random_state=model_spec.study.seed,
        )
    # A calibrated response exceeds all n draws once in n + 1 times, but a PIT of exactly 1 would count as a misfit.
    draw_count = len(replicates)
    tree["loo_pit"] = pit.map(lambda values: (draw_count * values + rng.random(values.shape)) / (draw_count + 1))
    return tree


def tabulate_calibration(predictive_tree: xr.DataTree) -> pd.DataFrame:
    """Return the share of each response's LOO-PIT values below each quantile."""
    rows = [
        (label, quantile, float((values.to_numpy() <= quantile).mean()))
        for label, values in predictive_tree["loo_pit"].data_vars.items()
        for quantile in CALIBRATION_QUANTILES
    ]
    return pd.DataFrame(rows, columns=["group", "quantile", "share_below"])
