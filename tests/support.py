"""Functions that several test modules share."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from rsa_models import registry
from rsa_models.arrays import NUMPY
from rsa_models.inference.aggregation import aggregate_trials
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import score_trials
from rsa_models.model.draws import Draws
from rsa_models.simulation import simulate_study
from rsa_models.studies import build_study

ROOT = Path(__file__).parents[1]


def make_study(model, **settings):
    return build_study({"model": model, **settings})


def simulate_dataset(model, participant_count, variant="full", seed=0, **values):
    return simulate_study(model, variant, participant_count, values, np.random.default_rng(seed))[0]


def write_config(study_directory, studies):
    study_directory.mkdir(parents=True, exist_ok=True)
    text = yaml.safe_dump({"studies": studies}, allow_unicode=True)
    (study_directory / "config.yaml").write_text(text, encoding="utf-8")


def run_command(*arguments, status=0, **options):
    """Run rsa-models, assert its exit status, and return all that it printed."""
    command = [sys.executable, "-m", "rsa_models", *map(str, arguments)]
    process = subprocess.run(command, capture_output=True, text=True, **options)
    assert process.returncode == status, process.stdout + process.stderr
    return process.stdout + process.stderr


def read_table(results_directory, name):
    return pd.read_csv(results_directory / f"tables/{name}.csv")


def build_model_spec(model, responses, variant="full", items=None, **settings):
    """Clean `responses`, and build one variant without fitting it."""
    study = make_study(model if isinstance(model, str) else registry.register_model(model), **settings)
    data = registry.get_family(study.model).clean_trials(study, responses, items).data
    return registry.build_model(study, data, variant)


def broadcast_values(model_spec, values):
    """Return every parameter by unit: those in `values`, and the others at their constants or prior medians."""
    population = model_spec.population
    medians = {each.name: each.to_natural(population.prior_mean[row]) for row, each in enumerate(population.parameters)}
    return {name: value * population.unit_ones for name, value in (model_spec.constants | medians | values).items()}


def predict_at(model_spec, **values):
    return model_spec.predict_trials(NUMPY, broadcast_values(model_spec, values), model_spec.variant)


def build_prior_fit(model_spec, draw_count=40, seed=0):
    """Return a fit whose draws come from the prior, for tests that need no posterior."""
    rng = np.random.default_rng(seed)
    states = [model_spec.population.draw_state(rng) for _ in range(2 * draw_count)]
    draws = Draws(*(np.reshape(each, (2, draw_count, *each[0].shape)) for each in zip(*states, strict=True)))
    attempts = pd.DataFrame({"trusted": [False], "faults": ["drawn from the prior"]})
    return Fit(model_spec, draws, attempts, score_trials(aggregate_trials(model_spec), draws))


def read_code_block(page, file_name):
    """Return the code block of a page of the manual that begins with the comment `file_name`."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"```\w+\n(# {re.escape(file_name)}\n.*?)```", text, re.DOTALL)[1]
