"""What a family's filter does to a study's conclusions, and to estimates whose true values are known."""

from collections.abc import Mapping

import pandas as pd

from rsa_models import registry
from rsa_models.config.schema import Study
from rsa_models.dataset import Dataset
from rsa_models.exceptions import InputError, UnsupportedAnalysisError
from rsa_models.inference.fit import Fit
from rsa_models.inference.multimodal import sample_until_trusted
from rsa_models.inference.posterior import Posterior
from rsa_models.model import estimates
from rsa_models.model.family import FULL_VARIANT, SupportsThresholdSweep
from rsa_models.schedule import select_distinct_variants
from rsa_models.validation.replication import create_generator, draw_population_terms, fit_and_compare


def get_sweep_family(fit: Fit) -> SupportsThresholdSweep:
    family = fit.model_spec.family
    assert isinstance(family, SupportsThresholdSweep)
    return family


def _filter_dataset(source: Fit, study: Study, data: Dataset, threshold: float) -> Dataset:
    family = get_sweep_family(source)
    return family.filter_trials(study.model_copy(update={family.threshold_key: threshold}), data).data


def summarize_threshold(threshold: str, fits: Mapping[str, Fit], ranking: pd.DataFrame) -> pd.DataFrame:
    """Return one row with the data's size, the comparison's verdicts and the full variant's estimates."""
    full = fits[FULL_VARIANT]

    def join_variants(verdict: str) -> str:
        return ", ".join(ranking.loc[ranking["verdict"] == verdict, "variant"])

    sizes = {"trials": full.model_spec.trial_count, "participants": len(full.model_spec.participants)}
    row = {"threshold": threshold, **sizes, "best": join_variants("best"), "undecided": join_variants("undecided")}
    for estimate in full.parameters.to_dict("records"):
        name = estimate["parameter"]
        if full.trusted and name in get_sweep_family(full).sweep_parameters:
            row |= {name: estimate["median"], f"{name}_lower": estimate["lower"], f"{name}_upper": estimate["upper"]}
    return pd.DataFrame([row | {"untrusted": join_variants("untrusted")}])


def fit_at_threshold(source: Fit, variant_names: list[str], threshold: int, cores: int = 1) -> pd.DataFrame:
    """Filter the trials of `source`, fit the variants (all, if none is named), and return `summarize_threshold`."""
    study = source.model_spec.study.model_copy(update={"variants": variant_names})
    try:
        data = _filter_dataset(source, study, source.data, threshold)
        distinct_names, _ = select_distinct_variants(study, data)
        return summarize_threshold(str(threshold), *fit_and_compare(study, data, distinct_names, cores))
    except (UnsupportedAnalysisError, InputError) as reason:
        return pd.DataFrame([{"threshold": str(threshold), "trials": 0, "left_out": str(reason)}])


def simulate_filter_bias(source: Fit, threshold: float, simulation_index: int, cores: int = 1) -> pd.DataFrame:
    """Simulate one study from `source`, and estimate its parameters with and without the filter."""
    family, study, population = get_sweep_family(source), source.model_spec.study, source.model_spec.population
    rng = create_generator(study, "bias", simulation_index)
    terms = draw_population_terms(source, rng)
    truth = estimates.compute_population_values(population, terms)
    all_trials = source.model_spec.simulate_dataset(population.draw_state(rng, terms), rng)
    tables = []
    for analysis, is_filtered in {f"modelling {family.filtered_response}": False, "filtering": True}.items():
        try:
            data = _filter_dataset(source, study, all_trials, threshold) if is_filtered else all_trials
            model_spec = registry.build_model(study, data, FULL_VARIANT)
        except (UnsupportedAnalysisError, InputError):
            continue
        sample = sample_until_trusted(Posterior(model_spec), cores)
        table = estimates.tabulate_parameters(model_spec.population, sample.draws)
        table = table[table["parameter"].isin(family.sweep_parameters)]
        true_values = table["parameter"].map(truth).astype(float)
        tables.append(table.assign(analysis=analysis, truth=true_values, trusted=sample.trusted))
    return pd.concat(tables).assign(simulation=simulation_index)


def tabulate_filter_bias(simulations: pd.DataFrame) -> pd.DataFrame:
    """Return the mean error and the interval coverage of each parameter under each analysis, over trusted fits."""
    trusted = simulations[simulations["trusted"]]
    errors = trusted.assign(
        error=trusted["median"] - trusted["truth"], covered=trusted["truth"].between(trusted["lower"], trusted["upper"])
    )
    table = errors.groupby(["parameter", "analysis"]).agg(
        truth=("truth", "mean"),
        bias=("error", "mean"),
        se=("error", "sem"),
        coverage_95=("covered", "mean"),
        simulations=("error", "size"),
    )
    return table.reset_index()
