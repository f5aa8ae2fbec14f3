"""Simulation-based calibration (Talts et al., 2018) and parameter recovery.

If the sampler and the likelihood are right, a true value drawn from the prior ranks uniformly among its posterior
draws. The log-likelihood is ranked too, which catches faults that the parameters miss.
"""

import numpy as np
import pandas as pd
from scipy import stats

from rsa_models import registry
from rsa_models.inference.loo import compute_log_likelihood_draws
from rsa_models.inference.multimodal import sample_until_trusted
from rsa_models.inference.posterior import Posterior
from rsa_models.model import estimates
from rsa_models.model.draws import Draws
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.validation.replication import create_generator

RANKED_DRAW_COUNT = 199  # Thinned far enough to be nearly independent in a trusted fit.
QUANTILES = np.arange(1, 20) / 20
BAND_SIMULATION_COUNT = 4000
BAND_LEVEL = 0.95


def _rank_true_values(
    kind: str, names: list[str], truth: np.ndarray, draws: np.ndarray, rng: np.random.Generator
) -> pd.DataFrame:
    truth, flat_draws = truth.ravel(), draws.reshape(-1, truth.size)
    kept = np.linspace(0, len(flat_draws) - 1, min(len(flat_draws), RANKED_DRAW_COUNT)).round().astype(int)
    flat_draws = flat_draws[kept]
    rank = ((flat_draws < truth).sum(axis=0) + rng.random(truth.size)) / (len(flat_draws) + 1)
    return pd.DataFrame(
        {"kind": kind, "quantity": names, "truth": truth, "mean": flat_draws.mean(axis=0), "rank": rank}
    )


def simulate_and_rank(model_spec: HierarchicalModel, simulation_index: int, cores: int = 1) -> pd.DataFrame:
    """Run one simulation. Return the rank of each population term, the log-likelihood and each participant's values."""
    rng, population = create_generator(model_spec.study, "calibration", simulation_index), model_spec.population
    true_state = population.draw_state(rng)
    data = model_spec.simulate_dataset(true_state, rng)
    study = model_spec.study.model_copy(update={"seed": int(rng.integers(2**31))})
    simulated_model = registry.build_model(study, data, model_spec.name)
    sample = sample_until_trusted(Posterior(simulated_model), cores)
    truth, draws = Draws.from_state(true_state), sample.draws.thin_to(RANKED_DRAW_COUNT + sample.draws.shape[0])

    true_total, totals = (compute_log_likelihood_draws(simulated_model, each).total for each in (truth, draws))
    true_terms, term_draws = (each.population[..., population.hyperparameter_terms] for each in (truth, draws))
    tables = [
        _rank_true_values("population", population.hyperparameter_labels, true_terms, term_draws, rng),
        _rank_true_values("likelihood", ["log-likelihood"], true_total, totals, rng),
    ]
    participant_draws = estimates.compute_participant_values(population, draws)
    for name, true_values in estimates.compute_participant_values(population, truth).items():
        tables.append(_rank_true_values("person", [name] * true_values.size, true_values, participant_draws[name], rng))
    return pd.concat(tables).assign(simulation=simulation_index, trusted=sample.trusted)


def _compute_band(simulation_count: int, quantity_count: int) -> pd.DataFrame:
    """Return a band that holds the ECDFs of uniform ranks, for all quantities and quantiles at once.

    Its pointwise level comes from simulated ranks (Säilynoja et al., 2022). They are independent, so the band is a
    little wide for correlated quantities.
    """
    bin_probabilities = np.diff([0, *QUANTILES, 1])
    bin_counts = np.random.default_rng(0).multinomial(
        simulation_count, bin_probabilities, (BAND_SIMULATION_COUNT, quantity_count)
    )
    simulated_counts = bin_counts.cumsum(axis=-1)[..., :-1]
    counts = np.arange(simulation_count + 1)[:, None]
    tail_probability = np.minimum(
        stats.binom.cdf(counts, simulation_count, QUANTILES), stats.binom.sf(counts - 1, simulation_count, QUANTILES)
    )
    smallest_tails = tail_probability[simulated_counts, np.arange(len(QUANTILES))].min(axis=(1, 2))
    is_inside = tail_probability >= np.quantile(smallest_tails, 1 - BAND_LEVEL)
    lower, upper = is_inside.argmax(axis=0), simulation_count - is_inside[::-1].argmax(axis=0)
    return pd.DataFrame({"quantile": QUANTILES, "lower": lower / simulation_count, "upper": upper / simulation_count})


def tabulate_rank_bands(ranks: pd.DataFrame) -> pd.DataFrame:
    """Return the rank ECDF of each population term and of the log-likelihood, and whether it is inside the band."""
    ranks = ranks[ranks["kind"] != "person"]
    band = _compute_band(ranks["simulation"].nunique(), ranks["quantity"].nunique())
    table = pd.concat(
        band.assign(quantity=name, share_below=(rows[["rank"]].to_numpy() <= QUANTILES).sum(axis=0) / len(rows))
        for name, rows in ranks.groupby("quantity", sort=False)
    )
    return table.assign(inside=table["share_below"].between(table["lower"], table["upper"]))


def tabulate_recovery(ranks: pd.DataFrame) -> pd.DataFrame:
    """Return each quantity's interval coverage, and the correlation of its true and estimated values."""
    distance_from_median = (ranks["rank"] - 0.5).abs()
    covered = ranks.assign(coverage_50=distance_from_median < 0.25, coverage_95=distance_from_median < 0.475)
    groups = covered.groupby(["kind", "quantity"], sort=False)
    correlations = groups.apply(lambda rows: rows["truth"].corr(rows["mean"]))
    return groups[["coverage_50", "coverage_95"]].mean().assign(r=correlations).reset_index()
