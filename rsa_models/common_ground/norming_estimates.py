"""Estimates of the speaker's redundancy and uncooperativeness from the descriptions that respondents chose.

Under the speaker model, with each respondent's own r for each feature:

    P(a redundant adjective)    = r
    P(an ambiguous description) = u · Π (1 − r), over the features that would each identify the target
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from rsa_models.common_ground.production.trials import get_features

DRAW_COUNT = 4000
BETA_PRIOR_SD = 2.0  # Of the normal priors on the Beta's logit mean and log concentration.
TRANSFER_SD = 0.5  # In logits: how far a listener's belief about speakers may be from the respondents' behaviour.
LOG2_NODE_COUNT = 8  # Of the quasi-random nodes over one respondent's r.
_LOGIT_MEAN_GRID = np.linspace(-7, 7, 561)
_LOG_CONCENTRATION_GRID = np.linspace(-5, 7, 121)
_UNCOOPERATIVENESS_GRID = special.expit(np.linspace(-12, 12, 961))

_COLUMNS = [
    *("parameter", "count", "out_of", "maximum_likelihood"),
    *("mean", "median", "lower", "upper", "prior_lower", "prior_upper"),
]


class Estimate(NamedTuple):
    maximum_likelihood: float
    draws: np.ndarray  # From the posterior.


def estimate_speaker_parameters(trials: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Estimate each quantity that cleaned production or norming `trials` identify.

    Parameters
    ----------
    trials
        A table with `participant`, and `sufficient_FEATURE` and `said_FEATURE` for each feature.
    seed
        The seed of the posterior draws.

    Returns
    -------
    pandas.DataFrame
        A row for each feature's `redundancy_a`, `redundancy_b` and `redundancy_mean`, for the raw `share_ambiguous`,
        and for `uncooperativeness`. `prior_lower` and `prior_upper` bound the 95% prior for a hierarchical fit.
    """
    rng = np.random.default_rng(seed)
    features = get_features(trials)
    respondent_index, _ = pd.factorize(trials["participant"])
    is_sufficient = trials[[f"sufficient_{feature}" for feature in features]].to_numpy(bool)
    is_mentioned = trials[[f"said_{feature}" for feature in features]].to_numpy(bool)
    needs_adjective = is_sufficient.any(axis=1)
    is_ambiguous = needs_adjective & ~(is_sufficient & is_mentioned).any(axis=1)

    rows = []
    respondent_shapes = np.ones((respondent_index.max() + 1, len(features), 2))
    has_beta = (~is_sufficient).any(axis=0)
    for feature_index in np.flatnonzero(has_beta):
        is_opportunity = ~is_sufficient[:, feature_index]
        is_redundant = is_opportunity & is_mentioned[:, feature_index] & ~is_ambiguous
        redundant_counts = np.bincount(respondent_index, is_redundant)
        opportunity_counts = np.bincount(respondent_index, is_opportunity)
        estimates = fit_redundancy_beta(redundant_counts, opportunity_counts, rng)
        suffix = f"_{features[feature_index]}" if len(features) > 1 else ""
        for name, estimate in estimates.items():
            is_prior = name == "redundancy_mean"
            rows.append(_summarize_estimate(name + suffix, is_redundant[is_opportunity], estimate, is_prior))
        # Update the Beta by each respondent's own mentions. Those in ambiguous descriptions also have probability r.
        mention_counts = np.bincount(respondent_index, is_opportunity & is_mentioned[:, feature_index])
        a = estimates["redundancy_a"].maximum_likelihood + mention_counts
        b = estimates["redundancy_b"].maximum_likelihood + opportunity_counts - mention_counts
        respondent_shapes[:, feature_index] = np.column_stack([a, b])

    if needs_adjective.any():
        outcomes = is_ambiguous[needs_adjective]
        share_draws = rng.beta(outcomes.sum() + 0.5, (~outcomes).sum() + 0.5, DRAW_COUNT)  # Jeffreys prior.
        rows.append(_summarize_estimate("share_ambiguous", outcomes, Estimate(outcomes.mean(), share_draws), False))

    # A trial identifies u only if r is estimated for every feature that would identify its target.
    is_informative = needs_adjective & ~is_sufficient[:, ~has_beta].any(axis=1)
    if is_informative.any():
        outcomes = is_ambiguous[is_informative]
        estimate = fit_uncooperativeness(
            respondent_shapes, respondent_index[is_informative], is_sufficient[is_informative], outcomes, rng
        )
        rows.append(_summarize_estimate("uncooperativeness", outcomes, estimate, True))
    return pd.DataFrame(rows, columns=_COLUMNS)


