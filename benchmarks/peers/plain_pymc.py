"""Plain PyMC, sampled with nutpie. It has every variant, for the pipeline benchmark."""

from collections.abc import Callable
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from benchmarks.peers import choice_studies

type PeerData = dict[str, Any]
type Values = dict[str, TensorVariable]  # Each parameter on its natural scale, for each participant.


def _add_population(data: PeerData) -> Values:
    terms, count = pm.Normal("population", data["prior_mean"], data["prior_sd"]), data["participant_count"]
    values = {name: pt.full(count, value) for name, value in data["constants"].items()}
    for index, name in enumerate(data["names"]):
        link_value = terms[index] + pt.zeros(count)
        if index < len(data["is_centred"]):
            spread = pt.exp(terms[len(data["names"]) + index])
            if data["is_centred"][index]:
                link_value = pm.Normal(name, link_value, spread)
            else:
                link_value += spread * pm.Normal(name, shape=count)
        values[name] = data["floor"][index] + 1 / (pt.exp(-link_value) + data["inverse_ceiling"][index])
    return values


def _score_common_ground(data: PeerData, values: Values, component: int) -> TensorVariable:
    values = values | {name: np.full(data["participant_count"], x) for name, x in data["fixed"][component].items()}
    mean, concentration, u = values["redundancy_mean"], values["redundancy_concentration"], values["uncooperativeness"]
    a, b, participant = mean * concentration, (1 - mean) * concentration, data["participant_index"]
    moments, draft_weights = [b * (b + 1), a * b, a * (a + 1)], [(1 - u) ** 2, u * (1 - u), u**2]
    weights = pt.stack([draft_weight * moment for draft_weight in draft_weights for moment in moments], axis=1)
    table = data["table"].transpose(1, 0, 2).reshape(9, -1)
    sums = (weights @ table).reshape((data["participant_count"], -1, 7))[participant, data["item_index"]]
    belief = sums[:, :6] / sums[:, 6:]

    def gather_argument(name: str, pad_kinds: list[int]) -> TensorVariable:
        return pt.stack([values[f"blind_spot_{name}"], values[f"referent_{name}"]], axis=1)[:, pad_kinds][participant]

    gain = gather_argument("gain", [0, 0, 1, 1, 1, 1])
    noise = gather_argument("noise", [0, 0, 1, 1, 1, 1]) + 0.01

    def compute_bin_probability(target: TensorVariable | float) -> TensorVariable:
        location = 0.5 + gain * (target - 0.5)
        lower, upper = (data["lower_edge"] - location) / noise, (data["upper_edge"] - location) / noise
        return (upper / pt.sqrt(2 + upper**2) - lower / pt.sqrt(2 + lower**2)) / 2

    axis_lapse = gather_argument("lapse", [0, 0, 1, 1, 1, 1])
    graded, upper_weight = compute_bin_probability(belief), (1 - axis_lapse) * belief + axis_lapse / 2
    committed = upper_weight * compute_bin_probability(1.0) + (1 - upper_weight) * compute_bin_probability(0.0)
    lapse, commitment = gather_argument("lapse", [0, 1, 1]), gather_argument("commitment", [0, 1, 1])
    uncommitted = (1 - lapse) * graded[:, ::2] * graded[:, 1::2] + lapse * data["is_untouched"]
    return pt.log((1 - commitment) * uncommitted + commitment * committed[:, ::2] * committed[:, 1::2]).sum(axis=1)


def _compute_state_prior(data: PeerData, values: Values) -> TensorVariable:
    base_rate, states = values["base_rate"][:, None], np.arange(4)
    return (np.array([1, 3, 3, 1]) * base_rate**states * (1 - base_rate) ** (3 - states))[data["participant_index"]]


def _score_bets(
    data: PeerData, values: Values, name: str, belief: TensorVariable, precision: str, lapse: str
) -> TensorVariable:
    trial_precision, trial_lapse = (values[key][data["participant_index"], None] for key in (precision, lapse))
    mean = (1 - trial_lapse) * belief + trial_lapse / data[name].shape[1]
    return pm.logp(pm.DirichletMultinomial.dist(100, trial_precision * mean), data[name])


def _score_implicature(data: PeerData, values: Values, component: int) -> TensorVariable:
    participant, word, access = data["participant_index"], data["word_index"], data["access_index"]
    prior, trials, observations = (
        _compute_state_prior(data, values),
        np.arange(len(word)),
        data["observation_probabilities"],
    )
    word_weight = pt.exp(-values["alpha"][:, None] * np.log(data["truth"].sum(axis=1)))[participant]

    def compute_speaker(access: np.ndarray) -> TensorVariable:
        is_known = data["is_known"][access] * data["is_same_scale"][word][:, None]  # Trial × observation × word.
        is_sayable = is_known[trials, :, word]
        total_weight = (is_known * word_weight[:, None]).sum(axis=2) + 1 - is_sayable
        word_probability = is_sayable * word_weight[trials, word][:, None] / total_weight
        return (word_probability[:, :, None] * observations[access]).sum(axis=1)

    def infer_state(likelihood: TensorVariable) -> TensorVariable:
        return prior * likelihood / (prior * likelihood).sum(axis=1, keepdims=True)

    knowing_speaker, speaker = compute_speaker(np.full_like(access, 2)), compute_speaker(access)
    joint = observations[access] * prior[:, None]
    sampled_word = (joint * knowing_speaker[:, None]).sum(axis=2) / (joint.sum(axis=2) + 1e-100)
    sampling_speaker = (sampled_word[:, :, None] * observations[access]).sum(axis=1)
    k = np.zeros((len(word), 1)) if data["filtered"] else values["knowledge"][participant, None]
    full, literal = infer_state(k * knowing_speaker + (1 - k) * speaker), infer_state(data["truth"][word])
    gate, number = pt.maximum(k, (access == 2)[:, None]), data["number"][word, None]
    lesions = {
        "modular": infer_state(knowing_speaker),
        "gated": gate * infer_state(knowing_speaker) + (1 - gate) * literal,
        "literal": literal,
        "exact_numerals": (number == np.arange(4)) + (number < 0) * full,
        "no_knowledge": infer_state(speaker),
        "textbook": infer_state(k * knowing_speaker + (1 - k) * sampling_speaker),
    }
    belief = literal if component else lesions.get(data["variant"], full)
    return _score_bets(data, values, "bet", belief, "precision", "lapse")


