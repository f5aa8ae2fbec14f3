"""Model recovery: which variant wins on data simulated from each."""

from collections.abc import Iterable

import pandas as pd

from rsa_models.inference.fit import Fit
from rsa_models.validation.replication import create_generator, draw_population_terms, fit_and_compare


def simulate_and_compare(
    source: Fit, variant_names: Iterable[str], simulation_index: int, cores: int = 1
) -> pd.DataFrame:
    """Simulate new participants from `source`, and compare the variants on them."""
    model_spec = source.model_spec
    rng = create_generator(model_spec.study, "confusion", source.name, simulation_index)
    data = model_spec.simulate_dataset(model_spec.population.draw_state(rng, draw_population_terms(source, rng)), rng)
    _, ranking = fit_and_compare(model_spec.study, data, variant_names, cores)
    return ranking.assign(source=source.name, simulation=simulation_index, source_trusted=source.trusted)


def tabulate_confusion(rankings: pd.DataFrame) -> pd.DataFrame:
    """Count, for each source, how often each variant had the top score."""
    names = list(rankings["source"].unique())
    best = rankings[rankings["verdict"] == "best"]
    counts = pd.crosstab(best["source"], best["variant"]).reindex(index=names, columns=names, fill_value=0)
    source_rows = rankings[rankings["variant"] == rankings["source"]]
    counts["source_rejected"] = (source_rows["verdict"] == "worse").groupby(source_rows["source"]).sum()
    counts["untrusted_fits"] = (rankings["verdict"] == "untrusted").groupby(rankings["source"]).sum()
    return counts.reset_index()
