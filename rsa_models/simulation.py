"""Simulated studies, from the models' own generative process."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from rsa_models import registry
from rsa_models.cleaning.steps import MAX_PARTICIPANTS
from rsa_models.dataset import Dataset
from rsa_models.exceptions import InputError
from rsa_models.io.writing import write_csv
from rsa_models.model import estimates
from rsa_models.model.family import FULL_VARIANT, SupportsSimulation
from rsa_models.studies import build_study


def _get_simulating_family(model: str) -> SupportsSimulation:
    family = registry.get_family(build_study({"model": model}).model)
    if not isinstance(family, SupportsSimulation):
        raise InputError(f"The family '{model}' has no design to simulate.")
    return family


def simulate_study(
    model: str,
    variant: str,
    participant_count: int,
    values: Mapping[str, float],
    rng: np.random.Generator,
    items: str | None = None,
) -> tuple[Dataset, pd.DataFrame]:
    """Simulate the design of a family's paper.

    Parameters
    ----------
    values : mapping of str to float
        Typical values by parameter name, and spreads by `NAME_ratio`, in place of the family's example values.
    items : str, optional
        The items file, for a model whose design needs one.

    Returns
    -------
    data : Dataset
        The simulated trials.
    truth : pandas.DataFrame
        The `value` of each population `parameter`.
    """
    if not 2 <= participant_count <= MAX_PARTICIPANTS:
        raise InputError(f"The number of participants must be from 2 to {MAX_PARTICIPANTS:,}, got {participant_count}.")
    family = _get_simulating_family(model)
    study = build_study({"model": model, "items": items})
    model_spec = registry.build_model(study, family.simulate_design(study, participant_count, rng), variant)
    population = model_spec.population
    example_terms = population.set_terms(population.prior_mean, family.get_simulation_values(), ignore_unknown=True)
    terms = population.set_terms(example_terms, values)
    truth = pd.Series(estimates.compute_population_values(population, terms), dtype=float)
    data = model_spec.simulate_dataset(population.draw_state(rng, terms), rng)
    return data, truth.rename_axis("parameter").reset_index(name="value")


def write_simulated_study(
    model: str,
    output_directory: Path,
    variant: str = FULL_VARIANT,
    participant_count: int | None = None,
    seed: int = 1,
    values: Mapping[str, float] | None = None,
    items: str | None = None,
) -> list[Path]:
    """Write the input files of `simulate_study` and its `truth.csv`, and return their paths."""
    family, rng = _get_simulating_family(model), np.random.default_rng(seed)
    if participant_count is None:
        participant_count = family.default_participant_count
    data, truth = simulate_study(model, variant, participant_count, values or {}, rng, items)
    tables = family.build_input_tables(data, rng) | {"truth": truth.assign(simulated="yes")}
    paths = [output_directory / f"{name}.csv" for name in tables]
    if existing_paths := [path for path in paths if path.exists()]:
        raise InputError(f"{existing_paths[0]} exists, and is left as it is. Choose an empty directory.")
    for path, table in zip(paths, tables.values(), strict=True):
        write_csv(table, path)
    return paths
