"""Which variants to fit to a data set, and which to skip because they equal another on its trials."""

import numpy as np

from rsa_models import registry
from rsa_models.config.schema import Study
from rsa_models.dataset import Dataset
from rsa_models.model.assembly import PROBE_COUNT, compute_probe_scores
from rsa_models.model.parameter import Parameter


def select_distinct_variants(study: Study, data: Dataset) -> tuple[list[str], dict[str, str]]:
    """Return the names of the variants to fit, and the reason for skipping each of the others."""
    selected: dict[str, tuple[list[Parameter], np.ndarray]] = {}
    skipped = {}
    for name in registry.get_variants(study):
        if study.variants and name not in study.variants:
            continue
        model_spec = registry.build_model(study, data, name)
        parameters = list(model_spec.population.parameters)
        scores = np.array([compute_probe_scores(model_spec, parameters, seed) for seed in range(PROBE_COUNT)])
        equivalent_variants = [
            other_name
            for other_name, (other_parameters, other_scores) in selected.items()
            if other_parameters == parameters and np.allclose(other_scores, scores, rtol=1e-10, atol=1e-8)
        ]
        if equivalent_variants:
            skipped[name] = f"on these trials it equals {equivalent_variants[0]}"
        else:
            selected[name] = parameters, scores
    return list(selected), skipped
