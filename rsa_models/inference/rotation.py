"""The axes along which the sampler moves the hyperparameters. They change its speed, not the posterior."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from rsa_models.model.draws import MIN_VARIANCE

MIN_CORRELATION = 0.8  # Weaker ones cost little, and a short run can show them by chance.
MIN_EIGENVALUE = 1e-6


def estimate_correlation(deviations: np.ndarray, leading_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the standard deviation of each column of `deviations`, and the correlations of the leading columns."""
    scale = np.sqrt(deviations.var(axis=0) + MIN_VARIANCE)
    scores = deviations[:, :leading_count] / scale[:leading_count]
    return scale, scores.T @ scores / len(scores)


def estimate_axes(draws: np.ndarray) -> np.ndarray:
    """Return a matrix whose columns are the principal axes of each group of strongly correlated variables.

    NUTS with a diagonal mass matrix is slow on a ridge, unless the ridge lies along a coordinate axis.

    Parameters
    ----------
    draws : numpy.ndarray
        Chain × draw × variable. Differences between chains are ignored, since the chains may be in different modes.
    """
    deviations = (draws - draws.mean(axis=1, keepdims=True)).reshape(-1, draws.shape[-1])
    scale, correlation = estimate_correlation(deviations, draws.shape[-1])
    _, group_index = connected_components(np.abs(correlation) > MIN_CORRELATION, directed=False)
    axes = np.eye(len(scale))
    for group in np.flatnonzero(np.bincount(group_index) > 1):
        members = np.flatnonzero(group_index == group)
        eigenvalues, eigenvectors = np.linalg.eigh(correlation[np.ix_(members, members)])
        lengths = np.sqrt(np.maximum(eigenvalues, MIN_EIGENVALUE))
        axes[np.ix_(members, members)] = scale[members, None] * eigenvectors * lengths
    return axes