def fit_redundancy_beta(
    redundant_counts: np.ndarray, opportunity_counts: np.ndarray, rng: np.random.Generator
) -> dict[str, Estimate]:
    """Fit a beta-binomial to each respondent's count of redundant adjectives out of `opportunity_counts`.

    Returns
    -------
    dict
        The estimates of `redundancy_a`, `redundancy_b` and `redundancy_mean`, with draws from a grid posterior.
    """
    count_pairs, multiplicities = np.unique([redundant_counts, opportunity_counts], axis=1, return_counts=True)

    def compute_log_likelihood(point: np.ndarray) -> np.ndarray:
        logit_mean, log_concentration = point
        a = special.expit(logit_mean) * np.exp(log_concentration)
        b = special.expit(-logit_mean) * np.exp(log_concentration)
        log_likelihood = np.zeros_like(a)
        for (successes, opportunities), multiplicity in zip(count_pairs.T, multiplicities, strict=True):
            log_likelihood += multiplicity * stats.betabinom.logpmf(successes, opportunities, a, b)
        return log_likelihood

    grid = np.reshape(np.meshgrid(_LOGIT_MEAN_GRID, _LOG_CONCENTRATION_GRID), (2, -1))
    grid_log_likelihood = compute_log_likelihood(grid)
    optimum = optimize.minimize(
        lambda point: -compute_log_likelihood(point),
        grid[:, grid_log_likelihood.argmax()],
        method="Nelder-Mead",
        bounds=optimize.Bounds(grid.min(axis=1), grid.max(axis=1)),
        tol=1e-8,
    )
    log_prior = stats.norm.logpdf(grid, scale=BETA_PRIOR_SD).sum(axis=0)
    draws = grid[:, _draw_grid_indices(grid_log_likelihood + log_prior, rng)]

    logit_mean, log_concentration = np.column_stack([optimum.x, draws])
    mean, concentration = special.expit(logit_mean), np.exp(log_concentration)
    quantities = {
        "redundancy_a": mean * concentration,
        "redundancy_b": (1 - mean) * concentration,
        "redundancy_mean": mean,
    }
    return {name: Estimate(values[0], values[1:]) for name, values in quantities.items()}


def fit_uncooperativeness(
    respondent_shapes: np.ndarray,
    respondent_index: np.ndarray,
    is_sufficient: np.ndarray,
    is_ambiguous: np.ndarray,
    rng: np.random.Generator,
) -> Estimate:
    """Estimate one u for all respondents, integrating over each respondent's r.

    Parameters
    ----------
    respondent_shapes
        The Beta distribution of r, as respondent × feature × (a, b).
    respondent_index
        The respondent of each trial that needs an adjective.
    is_sufficient
        Trial × feature: whether mentioning the feature would identify the target.
    is_ambiguous
        Whether each trial's description was ambiguous.
    rng
        The random generator of the posterior draws.
    """
    respondent_count = len(respondent_shapes)
    conditions, condition_index = np.unique(is_sufficient, axis=0, return_inverse=True)
    outcome_counts = np.zeros((respondent_count, len(conditions), 2))  # Of unique and of ambiguous descriptions.
    np.add.at(outcome_counts, (respondent_index, condition_index, is_ambiguous.astype(int)), 1)

    # Respondents with equal shapes and counts have equal likelihoods.
    profiles = np.hstack([table.reshape(respondent_count, -1) for table in (respondent_shapes, outcome_counts)])
    _, representatives, multiplicities = np.unique(profiles, axis=0, return_index=True, return_counts=True)
    unique_counts, ambiguous_counts = outcome_counts[representatives].T[..., None]  # Condition × respondent × 1.
    ambiguous_draft = _compute_ambiguous_draft_probabilities(respondent_shapes[representatives], conditions)

    def compute_log_likelihood(uncooperativeness: float) -> float:
        probability = uncooperativeness * ambiguous_draft
        by_condition = special.xlogy(ambiguous_counts, probability) + special.xlog1py(unique_counts, -probability)
        by_respondent = special.logsumexp(by_condition.sum(axis=0), axis=-1)
        return float(multiplicities @ by_respondent)

    grid = _UNCOOPERATIVENESS_GRID
    grid_log_likelihood = np.array([compute_log_likelihood(value) for value in grid])
    log_prior = np.log(grid * (1 - grid)) / 2  # Beta(0.5, 0.5), as a density on the grid's logit scale.
    optimum = optimize.minimize_scalar(lambda value: -compute_log_likelihood(value), bounds=(0, 1))
    return Estimate(optimum.x, grid[_draw_grid_indices(grid_log_likelihood + log_prior, rng)])


def _compute_ambiguous_draft_probabilities(shapes: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    """Return Π (1 − r) over each condition's sufficient features, as condition × respondent × equiprobable node."""
    sobol_points = stats.qmc.Sobol(shapes.shape[1], scramble=False).random_base2(LOG2_NODE_COUNT)
    quantiles = sobol_points + 0.5 / len(sobol_points)  # The midpoints of equal-probability intervals.
    a, b = shapes[:, None, :, 0], shapes[:, None, :, 1]
    complements = stats.beta.ppf(quantiles, b, a)  # 1 − r ~ Beta(b, a), as respondent × node × feature.
    return np.array([complements[..., is_sufficient].prod(axis=-1) for is_sufficient in conditions])


def _draw_grid_indices(log_posterior: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(len(log_posterior), DRAW_COUNT, p=special.softmax(log_posterior))


def _summarize_estimate(name: str, outcomes: np.ndarray, estimate: Estimate, is_prior: bool) -> dict[str, object]:
    """Return a table row. `outcomes` are the binary observations behind the estimate."""
    median, lower, upper = np.quantile(estimate.draws, [0.5, 0.025, 0.975])
    row: dict[str, object] = {
        "parameter": name,
        "count": outcomes.sum(),
        "out_of": len(outcomes),
        "maximum_likelihood": estimate.maximum_likelihood,
        "mean": estimate.draws.mean(),
        "median": median,
        "lower": lower,
        "upper": upper,
    }
    if is_prior:
        logits = special.logit(estimate.draws)
        prior_sd = np.hypot(logits.std(), TRANSFER_SD)
        row["prior_lower"], row["prior_upper"] = special.expit(stats.norm.interval(0.95, logits.mean(), prior_sd))
    return row
