"""A mixture of variants over participants. Each participant's component is summed out."""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax

from rsa_models.arrays import Array, Arrays
from rsa_models.model.parameter import Parameter
from rsa_models.model.trial_model import Values

# The priors reach close to 0 and 1, so that a share can be estimated near either.
SHARE = Parameter("share_full", "logit", (0.01, 0.99), None, "share of participants in the first component")
SHARES = Parameter("share", "simplex", (0.05, 20), None, "share of participants of this type", dims=("type",))


def list_share_parameters(component_names: Sequence[str]) -> list[Parameter]:
    if len(component_names) > 2:
        return SHARES.list_components({"type": component_names})
    return [SHARE] if len(component_names) == 2 else []


def is_share(parameter_name: str) -> bool:
    return parameter_name == SHARE.name or parameter_name.startswith(f"{SHARES.name}[")


def compute_shares(xp: Arrays, values: Values, component_names: Sequence[str]) -> Array:
    """Return the prior probability of each component."""
    weights = [values[parameter.name][0] for parameter in list_share_parameters(component_names)]
    if len(weights) > 1:
        return xp.stack(weights) / sum(weights)
    return xp.stack([weights[0], 1 - weights[0]]) if weights else np.ones(1)


def compute_joint_log_probabilities(
    xp: Arrays, shares: Array, scores: Sequence[Array], weights: Array, participant_index: np.ndarray
) -> list[Array]:
    """Return log p(component, the participant's weighted trials) for each component, with one value a participant.

    Parameters
    ----------
    shares : Array
        The prior probability of each component.
    scores : sequence of Array
        Each component's log-likelihood of each trial.
    weights : Array
        The number of times that each trial counts, which is 0 if it is held out.
    """
    log_shares = xp.log(shares)
    return [
        log_shares[index] + xp.sum_by_group(weights * score, participant_index) for index, score in enumerate(scores)
    ]


def condition_on_other_trials(
    joint: np.ndarray, scores: np.ndarray, weights: np.ndarray, participant_index: np.ndarray
) -> np.ndarray:
    """Return log p(component | the participant's other weighted trials), as component × trial.

    A weight above 1 counts repeats of a trial, of which one is left out.
    """
    return log_softmax(joint[:, participant_index] - np.minimum(weights, 1) * scores, axis=0)


def draw_components(probabilities: np.ndarray, participant_count: int, rng: np.random.Generator) -> np.ndarray:
    """Draw each participant's component index, from probabilities of shape component × (participant or 1)."""
    return (rng.random(participant_count) > probabilities.cumsum(axis=0)[:-1]).sum(axis=0)
