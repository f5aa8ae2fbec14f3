"""The posterior mass of one mode, by bridge sampling (Meng & Wong, 1996)."""

from collections.abc import Callable

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.special import expit

from rsa_models.inference.posterior import Parameterization, Posterior
from rsa_models.inference.rotation import estimate_correlation
from rsa_models.model.draws import Draws

LOG_RATIO_MARGIN = 300
MAX_POINT_VALUES = 10_000_000  # Draws are thinned to this many coordinates in all.
MAX_DIAGONAL_SHARE = 0.5


def estimate_log_mass(
    fitting_points: np.ndarray,
    points: np.ndarray,
    compute_log_density: Callable[[np.ndarray], np.ndarray],
    correlated_count: int,
    rng: np.random.Generator,
) -> float:
    """Return the log of the density's integral over one mode.

    Parameters
    ----------
    fitting_points, points : numpy.ndarray
        Two sets of draws from that mode, as draw × coordinate. The first fits a normal proposal.
    compute_log_density : callable
        From points to their unnormalised log-densities.
    correlated_count : int
        The proposal's coordinates after this many are independent.
    """
    mean = fitting_points.mean(axis=0)
    scale, correlation = estimate_correlation(fitting_points - mean, correlated_count)
    # Shrink the correlations, which few draws determine poorly.
    diagonal_share = min(correlated_count / len(fitting_points), MAX_DIAGONAL_SHARE)
    covariance = (1 - diagonal_share) * correlation + diagonal_share * np.eye(correlated_count)
    correlated_proposal = stats.multivariate_normal(cov=covariance)

    def compute_log_ratios(scores: np.ndarray) -> np.ndarray:
        leading_scores, other_scores = np.split(scores, [correlated_count], axis=1)
        log_proposal = correlated_proposal.logpdf(leading_scores) + stats.norm.logpdf(other_scores).sum(axis=1)
        return compute_log_density(mean + scale * scores) - log_proposal + np.log(scale).sum()

    proposal_scores = rng.normal(size=points.shape)
    proposal_scores[:, :correlated_count] = correlated_proposal.rvs(len(points), rng).reshape(len(points), -1)
    posterior_ratios = compute_log_ratios((points - mean) / scale)
    # A ratio beyond these bounds counts as 0 or 1 in the equation, whatever its value.
    lower, upper = posterior_ratios.min() - LOG_RATIO_MARGIN, posterior_ratios.max() + LOG_RATIO_MARGIN
    proposal_ratios = np.nan_to_num(compute_log_ratios(proposal_scores), nan=lower).clip(lower, upper)

    def compute_residual(log_mass: float) -> float:
        return expit(proposal_ratios - log_mass).sum() - expit(log_mass - posterior_ratios).sum()

    return brentq(compute_residual, lower, upper)


def estimate_mode_log_masses(posterior: Posterior, draws: Draws, weights: np.ndarray | None) -> np.ndarray:
    """Return estimates of the log mass of the mode that `draws` are from: one from each half of each chain.

    The other halves fit each estimate's proposal.
    """
    population, rng = posterior.model_spec.population, np.random.default_rng(posterior.model_spec.study.seed)
    draws = draws.thin_to(MAX_POINT_VALUES // population.coordinate_count)
    parameterization = Parameterization.from_draws(population, draws)
    (workspace,) = posterior.create_density_workspaces(parameterization, weights)
    # The sampler's density omits this constant Jacobian, which differs between modes.
    log_jacobian = np.linalg.slogdet(parameterization.axes).logabsdet

    def compute_log_density(points: np.ndarray) -> np.ndarray:
        return np.array([workspace.compute_outputs(point)[0] for point in points]) + log_jacobian

    half_length = draws.shape[1] // 2
    chains = np.reshape([parameterization.to_point(state) for state in draws], (*draws.shape, -1))
    halves = chains[:, : 2 * half_length].reshape(2 * len(chains), half_length, -1)
    hyperparameter_count, log_masses = population.hyperparameter_terms.stop, []
    for index, half in enumerate(halves):
        other_points = np.concatenate(np.delete(halves, index, axis=0))
        log_masses.append(estimate_log_mass(other_points, half, compute_log_density, hyperparameter_count, rng))
    return np.array(log_masses)
