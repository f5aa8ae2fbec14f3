"""The statistics of Rubio-Fernández & Jara-Ettinger (2018): predictions at fixed parameters against responses."""

import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats

from rsa_models.arrays import NUMPY
from rsa_models.common_ground.layout import Layout
from rsa_models.common_ground.listener import Listener
from rsa_models.common_ground.published import VARIANT_PARAMETERS
from rsa_models.common_ground.redundancy import Method
from rsa_models.exceptions import UnsupportedAnalysisError

RESAMPLE_COUNT = 4000
MIN_POINT_COUNT = 6


def group_pad_axes(layout: Layout) -> dict[str, list[str]]:
    """Return the response columns of the two inferences: `blind_spot` and `referents`."""
    return {"blind_spot": layout.axes[:2], "referents": layout.axes[2:]}


def predict_items(layout: Layout, method: Method) -> dict[str, pd.DataFrame]:
    """Predict each item's pad positions and `mean_redundancy`, for each variant at its published parameters."""
    listener = Listener(list(layout.items.values()), layout.pad_readout, method, with_redundancy=True)
    item_index = np.arange(len(layout.items))
    weight_index = listener.build_weight_index(np.zeros_like(item_index))
    predictions = {}
    for variant_name, ((a, b), uncooperativeness) in VARIANT_PARAMETERS.items():
        betas = [(np.array([a]), np.array([b]))] * listener.feature_count
        outputs = listener.compute_posterior(NUMPY, betas, np.array([uncooperativeness]), item_index, weight_index)
        positions, redundancy_by_feature = np.split(outputs, [len(layout.axes)])
        table = pd.DataFrame(positions.T, index=list(layout.items), columns=layout.axes)
        predictions[variant_name] = table.assign(mean_redundancy=redundancy_by_feature.mean(axis=0))
    return predictions


def compute_pad_positions(trials: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Return each trial's responses as pad positions. A click counts as the position of its cell."""
    if "blind_spot" not in trials:
        return trials[layout.axes]
    positions = [layout.position[:, trials[question].map(layout.cells.index)] for question in layout.questions]
    return pd.DataFrame(np.concatenate(positions).T, index=trials.index, columns=layout.axes)


def compute_correlation(first: np.ndarray, second: np.ndarray, axis: int = -1) -> np.ndarray:
    """Return Pearson's r along `axis`, or NaN where either array is constant to within rounding error."""
    with warnings.catch_warnings(action="ignore", category=stats.DegenerateDataWarning):
        correlation = stats.pearsonr(first, second, axis=axis).statistic
    is_variable = (np.ptp(first, axis) > 1e-12) & (np.ptp(second, axis) > 1e-12)
    return np.where(is_variable, correlation, np.nan)


def bootstrap_correlations(
    item_means: pd.DataFrame, predictions: Mapping[str, pd.DataFrame], seed: int
) -> pd.DataFrame:
    """Correlate each variant with the item means. As published, x and y are pooled and points are resampled.

    Parameters
    ----------
    item_means
        Item × the axes of one inference.
    predictions
        The result of `predict_items`.
    seed
        The seed of the bootstrap.

    Returns
    -------
    pandas.DataFrame
        The rows `full`, `lesioned` and `difference`, with the `estimate` and its 95% interval, `lower` to `upper`.
    """
    tables = (item_means, predictions["full"], predictions["lesioned"])
    samples = [table[item_means.columns].to_numpy().ravel() for table in tables]

    def correlate_variants(observed: np.ndarray, full: np.ndarray, lesioned: np.ndarray, axis: int = -1) -> np.ndarray:
        full_correlation = compute_correlation(observed, full, axis)
        lesioned_correlation = compute_correlation(observed, lesioned, axis)
        return np.array([full_correlation, lesioned_correlation, full_correlation - lesioned_correlation])

    if item_means.size < MIN_POINT_COUNT:
        raise UnsupportedAnalysisError(f"it needs at least {MIN_POINT_COUNT} points, and has {item_means.size}")
    estimates = correlate_variants(*samples)
    if np.isnan(estimates).any():
        raise UnsupportedAnalysisError("the responses or the predictions do not vary")
    with warnings.catch_warnings(action="ignore"):  # In a small study, a resample may be constant.
        bootstrap = stats.bootstrap(
            samples,
            correlate_variants,
            paired=True,
            n_resamples=RESAMPLE_COUNT,
            batch=200,
            method="percentile",
            rng=seed,
        )
    lower, upper = np.nanquantile(bootstrap.bootstrap_distribution, [0.025, 0.975], axis=-1)
    return pd.DataFrame({"estimate": estimates, "lower": lower, "upper": upper}, ["full", "lesioned", "difference"])


def correlate_participants(trials: pd.DataFrame, positions: pd.DataFrame, prediction: pd.DataFrame) -> pd.Series:
    """Correlate each participant's `positions` (trial × axis) with one variant's `prediction` (item × axis)."""
    observed = positions.to_numpy()
    predicted = prediction.loc[trials["item"], positions.columns].to_numpy()
    correlations = {
        participant: float(compute_correlation(observed[row_index].ravel(), predicted[row_index].ravel()))
        for participant, row_index in trials.groupby("participant").indices.items()
    }
    return pd.Series(correlations)


def compute_redundancy_posterior(layout: Layout, bin_count: int = 10) -> np.ndarray:
    """Compute P(r in each equal bin | utterances) as item × bin, for the published full variant and one feature."""
    (a, b), u = VARIANT_PARAMETERS["full"]
    event_count = len(layout.questions) * len(layout.cells)
    listener = Listener(list(layout.items.values()), np.zeros((0, event_count)))  # The evidence is the only output.
    if listener.feature_count > 1:
        raise UnsupportedAnalysisError("it is drawn for one feature; the items table has its mean over the features")

    # The evidence is Σ_j c_j r^j (1 − r)^(n − j), so the posterior is a mixture of Beta(a + j, b + n − j).
    degree = len(layout.displays)
    powers = np.arange(degree + 1)
    draft_weights = u**powers * (1 - u) ** (degree - powers)
    coefficients = draft_weights @ listener.table.reshape(-1, degree + 1, degree + 1)
    component_weights = coefficients * listener.rule.compute_weights(NUMPY, a, b)
    bin_edges = np.linspace(0, 1, bin_count + 1)
    component_masses = np.diff(stats.beta.cdf(bin_edges, a + powers[:, None], b + degree - powers[:, None]))
    return component_weights @ component_masses / component_weights.sum(axis=1, keepdims=True)


def tabulate_item_errors(item_means: pd.DataFrame, predictions: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Return the Euclidean distance of each variant from `item_means` (item × axis), in columns `miss_VARIANT`."""
    distances = {
        f"miss_{variant_name}": np.linalg.norm(prediction[item_means.columns] - item_means, axis=1)
        for variant_name, prediction in predictions.items()
    }
    return pd.DataFrame(distances, index=item_means.index)
