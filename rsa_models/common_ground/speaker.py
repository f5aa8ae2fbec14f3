"""The speaker of Rubio-Fernández & Jara-Ettinger (2018).

She drafts a description, adding each feature's adjective with its own probability r. With probability u she says
that draft. Otherwise she redrafts until the description is unique among the objects that she sees.

    q(draft)     = Π_features (r if the draft mentions the feature, else 1 − r)
    P(utterance) = u · q + (1 − u) · q · [unique] / Σ_unique q        (q alone where no draft is unique)
"""

from collections.abc import Sequence
from itertools import product
from math import prod

import numpy as np

from rsa_models.arrays import Array


def list_drafts(feature_count: int) -> list[tuple[bool, ...]]:
    """Return every description of an object, as whether it mentions each feature."""
    return list(product([False, True], repeat=feature_count))


def find_distinguishing_drafts(differs: np.ndarray) -> np.ndarray:
    """Return … × draft: whether the draft mentions a feature in which a distractor differs (`differs`, … × feature)."""
    drafts = np.array(list_drafts(differs.shape[-1]))
    return (differs[..., None, :] & drafts).any(axis=-1)


def select_acceptable_drafts(is_unique: np.ndarray) -> np.ndarray:
    """Return the drafts (last axis) that a cooperative speaker accepts: the unique ones, or all if none is unique."""
    return is_unique | ~is_unique.any(axis=-1, keepdims=True)


def compute_draft_probabilities(rates: Sequence[Array], complements: Sequence[Array]) -> list[Array]:
    """Compute q for each draft of `list_drafts`.

    Parameters
    ----------
    rates, complements
        r and 1 − r for each feature. They are separate because r rounds to 1 in the tails of a quadrature.
    """
    return [
        prod(
            rate if is_mentioned else complement
            for is_mentioned, rate, complement in zip(draft, rates, complements, strict=True)
        )
        for draft in list_drafts(len(rates))
    ]


def compute_redraft_probabilities(draft_probabilities: Sequence[Array], is_acceptable: Array) -> list[Array]:
    """Compute q · [unique] / Σ_unique q for each draft.

    Parameters
    ----------
    draft_probabilities
        q for each draft.
    is_acceptable
        1 for the acceptable drafts and 0 for the others, with drafts on the first axis.
    """
    accepted = [probability * is_acceptable[index] for index, probability in enumerate(draft_probabilities)]
    total = sum(accepted)
    return [probability / total for probability in accepted]
