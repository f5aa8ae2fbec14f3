"""The field's common constructs, each against an enumeration that uses no arrays."""

import math
import runpy
from itertools import product

import numpy as np
import pytest
from enumeration import normalize_dict
from graph_support import draw_point, evaluate_in_python
from support import ROOT, build_model_spec, predict_at, simulate_dataset

from rsa_models.inference.pymc_model import build_pymc_model


def enumerate_adjectives(trial, alpha, cost):
    priors = {"people": [0.1, 0.25, 0.3, 0.25, 0.1], "players": [0.02, 0.08, 0.2, 0.4, 0.3]}

    def compute_speaker(height, threshold, comparison):
        is_true = {"tall": lambda x: x > threshold, "short": lambda x: x < threshold, "silence": lambda _: True}
        weights = {}
        for word, test in is_true.items():
            literal = normalize_dict({x: priors[comparison][x - 1] * test(x) for x in range(1, 6)})
            weights[word] = (literal[height] * math.exp(-cost * (word != "silence"))) ** alpha
        return normalize_dict(weights)[trial["utterance"]]

    settings = list(product([1.5, 2.5, 3.5, 4.5], priors))
    weights = {x: priors["players"][x - 1] * sum(compute_speaker(x, *each) for each in settings) for x in range(1, 6)}
    return [*normalize_dict(weights).values()]


def enumerate_speaker_knowledge(trial, alpha):
    true_states = {"none": {0}, "some": {1, 2, 3}, "all": {3}, "silence": {0, 1, 2, 3}}
    access = int(trial["access"])

    def count_samples(state, seen):
        return math.comb(state, seen) * math.comb(3 - state, access - seen)

    def compute_speaker(seen):
        possible_states = {state for state in range(4) if count_samples(state, seen)}
        weights = {word: (possible_states <= states) * len(states) ** -alpha for word, states in true_states.items()}
        return normalize_dict(weights)[trial["utterance"]]

    weights = {x: sum(count_samples(x, seen) * compute_speaker(seen) for seen in range(access + 1)) for x in range(4)}
    return [*normalize_dict(weights).values()]


def enumerate_scope(trial, alpha, inverse_prior, speaking_bias):
    def compute_listener(utterance):
        weights = dict.fromkeys(range(3), 0.0)
        for jumped, (true_states, prior) in product(range(3), [({0}, 1 - inverse_prior), ({0, 1}, inverse_prior)]):
            spoken = (jumped in true_states) * math.exp(speaking_bias) * len(true_states) ** -alpha
            weights[jumped] += prior * normalize_dict({"every_not": spoken, "silence": 3**-alpha})[utterance]
        return normalize_dict(weights)[int(trial["jumped"])]

    return [compute_listener("every_not") / (compute_listener("every_not") + compute_listener("silence"))]


def enumerate_hyperbole(trial, alpha, affect_prior):
    annoyance, price_prior = {50: 0.3, 500: 0.8, 10000: 0.99}, {50: 0.85, 500: 0.14, 10000: 0.01}
    prior = {(x, y): price_prior[x] * (annoyance[x] if y else 1 - annoyance[x]) for x in annoyance for y in (0, 1)}

    def compute_speaker(state, qud):
        weights = {}
        for word in annoyance:
            literal = normalize_dict({other: weight * (other[0] == word) for other, weight in prior.items()})
            weights[word] = sum(weight for other, weight in literal.items() if other[qud] == state[qud]) ** alpha
        return normalize_dict(weights)[int(trial["utterance"])]

    speakers = {x: (1 - affect_prior) * compute_speaker(x, 0) + affect_prior * compute_speaker(x, 1) for x in prior}
    listener = normalize_dict({x: prior[x] * speakers[x] for x in prior})
    if trial["guess"]:
        return [listener[price, 0] + listener[price, 1] for price in annoyance]
    return [sum(listener[price, 1] for price in annoyance)]


ENUMERATIONS = {
    "adjectives": enumerate_adjectives,
    "speaker_knowledge": enumerate_speaker_knowledge,
    "scope": enumerate_scope,
    "hyperbole": enumerate_hyperbole,
}


def build_simulated_model(name):
    path = str(ROOT / f"examples/constructs/{name}.py")
    return runpy.run_path(path)["MODEL"], build_model_spec(path, simulate_dataset(path, 3).trials)


@pytest.mark.parametrize("name", ENUMERATIONS)
def test_each_trials_prediction_equals_the_enumeration_at_its_participants_values(name):
    (model, model_spec), rng = build_simulated_model(name), np.random.default_rng(0)
    values = {each.name: rng.uniform(*each.typical, 3 if each.ratio else 1) * np.ones(3) for each in model.parameters}
    for response, prediction in zip(model_spec.trial_model.responses, predict_at(model_spec, **values), strict=True):
        for index, actual in zip(response.trial_indices, prediction.T, strict=True):
            own_values = {key: each[model_spec.unit_index[index]] for key, each in values.items()}
            assert actual == pytest.approx(ENUMERATIONS[name](model_spec.data.trials.iloc[index], **own_values))


@pytest.mark.parametrize("name", ENUMERATIONS)
def test_the_pymc_gradient_matches_a_finite_difference(name):
    _, model_spec = build_simulated_model(name)
    model, point, step = build_pymc_model(model_spec), draw_point(model_spec), 1e-6 * draw_point(model_spec, 1)
    (lower, lower_gradient), (upper, upper_gradient) = (evaluate_in_python(model, point + x) for x in (-step, step))
    assert upper - lower == pytest.approx((lower_gradient + upper_gradient) @ step, rel=1e-4)
