import math

import numpy as np
import pandas as pd
import pytest
from enumeration import normalize_dict
from support import build_model_spec, predict_at

from rsa_models import InputError, clean

WORDS = ["red", "blue", "big", "hat"]
SETTINGS = {"costs": {"hat": 0.4, "big": "latent"}, "graded": {"colour": ["red", "blue"]}}


def draw_game(rng):
    """Return items of 2 to 5 objects, some with no features, and a trial for each utterance and each object."""
    item_rows, trial_rows = [("all", "x", " ".join(WORDS), "", 1), ("all", "y", "", "", 1)], []
    for item in "abcde":
        utterances = [*rng.choice(WORDS, rng.integers(1, 5), replace=False), "big+red"]
        for index in range(rng.integers(2, 6)):
            features = " ".join(word for word in WORDS if rng.random() < 0.5)
            item_rows.append((item, f"{item}{index}", features, " ".join(utterances), rng.random()))
            trial_rows.append((rng.choice(["p", "q"]), item, "speaker", utterances[0], f"{item}{index}"))
        trial_rows += [(rng.choice(["p", "q"]), item, "listener", utterance, f"{item}0") for utterance in utterances]
    items = pd.DataFrame(item_rows, columns=["item", "object", "features", "utterances", "prior"])
    return items, pd.DataFrame(trial_rows, columns=["participant", "item", "task", "utterance", "object"])


def enumerate_choices(objects, trial, depth, alpha, costs, fidelity):
    features = dict(zip(objects["object"], objects["features"].str.split(), strict=True))
    utterances = objects["utterances"].iloc[0].split()

    def compute_evidence(name, utterance, level):
        if level:
            return compute_speaker(name, level)[utterance]
        values = {word: fidelity if word in ("red", "blue") else 1 for word in utterance.split("+")}
        return math.prod(value if word in features[name] else 1 - value for word, value in values.items())

    def compute_speaker(name, level):
        weights = {}
        for utterance in utterances:
            evidence = {other: compute_evidence(other, utterance, max(0, level - 1)) for other in features}
            discount = math.exp(-sum(costs.get(word, 0) for word in utterance.split("+")))
            weights[utterance] = (
                (normalize_dict(evidence)[name] * discount) ** alpha if level else evidence[name] * discount
            )
        return normalize_dict(weights)

    if trial["task"] == "speaker":
        result = compute_speaker(trial["object"], depth)
    else:
        priors = zip(objects["object"], objects["prior"], strict=True)
        result = normalize_dict(
            {name: prior * compute_evidence(name, trial["utterance"], depth) for name, prior in priors}
        )
    return [value if any(result.values()) else 1 / len(result) for value in result.values()]


@pytest.mark.parametrize(("variant", "depth"), [("literal", 0), ("full", 1), ("depth_2", 2)])
@pytest.mark.parametrize("settings", [{}, SETTINGS], ids=["plain", "graded"])
def test_random_games_equal_the_enumeration(variant, depth, settings):
    items, trials = draw_game(np.random.default_rng(depth))
    model_spec, alphas = build_model_spec("reference_game", trials, variant, items, **settings), np.array([0.7, 3.1])
    predictions = predict_at(model_spec, alpha=alphas, **{"cost[big]": 0.9, "fidelity[colour]": 0.8})
    costs, fidelity = ({"hat": 0.4, "big": 0.9}, 0.8) if settings else ({}, 1)
    for response, prediction in zip(model_spec.trial_model.responses, predictions, strict=True):
        for index, actual in zip(response.trial_indices, prediction.T, strict=True):
            trial, alpha = trials.iloc[index], alphas[model_spec.unit_index[index]]
            expected = enumerate_choices(items[items["item"] == trial["item"]], trial, depth, alpha, costs, fidelity)
            assert actual == pytest.approx(np.pad(expected, (0, len(actual) - len(expected))))


def test_simulated_choices_and_lapses_stay_within_each_item():
    items, trials = draw_game(np.random.default_rng(0))
    model_spec, rng = build_model_spec("reference_game", trials, items=items), np.random.default_rng(0)
    population = model_spec.population
    terms = population.set_terms(population.prior_mean, {"object_lapse": 0.99, "utterance_lapse": 0.99})
    simulated = model_spec.simulate_dataset(population.draw_state(rng, terms), rng).trials
    assert (simulated["object"].str[0] == simulated["item"]).all()
    assert (simulated["object"] != trials["object"]).any()
    assert (simulated["utterance"] == trials["utterance"])[trials["task"] == "listener"].all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"object": "b0"}, "column object: 'b0' is not a label of 'object' in this row's item"),
        ({"task": "speker"}, "Did you mean 'speaker'"),
        ({"item": "z"}, "column item: 'z' is not a label"),
    ],
)
def test_a_cell_that_its_item_lacks_is_named(change, message):
    items, trials = draw_game(np.random.default_rng(0))
    trials.loc[0, list(change)] = list(change.values())
    with pytest.raises(InputError, match=message):
        build_model_spec("reference_game", trials, items=items)


def test_likely_typing_errors_in_the_items_are_noted():
    items = pd.DataFrame(
        {
            "item": ["a", "a", "a1"],
            "object": list("xyz"),
            "features": ["square", "none", "square"],
            "salience": [3, 1, 1],
        }
    ).assign(utterances=["square sqaure", "", ""])
    trials = pd.DataFrame(
        {"participant": list("pq"), "item": "a", "task": "listener", "utterance": "square", "object": "x"}
    )
    cleaned = clean(trials, "reference_game", items=items)
    assert cleaned.data.items[["features", "prior"]].to_numpy().tolist()[:2] == [["square", 3], ["", 1]]
    assert cleaned.notes[-2:] == (
        "Utterances that are true of no object (1): sqaure in a.",
        "Items with no trial (1): a1.",
    )
