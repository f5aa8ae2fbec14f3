"""Simulating a fitted study again, and fitting variants to the result."""

import zlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from rsa_models import registry
from rsa_models.config.schema import Study
from rsa_models.dataset import Dataset
from rsa_models.evaluation.comparison import compare
from rsa_models.inference.fit import Fit
from rsa_models.inference.fitting import fit_model


def create_generator(study: Study, *labels: object) -> np.random.Generator:
    """Return the random stream of the simulation with these `labels`, whichever job runs it."""
    return np.random.default_rng([study.seed, zlib.crc32(repr(labels).encode())])


def draw_population_terms(fit: Fit, rng: np.random.Generator) -> np.ndarray:
    """Return the population terms of one posterior draw."""
    return rng.choice(fit.draws.population.reshape(-1, fit.draws.population.shape[-1]))


def fit_and_compare(
    study: Study, data: Dataset, variant_names: Iterable[str], cores: int
) -> tuple[dict[str, Fit], pd.DataFrame]:
    fits = {name: fit_model(registry.build_model(study, data, name), cores) for name in variant_names}
    return fits, compare(list(fits.values()))