def _score_reference_game(data: PeerData, values: Values, component: int) -> TensorVariable:
    name = ["full", "literal", "depth_2"][component] if data["variant"] == "mixture" else data["variant"]
    meaning, salience, item = data["meaning"], data["salience"], data["item_index"]  # Item × object × utterance.

    def normalize(weights: TensorVariable, axis: int) -> TensorVariable:
        return weights / pt.maximum(weights.sum(axis=axis, keepdims=True), 1e-100)

    likelihood = meaning * pt.ones((data["participant_count"], 1, 1, 1))
    speaker = normalize(likelihood, 3)
    for _ in range({"literal": 0, "depth_2": 2}.get(name, 1)):
        log_listener = pt.log(normalize(likelihood, 2) + 1 - meaning)
        speaker = likelihood = normalize(meaning * pt.exp(values["alpha"][:, None, None, None] * log_listener), 3)
    listener = normalize(likelihood if name == "no_salience" else likelihood * salience[:, :, None], 2)
    cell = data["participant_index"], item, data["object_index"], data["utterance_index"]
    object_lapse, utterance_lapse = (values[f"{response}_lapse"][cell[0]] for response in ("object", "utterance"))
    as_listener = (1 - object_lapse) * listener[cell] + object_lapse / (salience > 0).sum(axis=1)[item]
    as_speaker = (1 - utterance_lapse) * speaker[cell] + utterance_lapse / meaning.any(axis=1).sum(axis=1)[item]
    return pt.log(pt.where(data["is_listener"], as_listener, as_speaker))


def _add_mixture(data: PeerData, values: Values, scores: list[TensorVariable], weights: TensorVariable) -> None:
    participant, share_weights = data["participant_index"], [values[x] for x in data["names"] if x.startswith("share")]
    shares = [each / sum(share_weights) for each in share_weights]
    if len(share_weights) == 1:
        shares = [share_weights[0], 1 - share_weights[0]]
    joint = [
        pt.inc_subtensor(pt.log(component_share)[participant], weights * score)
        for component_share, score in zip(shares, scores, strict=True)
    ]
    pm.Potential("answers", pt.logsumexp(pt.stack(joint), axis=0).sum())
    others = [total[participant] - weights * score for total, score in zip(joint, scores, strict=True)]
    pointwise = pt.logsumexp(pt.stack(others) + pt.stack(scores), axis=0) - pt.logsumexp(pt.stack(others), axis=0)
    pm.Deterministic("pointwise", pointwise)


def _build_count_model(data: PeerData) -> pm.Model:
    with pm.Model() as model:
        terms = pm.Normal("population", data["prior_mean"], data["prior_sd"])
        shape = len(data["is_centred"]), data["participant_count"]
        raw = pm.Normal("raw", *choice_studies.compute_raw_prior(pt, data, terms), shape=shape)
        pm.Potential("answers", choice_studies.compute_log_likelihood(pt, data, terms, raw))
    return model


def build_model(data: PeerData) -> pm.Model:
    if data["model"] in choice_studies.STUDIES:
        return _build_count_model(data)
    with pm.Model() as model:
        values, participant = _add_population(data), data["participant_index"]
        score_trials = {
            "implicature": _score_implicature,
            "common_ground": _score_common_ground,
            "reference_game": _score_reference_game,
        }[data["model"]]
        scores = [score_trials(data, values, component) for component in range(len(data["fixed"]))]
        weights = pm.Data("weights", np.ones(len(participant)), shape=len(participant))
        if len(scores) == 1:
            pm.Potential("answers", (weights * pm.Deterministic("pointwise", scores[0])).sum())
        else:
            _add_mixture(data, values, scores, weights)
        if "prior_bet" in data:
            prior = _compute_state_prior(data, values)
            pm.Potential("prior_bet", _score_bets(data, values, "prior_bet", prior, "prior_precision", "readout_lapse"))
        if "knowledge_bet" in data:
            no_probability = (data["access_index"] < 2) * (1 - values["knowledge"][participant])
            belief = pt.stack([1 - no_probability, no_probability], axis=1)
            pm.Potential(
                "knowledge_bet",
                _score_bets(data, values, "knowledge_bet", belief, "knowledge_precision", "readout_lapse"),
            )
    return model


def prepare_sampler(data: PeerData, draw_count: int, chain_count: int) -> Callable[[int], np.ndarray]:
    compiled = nutpie.compile_pymc_model(build_model(data), var_names=[])

    def sample_terms(seed: int) -> np.ndarray:
        trace = nutpie.sample(
            compiled, chains=chain_count, draws=draw_count, seed=seed, progress_bar=False, save_warmup=False
        )
        return trace.posterior["population"].to_numpy()

    return sample_terms
