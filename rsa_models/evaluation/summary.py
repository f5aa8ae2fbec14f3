"""The quantities that describe each theoretical parameter's population, and whether the data determine them."""

import numpy as np
import pandas as pd
from scipy import stats

from rsa_models.evaluation.sensitivity import MIN_CONTRACTION
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import MAX_SCORED_DRAWS
from rsa_models.inference.trees import build_log_prior_group
from rsa_models.model import estimates
from rsa_models.model.mixture import is_share
from rsa_models.model.population import Population

TYPICAL_VALUE, POPULATION_MEAN, SHARE_ABOVE_HALF = "typical value", "population mean", "share above 0.5"
MIN_BIMODAL_SPREAD = 2.0  # With this spread in logits, a centred logit-normal has clear modes near 0 and 1.
PRIOR_DRAW_COUNT = 2000
NORMAL_QUANTILES = stats.norm.ppf((np.arange(200) + 0.5) / 200)
# Doubling every prior's width lowers the power of the log prior by 0.75.
DOUBLING_POWER_CHANGE = 0.75
MAX_PREDICTED_SHIFT = 0.5  # In posterior standard deviations.


def _compute_quantities(
    population: Population, terms: np.ndarray, bimodal_names: set[str]
) -> dict[tuple[str, str], np.ndarray]:
    quantities = {}
    for index, parameter in enumerate(population.parameters):
        if not parameter.theoretical or is_share(parameter.name):
            continue
        location = terms[..., index]
        if parameter.name in bimodal_names:
            spread = np.exp(terms[..., population.spread_terms.start + index])
            participant_values = parameter.to_natural(location[..., None] + spread[..., None] * NORMAL_QUANTILES)
            quantities[parameter.name, POPULATION_MEAN] = participant_values.mean(axis=-1)
            quantities[parameter.name, SHARE_ABOVE_HALF] = stats.norm.cdf(location / spread)
        else:
            quantities[parameter.name, TYPICAL_VALUE] = population.to_reported(index, location, terms)
    return quantities


def tabulate_summary(fit: Fit) -> pd.DataFrame:
    """Return each theoretical parameter's typical value or, for a bimodal population, its mean and upper share.

    A quantity is `determined` if the data remove at least half of its prior variance, and doubling the priors' widths
    would move it by less than half a posterior standard deviation. `predicted_shift` is that move, to first order.
    """
    population = fit.model_spec.population
    thinned_draws = fit.draws.thin_to(MAX_SCORED_DRAWS)
    terms = thinned_draws.population
    spreads = np.exp(np.median(terms[..., population.spread_terms], axis=(0, 1)))
    bimodal_names = {
        parameter.name
        for parameter, spread in zip(population.varying, spreads, strict=True)
        if parameter.link == "logit" and spread > MIN_BIMODAL_SPREAD
    }
    rng = np.random.default_rng(fit.model_spec.study.seed)
    prior_terms = rng.normal(population.prior_mean, population.prior_sd, (PRIOR_DRAW_COUNT, len(population.labels)))
    prior_quantities = _compute_quantities(population, prior_terms, bimodal_names)
    log_prior = build_log_prior_group(population, thinned_draws)["population"].to_numpy().sum(axis=-1)
    parameters = {parameter.name: parameter for parameter in population.parameters}

    rows = []
    for (name, quantity), draws in _compute_quantities(population, terms, bimodal_names).items():
        transform = parameters[name].to_link if quantity == TYPICAL_VALUE else np.asarray
        scaled = transform(draws)
        contraction = 1 - scaled.var() / transform(prior_quantities[name, quantity]).var()
        covariance = np.mean((scaled - scaled.mean()) * (log_prior - log_prior.mean()))
        shift = -DOUBLING_POWER_CHANGE * covariance / max(scaled.std(), 1e-12)
        is_determined = fit.trusted and contraction >= MIN_CONTRACTION and abs(shift) < MAX_PREDICTED_SHIFT
        support = {"contraction": contraction, "predicted_shift": shift, "determined": bool(is_determined)}
        rows.append({"parameter": name, "quantity": quantity, **estimates.summarize_draws(draws), **support})
    columns = ["parameter", "quantity", *estimates.ESTIMATE_COLUMNS, "contraction", "predicted_shift", "determined"]
    return pd.DataFrame(rows, columns=columns)
