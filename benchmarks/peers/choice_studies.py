"""Three studies of choices, hand-vectorised over counts, for PyTensor or JAX as `xp`.

Each function returns the log-likelihood. `varying` is parameter × participant and `shared` a vector, both on their
natural scales and in the order of the example's `full` variant.
"""

from typing import Any

import numpy as np

type Array = Any
type PeerData = dict[str, Any]


def _normalize(weights: Array, axis: int) -> Array:
    return weights / weights.sum(axis=axis, keepdims=True)


def _compute_softmax(xp: Any, utility: Array) -> Array:
    return _normalize(xp.exp(utility - utility.max(axis=-1, keepdims=True)), -1)


def score_reasoning_types(xp: Any, data: PeerData, varying: Array, shared: Array) -> Array:
    truth = data["truth"]  # Condition × object × message.
    log_literal = -np.log(np.maximum(truth.sum(axis=1, keepdims=True), 1))
    weights = truth * xp.exp(varying[0][:, None, None, None] * log_literal)
    best_response = (weights * data["is_heard"][:, None]).sum(axis=-1) / weights.sum(axis=-1)
    listener = _normalize(data["salience"] * ((1 - shared[0]) * best_response + shared[0] / 4), -1)
    return (data["counts"] * xp.log(listener)).sum()


def score_graded_meanings(xp: Any, data: PeerData, varying: Array, shared: Array) -> Array:
    word_value = data["has_feature"] * shared + (1 - data["has_feature"]) * (1 - shared)  # Kind × feature.
    meaning = xp.exp(xp.log(word_value) @ data["mentions"].T)  # Kind × utterance.
    log_literal = meaning[0] - xp.log(xp.dot(data["object_count"], xp.exp(meaning)))
    cost, lapse = varying[1:3].T @ data["mentions"].T, varying[3][:, None, None]
    speaker = _compute_softmax(xp, varying[0][:, None, None] * log_literal - cost[:, None])
    return (data["counts"] * xp.log((1 - lapse) * speaker + lapse / 3)).sum()


def score_politeness(xp: Any, data: PeerData, varying: Array, shared: Array) -> Array:
    alpha, meaning, phi = shared[0], shared[2:34].reshape((8, 4)).T, shared[34:37]  # `meaning` is state × utterance.
    states, log_prior = np.arange(4.0)[:, None], -1 + (1 - shared[1]) * (np.arange(8) >= 4)
    literal = _normalize(meaning, 0)

    def compute_first_speaker(phi: Array) -> Array:
        utility = phi[:, None, None] * xp.log(literal) + (1 - phi[:, None, None]) * (literal * states).sum(axis=0)
        return _compute_softmax(xp, log_prior + alpha * utility)

    weights = compute_first_speaker(np.arange(40) / 40).sum(axis=0)
    listener = _normalize(weights, 0)
    goal_probability = compute_first_speaker(phi).sum(axis=1) / weights.sum(axis=0)
    utilities = xp.stack([xp.log(listener), (listener * states).sum(axis=0) * np.ones((4, 1))])
    utility_weights = _normalize(shared[37:46].reshape((3, 3)), -1)[:, :, None, None]
    utility = (utility_weights[:, :2] * utilities).sum(axis=1) + utility_weights[:, 2] * xp.log(goal_probability)[
        :, None
    ]
    # Each participant answered each of the 12 conditions once.
    chosen = _compute_softmax(xp, log_prior + alpha * utility).reshape((12, 8))[np.arange(12), data["choice_index"]]
    lapse = varying[0][:, None]
    endorsement = meaning + shared[46] * (0.5 - meaning)
    norming = data["yes_counts"] * xp.log(endorsement) + data["no_counts"] * xp.log(1 - endorsement)
    return xp.log((1 - lapse) * chosen + lapse / 8).sum() + norming.sum()


STUDIES = {
    "reasoning_types": score_reasoning_types,
    "graded_meanings": score_graded_meanings,
    "politeness": score_politeness,
}


def compute_raw_prior(xp: Any, data: PeerData, terms: Array) -> tuple[Array, Array]:
    """Return the mean and the standard deviation of the participants' raw values, as columns."""
    is_centred, count = data["is_centred"], len(data["is_centred"])
    return (is_centred * terms[:count])[:, None], xp.exp(is_centred * terms[len(data["names"]) :])[:, None]


def compute_log_likelihood(xp: Any, data: PeerData, terms: Array, raw: Array) -> Array:
    is_uncentred, count, parameter_count = 1 - data["is_centred"], len(data["is_centred"]), len(data["names"])
    link_values = (is_uncentred * terms[:count])[:, None] + xp.exp(is_uncentred * terms[parameter_count:])[
        :, None
    ] * raw
    is_signed, inverse_ceiling = data["is_signed"][:count, None], data["inverse_ceiling"]
    varying = xp.where(is_signed, link_values, 1 / (xp.exp(-link_values) + inverse_ceiling[:count, None]))
    shared = 1 / (xp.exp(-terms[count:parameter_count]) + inverse_ceiling[count:])
    return STUDIES[data["model"]](xp, data, varying, shared)
