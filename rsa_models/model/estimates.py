"""Draws on their natural scales, and tables of their medians, means and 95% intervals."""

import numpy as np
import pandas as pd

from rsa_models.model.draws import Draws
from rsa_models.model.population import Population

ESTIMATE_COLUMNS = ["median", "mean", "lower", "upper", "sd"]
MAX_PARTICIPANT_DRAWS = 4000


def compute_population_values(population: Population, terms: np.ndarray) -> dict[str, np.ndarray]:
    """Return each typical (median) value, and each spread: half the range of the middle 68% of participants."""

    def compute_half_range(index: int, spread: np.ndarray) -> np.ndarray:
        upper, lower = (population.to_reported(index, terms[..., index] + sign * spread, terms) for sign in (1, -1))
        return (upper - lower) / 2

    names = [parameter.name for parameter in population.parameters]
    values = {name: population.to_reported(index, terms[..., index], terms) for index, name in enumerate(names)}
    spreads = np.exp(terms[..., population.spread_terms])
    for index, parameter in enumerate(population.varying):
        values[f"{parameter.name}_spread"] = compute_half_range(index, spreads[..., index])
    random_spreads = np.exp(terms[..., population.random_spread_terms])
    for index, effect in enumerate(population.random_effects):
        values[effect.spread_name] = compute_half_range(names.index(effect.parameter_name), random_spreads[..., index])
    return values


def compute_contrasts(population: Population, terms: np.ndarray) -> dict[tuple[str, str], np.ndarray]:
    """Return the difference in a typical value between two settings of a covariate, by parameter and contrast."""
    contrasts = {}
    for index, parameter in enumerate(population.parameters):
        if parameter.name not in population.effects:
            continue
        coefficients = terms[..., population.coefficient_terms[parameter.name]]
        for label, rows in population.effects[parameter.name].contrasts.items():
            baseline, compared = (
                population.to_reported(index, terms[..., index] + coefficients @ row, terms) for row in rows
            )
            contrasts[parameter.name, label] = compared - baseline
    return contrasts


def compute_participant_values(population: Population, draws: Draws) -> dict[str, np.ndarray]:
    """Return each varying parameter as chain × draw × participant."""
    link_values = np.moveaxis(draws.participants, 2, -1)
    return {
        parameter.name: population.to_reported(index, link_values[..., index].astype(float), link_values)
        for index, parameter in enumerate(population.varying)
    }


def summarize_draws(draws: np.ndarray) -> dict[str, np.ndarray]:
    """Return `ESTIMATE_COLUMNS` over the chain and draw axes."""
    flat = draws.reshape(-1, *draws.shape[2:])
    lower, median, upper = np.quantile(flat, [0.025, 0.5, 0.975], axis=0)
    return dict(zip(ESTIMATE_COLUMNS, [median, flat.mean(axis=0), lower, upper, flat.std(axis=0)], strict=True))


def tabulate_parameters(population: Population, draws: Draws) -> pd.DataFrame:
    values = compute_population_values(population, draws.population)
    return pd.DataFrame({"parameter": name, **summarize_draws(value)} for name, value in values.items())


def tabulate_participants(population: Population, draws: Draws, participants: pd.Index) -> pd.DataFrame:
    values = compute_participant_values(population, draws.thin_to(MAX_PARTICIPANT_DRAWS))
    tables = [
        pd.DataFrame({"participant": participants, "parameter": name, **summarize_draws(value)})
        for name, value in values.items()
    ]
    return (
        pd.concat(tables, ignore_index=True)
        if tables
        else pd.DataFrame(columns=["participant", "parameter", *ESTIMATE_COLUMNS])
    )


def tabulate_contrasts(population: Population, draws: Draws) -> pd.DataFrame:
    return pd.DataFrame(
        {"parameter": name, "contrast": label, **summarize_draws(difference), "p_positive": (difference > 0).mean()}
        for (name, label), difference in compute_contrasts(population, draws.population).items()
    )
