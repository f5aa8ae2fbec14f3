"""The sums over blind spots and targets: p(utterances, event | r, u) for one item.

The events are each cell as the blind spot, then each cell as the target of each display. The priors p(b) and
p(t | b) are uniform, so they cancel in the posterior and are omitted.

A probability is stored as a polynomial in u, with one row for each m: the coefficient of u^m (1 − u)^(degree − m),
evaluated at each node of r. A *speaker case* is a draft together with the set of acceptable drafts. It determines
p(utterance | b, t, r, u), and an item has few distinct cases however many cells it has.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from rsa_models.common_ground import speaker
from rsa_models.common_ground.displays import Display, Item

IMPOSSIBLE = -1  # The case code of a target that is in the blind spot, or that the utterance is false of.


def iter_joint_terms(item: Item, draft_probabilities: Sequence[np.ndarray]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield pairs of event weights and a polynomial, whose outer products sum to p(utterances, event | r, u).

    Parameters
    ----------
    item
        The displays and their utterances.
    draft_probabilities
        q for each draft, at each node of r.
    """
    case_codes = np.array([_encode_speaker_cases(display) for display in item])  # Display × blind spot × target.
    display_count, cell_count, _ = case_codes.shape
    cases = np.unique(case_codes[case_codes != IMPOSSIBLE])
    case_polynomials = np.array([_compute_case_polynomial(case, draft_probabilities) for case in cases])

    case_counts = (case_codes[..., None] == cases).sum(axis=2)  # Display × blind spot × case.
    target_counts = case_counts.sum(axis=2)
    combination_counts = target_counts.prod(axis=0, dtype=float)  # Of one target a display, for each blind spot.

    # Blind spots with the same proportions of cases have the same polynomials, up to a factor.
    blind_spot_groups: dict[bytes, list[int]] = {}
    case_shares = case_counts / np.maximum(target_counts, 1)[..., None]
    for blind_spot in np.flatnonzero(combination_counts).tolist():
        blind_spot_groups.setdefault(case_shares[:, blind_spot].tobytes(), []).append(blind_spot)

    for blind_spots in blind_spot_groups.values():
        shares = case_shares[:, blind_spots[0]]
        mean_polynomials = list(np.tensordot(shares, case_polynomials, 1))  # Each display's mean over its targets.
        for display_index in range(display_count):
            other_displays = mean_polynomials[:display_index] + mean_polynomials[display_index + 1 :]
            other_product = reduce(_multiply_polynomials, other_displays, np.ones_like(case_polynomials[0, :1]))
            other_counts = combination_counts[blind_spots] / target_counts[display_index, blind_spots]
            for case_index in np.flatnonzero(shares[display_index]):
                is_case = case_codes[display_index, blind_spots] == cases[case_index]
                counts = other_counts[:, None] * is_case  # Blind spot × target.
                event_weights = np.zeros((1 + display_count, cell_count))
                event_weights[1 + display_index] = counts.sum(axis=0)
                if display_index == 0:  # Summing any one display's targets gives the blind spot's marginal.
                    event_weights[0, blind_spots] = counts.sum(axis=1)
                yield event_weights.ravel(), _multiply_polynomials(other_product, case_polynomials[case_index])


def _encode_speaker_cases(display: Display) -> np.ndarray:
    """Return blind spot × target codes: the bit mask of acceptable drafts × the draft count + the draft's index."""
    drafts = speaker.list_drafts(display.feature_count)
    targets = np.array(display.candidates)
    words = np.array(display.cells)
    cell_index = np.arange(len(words))

    differs = words[targets] != words[:, None]  # Cell × target × word, with the noun last.
    is_other_cell = cell_index[:, None] != targets
    is_distractor = is_other_cell & ~differs[..., -1]
    is_confusable = is_distractor[..., None] & ~speaker.find_distinguishing_drafts(differs[..., :-1])
    visible_confusable_count = is_confusable.sum(axis=0) - is_confusable  # Blind spot × target × draft.
    is_acceptable = speaker.select_acceptable_drafts(visible_confusable_count == 0)

    bit_mask = is_acceptable @ (1 << np.arange(len(drafts)))
    draft_index = [drafts.index(display.get_mentioned_features(target)) for target in targets]
    codes = np.full((len(words), len(words)), IMPOSSIBLE)
    codes[:, targets] = np.where(is_other_cell, bit_mask * len(drafts) + draft_index, IMPOSSIBLE)
    return codes


def _compute_case_polynomial(case_code: int, draft_probabilities: Sequence[np.ndarray]) -> np.ndarray:
    """Return p(utterance | r, u) = (1 − u) · redrafted + u · q, as the rows (redrafted, q)."""
    bit_mask, draft_index = divmod(case_code, len(draft_probabilities))
    is_acceptable = (bit_mask >> np.arange(len(draft_probabilities))) & 1
    redraft_probabilities = speaker.compute_redraft_probabilities(draft_probabilities, is_acceptable)
    return np.array([redraft_probabilities[draft_index], draft_probabilities[draft_index]])


def _multiply_polynomials(polynomial: np.ndarray, display_polynomial: np.ndarray) -> np.ndarray:
    """Multiply a polynomial in u by one display's (1 − u) · redrafted + u · q."""
    redrafted, drafted = display_polynomial
    product = np.zeros((len(polynomial) + 1, polynomial.shape[1]))
    product[:-1] = polynomial * redrafted
    product[1:] += polynomial * drafted
    return product
