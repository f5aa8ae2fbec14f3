"""All that the report says about a study's fits, as tables."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
import xarray as xr

from rsa_models.evaluation import checks, comparison, evidence, predictive, sensitivity, summary
from rsa_models.evaluation.replicates import Replicates
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import MAX_PARETO_K
from rsa_models.model.family import FULL_VARIANT
from rsa_models.model.mixture import is_share
from rsa_models.parallel import map_in_processes

UNSUPPORTED_MIXTURE = "no evidence of a mixture"


@dataclass(frozen=True)
class DatasetAssessment:
    """The fits to one data set.

    Attributes
    ----------
    leading_fit : Fit
        The first of the variants that the comparison prefers. The report checks this one.
    supported_mixtures : list of str
        The mixtures that beat both of their components.
    """

    name: str
    fits: Mapping[str, Fit]
    leading_fit: Fit
    supported_mixtures: list[str]
    predictive_tree: xr.DataTree
    prior_checks: checks.Checks

    @property
    def main_fit(self) -> Fit:
        """The fit of the full variant, or else the leading one."""
        return self.fits.get(FULL_VARIANT, self.leading_fit)

    @property
    def featured_fits(self) -> list[Fit]:
        return list({fit.name: fit for fit in (self.leading_fit, self.main_fit)}.values())


@dataclass(frozen=True)
class Assessment:
    """Result tables by name, each with a `data` column and most with a `variant` column."""

    datasets: list[DatasetAssessment]
    tables: Mapping[str, pd.DataFrame]

    def get_dataset_rows(self, table_name: str, dataset: DatasetAssessment) -> pd.DataFrame:
        table = self.tables[table_name]
        return table[table["data"] == dataset.name].drop(columns="data")

    def get_fit_rows(self, table_name: str, fit: Fit) -> pd.DataFrame:
        table = self.tables[table_name]
        is_own_row = (table["data"] == fit.data.name) & (table["variant"] == fit.name)
        return table[is_own_row].drop(columns=["data", "variant", "trusted"])


def _tabulate_diagnostics(fit: Fit) -> pd.DataFrame:
    columns = ["max_rhat", "min_ess", "divergences", "trusted", "max_person_rhat", "attempt", "faults"]
    last_attempt = fit.attempts.tail(1)[columns].rename(columns={"attempt": "attempts"})
    return last_attempt.assign(high_k=(fit.loo["pareto_k"] > MAX_PARETO_K).sum(), untreated_k=fit.unreliable_loo_count)


def _tabulate_fit(
    fit: Fit, posterior_checks: checks.Checks, predictive_tree: xr.DataTree, is_supported_mixture: bool
) -> dict[str, pd.DataFrame]:
    support = sensitivity.tabulate_sensitivity(fit)
    if fit.trusted and not is_supported_mixture:
        support.loc[support["parameter"].map(is_share), "support"] = UNSUPPORTED_MIXTURE
    tables = {
        "summary": summary.tabulate_summary(fit),
        "parameters": fit.parameters.merge(support[["parameter", "support"]]),
        "participants": fit.participants,
        "contrasts": fit.contrasts,
        "sensitivity": support,
        **{f"check_{name}": table for name, table in vars(posterior_checks).items()},
        "check_calibration": predictive.tabulate_calibration(predictive_tree),
    }
    if is_supported_mixture:
        tables["types"] = fit.types
    marked_tables = {name: table.assign(trusted=fit.trusted) for name, table in tables.items()}
    return marked_tables | {"diagnostics": _tabulate_diagnostics(fit), "attempts": fit.attempts}


def _tabulate_comparisons(fits: Mapping[str, Fit], supported_mixtures: list[str]) -> dict[str, pd.DataFrame]:
    ranking = comparison.compare(list(fits.values()))
    best_names = ranking.loc[ranking["verdict"] == "best", "variant"]
    reference_name = next(iter(best_names), ranking["variant"].iloc[0])
    tables = {"comparison": ranking, "comparison_by_response": comparison.compare_by_response(fits, reference_name)}
    family = fits[reference_name].model_spec.family
    if family.has_participants and family.lesion and family.lesion in fits and FULL_VARIANT in fits:
        mixtures = (fits[name] for name in supported_mixtures)
        mixture = next(
            (fit for fit in mixtures if fit.model_spec.component_names == [FULL_VARIANT, family.lesion]), None
        )
        tables["evidence"] = evidence.tabulate_evidence(fits[FULL_VARIANT], fits[family.lesion], mixture)
    return tables


def _prepend_labels(table: pd.DataFrame, **labels: str) -> pd.DataFrame:
    return table.assign(**labels)[[*labels, *table.columns]]


def _assess_dataset(
    data_name: str, fits: Mapping[str, Fit], cores: int
) -> tuple[DatasetAssessment, list[tuple[str, pd.DataFrame]]]:
    mixtures = [fit for fit in fits.values() if fit.model_spec.is_mixture]
    supported_mixtures = [fit.name for fit in mixtures if comparison.is_mixture_supported(fit, fits)]
    comparisons = _tabulate_comparisons(fits, supported_mixtures)
    preferred_names = set(comparisons["comparison"].query("preferred")["variant"])
    leading_name = next((name for name in fits if name in preferred_names), next(iter(fits)))

    def check_fit(name: str) -> tuple[dict[str, pd.DataFrame], tuple[xr.DataTree, checks.Checks] | None]:
        fit = fits[name]
        replicates = Replicates(fit.model_spec, fit.draws)
        prior_replicates = Replicates(fit.model_spec, None) if name == leading_name else None
        tree = predictive.build_predictive_tree(replicates, prior_replicates)
        tables = _tabulate_fit(fit, checks.check_predictions(replicates), tree, name in supported_mixtures)
        return tables, (tree, checks.check_predictions(prior_replicates)) if prior_replicates else None

    # The slowest go first, so that the cores finish together.
    names = sorted(fits, key=lambda name: (name != leading_name, not fits[name].model_spec.is_mixture))
    results = dict(zip(names, map_in_processes(check_fit, names, cores), strict=True))
    tables = [(name, _prepend_labels(table, data=data_name)) for name, table in comparisons.items()]
    for variant_name in fits:
        for name, table in results[variant_name][0].items():
            tables.append((name, _prepend_labels(table, data=data_name, variant=variant_name)))
    figure_data = results[leading_name][1]
    assert figure_data
    return DatasetAssessment(data_name, fits, fits[leading_name], supported_mixtures, *figure_data), tables


def assess_fits(fits_by_dataset: Mapping[str, Mapping[str, Fit]], cores: int = 1) -> Assessment:
    """Assess a study's fits, given by data set and then by variant, in the order of their declaration."""
    datasets, parts = [], defaultdict(list)
    for data_name, fits in fits_by_dataset.items():
        dataset, tables = _assess_dataset(data_name, fits, cores)
        datasets.append(dataset)
        for name, table in tables:
            parts[name].append(table)

    def concatenate_tables(tables: list[pd.DataFrame]) -> pd.DataFrame:
        return pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)

    return Assessment(datasets, {name: concatenate_tables(tables) for name, tables in parts.items()})
