"""Small simulated studies that cover every response model."""

from dataclasses import replace

import numpy as np
import pandas as pd
from support import ROOT, make_study, simulate_dataset

import rsa_models
from benchmarks.coverage import round_bets
from rsa_models import registry
from rsa_models.inference.aggregation import aggregate_trials
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import score_trials
from rsa_models.model.draws import Draws

BET_COLUMNS = [f"bet_{state}" for state in range(4)]
MEANS_PATH = ROOT / "data/published/goodman-stuhlmueller-2013-figure2.csv"


def build_extreme_bets():
    """Bets of 0, 0, 100, 0; a bet on an impossible state; access 1; a word that is never said; three roundings."""
    data = simulate_dataset("implicature", 8)
    trials = round_bets(
        data.trials, np.array([1, 10, 25])[pd.factorize(data.trials["participant"])[0] % 3], np.random.default_rng(0)
    )
    trials.loc[:3, BET_COLUMNS] = [[0, 0, 100, 0], [100, 0, 0, 0], [0, 0, 0, 100], [25] * 4]
    trials.loc[2:3, ["word", "access"]] = [["all", 2], ["three", 1]]
    return replace(data, trials=trials)


def clean_study(trials, model, items=None, **settings):
    return make_study(model, **settings), rsa_models.clean(trials, model, items=items, **settings).data


def build_click_study():
    """A 2 × 3 grid, three displays, two adjectives, clicks and a rating."""
    cells = ["small red star", "big red star", "big blue star", "big red circle", "small blue circle", "big red square"]
    utterances = {"a": "the red star", "b": "small circle", "c": "star"}
    rows = [(item, *display, *np.roll(cells, item)) for item in range(3) for display in utterances.items()]
    cell_names = [f"r{row}c{column}" for row in (1, 2) for column in (1, 2, 3)]
    items = pd.DataFrame(rows, columns=["item", "display", "utterance", *cell_names])
    trials = pd.DataFrame(
        [(person, item, 1 + (person + item) % 6, 1, "R2C2", 3, person / 5) for person in range(5) for item in range(3)],
        columns=["participant", "item", "blind_spot", "a", "b", "c", "redundancy_rating"],
    )
    return clean_study(trials, "common_ground", items, features=["size", "color"])


def build_choice_study():
    rng = np.random.default_rng(0)
    trials = pd.DataFrame(
        {
            "participant": np.arange(24) // 4,
            "word": ["some", "most", "not all", "some"] * 6,
            "access": [15, 12, 3, 8] * 6,
            "choice": rng.integers(0, 16, 24),
            "scenario": rng.choice(list("abc"), 24),
            "age": np.arange(24) // 4 * 3,
        }
    )
    return clean_study(
        trials,
        "implicature",
        n_objects=15,
        lexicon={"some": ">= 1", "most": "> 50%", "not all": "< 100%", "all": "100%"},
        costs={"not all": "latent", "most": 0.2},
        effects={"base_rate": "~ scenario", "alpha": "~ age"},
    )


def build_production_study():
    trials = pd.DataFrame(
        {
            "participant": np.arange(12) // 3,
            "condition": ["size", "color", "none"] * 4,
            "response": ["size color", "color", "none", "size"] * 3,
        }
    )
    return clean_study(trials, "production", features=["size", "color"])


STUDY_BUILDERS = {
    "bets": lambda: (make_study("implicature"), build_extreme_bets()),
    "filtered": lambda: (make_study("implicature"), replace(build_extreme_bets(), filtered=True)),
    "choices": build_choice_study,
    "pads": lambda: (make_study("common_ground"), simulate_dataset("common_ground", 4)),
    "clicks": build_click_study,
    "production": build_production_study,
    "means": lambda: clean_study(MEANS_PATH, "implicature_means"),
}


def build_sample_model(name, variant="full"):
    return registry.build_model(*STUDY_BUILDERS[name](), variant)


def build_unsampled_fit(model_spec, draw_count=30):
    """Return a fit whose draws are simulated near the prior's centre, for tests that need no posterior."""
    population, rng = model_spec.population, np.random.default_rng(0)
    states = [population.draw_state(rng, rng.normal(population.prior_mean, 0.1)) for _ in range(2 * draw_count)]
    terms, participants = (np.array(values) for values in zip(*states, strict=True))
    draws = Draws(
        terms.reshape(2, draw_count, -1),
        participants.reshape(2, draw_count, *population.participant_shape).astype(np.float32),
        {"diverging": np.zeros((2, draw_count), bool)},
    )
    attempts = pd.DataFrame({"attempt": [1], "trusted": [False], "faults": ["not sampled"]})
    return Fit(model_spec, draws, attempts, score_trials(aggregate_trials(model_spec), draws))
