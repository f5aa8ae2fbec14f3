"""How far the data, and how far the prior, determine each estimate."""

import arviz_stats as azs
import numpy as np
import pandas as pd
import xarray as xr

from rsa_models.inference import trees
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import MAX_SCORED_DRAWS, SAMPLE_DIMS
from rsa_models.model import estimates
from rsa_models.model.population import Population

MAX_SENSITIVITY = 0.05  # ArviZ's threshold for power-scaling.
MIN_CONTRACTION = 0.5
MAX_SHIFT = 2.0  # In prior standard deviations.


def compute_power_sensitivity(fit: Fit, quantities: np.ndarray, group: str = "prior") -> np.ndarray:
    """Return `arviz.psense` of each quantity to the "prior" or the "likelihood".

    `quantities` is chain × draw × quantity, at `fit.draws.thin_to(MAX_SCORED_DRAWS)`.
    """
    coords = trees.build_sample_coords(quantities.shape)
    groups = {
        "posterior": xr.Dataset({"quantities": ((*SAMPLE_DIMS, "quantity"), quantities)}, coords),
        "log_prior": trees.build_log_prior_group(fit.model_spec.population, fit.draws.thin_to(MAX_SCORED_DRAWS)),
        "log_likelihood": xr.Dataset({"total": (SAMPLE_DIMS, fit.scores.total_log_likelihood)}, coords),
    }
    return azs.psense(xr.DataTree.from_dict(groups), group=group)["quantities"].to_numpy()


def _standardize_terms(population: Population, terms: np.ndarray) -> np.ndarray:
    """Return the hyperparameters as z scores of their priors. A simplex's weight counts relative to its siblings."""
    scores = ((terms - population.prior_mean) / population.prior_sd)[..., population.hyperparameter_terms]
    standardized = scores.copy()
    for index in range(len(population.parameters)):
        if siblings := population.list_simplex_siblings(index):
            difference = scores[..., index] - scores[..., siblings].mean(axis=-1)
            standardized[..., index] = difference / np.sqrt(1 + 1 / len(siblings))
    return standardized


def tabulate_sensitivity(fit: Fit) -> pd.DataFrame:
    """Return a row for each hyperparameter, with a plain verdict in `support`."""
    population = fit.model_spec.population
    terms = fit.draws.thin_to(MAX_SCORED_DRAWS).population
    names = list(estimates.compute_population_values(population, terms))
    standardized = _standardize_terms(population, terms)
    table = pd.DataFrame(
        {
            "parameter": names + population.hyperparameter_labels[len(names) :],
            "contraction": 1 - standardized.var(axis=(0, 1)),
            "shift": standardized.mean(axis=(0, 1)),
        }
    )
    if not fit.trusted:
        return table.assign(prior_sensitivity=np.nan, likelihood_sensitivity=np.nan, support="untrusted")
    for group in ("prior", "likelihood"):
        table[f"{group}_sensitivity"] = compute_power_sensitivity(fit, standardized, group)
    verdicts = {
        "far in the prior's tail": table["shift"].abs() > MAX_SHIFT,
        "not identified": table["contraction"] < MIN_CONTRACTION,
        "sensitive to the prior": table["prior_sensitivity"] >= MAX_SENSITIVITY,
    }
    return table.assign(support=np.select(list(verdicts.values()), list(verdicts), "identified"))
