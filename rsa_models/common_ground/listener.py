"""The listener of Rubio-Fernández & Jara-Ettinger (2018).

The listener infers the speaker's blind spot b, each display's target t, and her redundancy r.

    p(b, t, r | utterances) ∝ p(utterances | b, t, r) · p(t | b) · p(b) · Beta(r)   Listener.compute_posterior
    p(utterance | b, t, r)  = u · q + (1 − u) · q · [unique] / Σ_unique q           speaker.py
    p(b), p(t | b)          = uniform, with t ≠ b                                   joint.py
    ∫ … Beta(r) dr                                                                  redundancy.py

The sums over b and t depend only on the displays, and are tabulated once. For given parameters, what remains is
a weighted sum over r and over the number of utterances that were first drafts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.common_ground.displays import Display, Item, validate_item
from rsa_models.common_ground.redundancy import Method
from rsa_models.common_ground.tables import build_tables
from rsa_models.exceptions import InputError
from rsa_models.ranges import require_range

type BetaShapes = tuple[ArrayLike, ArrayLike]


class Listener:
    """The posterior for a set of items.

    Parameters
    ----------
    items
        Items with equal numbers of displays, cells and features.
    readout
        Output × event: the linear functions of the posterior to compute. The events are each cell as the blind
        spot, then each cell as the target of each display.
    method
        How to integrate over r: "exact", or on the "grid" of the authors' program.
    with_redundancy
        Whether to append the posterior mean of r for each feature to the outputs.
    """

    def __init__(
        self, items: Sequence[Item], readout: np.ndarray, method: Method = "exact", with_redundancy: bool = False
    ) -> None:
        self.display_count = len(items[0])
        self.feature_count = items[0][0].feature_count
        self.rule, self.table, self.basis = build_tables(items, readout, method, with_redundancy)

    def build_weight_index(self, unit_index: np.ndarray) -> np.ndarray:
        """Return trial × term indices into a flattened term × unit array of weights."""
        unit_count = unit_index.max() + 1
        return np.arange(self.table.shape[1]) * unit_count + unit_index[:, None]

    def compute_posterior(
        self,
        xp: Arrays,
        betas: Sequence[tuple[Array, Array]],
        uncooperativeness: Array,
        item_index: np.ndarray,
        weight_index: np.ndarray,
    ) -> Array:
        """Compute the readout of p(b, t, r | utterances), as output × trial.

        Parameters
        ----------
        xp
            The array namespace.
        betas
            For each feature, the shapes (a, b) of the Beta prior on r, with one value for each unit.
        uncooperativeness
            u, for each unit.
        item_index
            Each trial's item.
        weight_index
            The result of `build_weight_index`.
        """
        u, display_count = uncooperativeness, self.display_count
        # The probability that a given m of the utterances are first drafts, and that the others are redrafted.
        draft_weights = xp.stack([u**m * (1 - u) ** (display_count - m) for m in range(display_count + 1)])
        weights = draft_weights[:, None] * self._integrate_redundancy(xp, betas)
        sums = xp.contract(self.table, item_index, weights, weight_index)
        joint, evidence = sums[:-1], sums[-1]
        return joint / evidence

    def _integrate_redundancy(self, xp: Arrays, betas: Sequence[tuple[Array, Array]]) -> Array:
        """Return ∫ f(r) Beta(r) dr for each function f in the table, as function × unit, up to a factor a unit."""
        first_weights = self.rule.compute_weights(xp, *betas[0])
        if self.basis is None:
            return first_weights
        node_count = len(self.rule.rates)
        integrals = xp.convert_constant(self.basis).reshape((-1, node_count)) @ first_weights
        for a, b in betas[1:]:
            by_node = integrals.reshape((-1, node_count, a.shape[0]))
            integrals = (by_node * self.rule.compute_weights(xp, a, b)).sum(axis=1)
        return integrals


@dataclass(frozen=True)
class Belief:
    """A listener's posterior. The axes of any array parameters precede those listed here.

    Attributes
    ----------
    blind_spot
        The probability that each cell is the blind spot.
    referents
        The probability of each target, as display × cell.
    redundancy
        The posterior mean of r, for each feature.
    """

    blind_spot: np.ndarray
    referents: np.ndarray
    redundancy: np.ndarray


def listener(
    displays: Sequence[tuple[str, Sequence[str]]],
    redundancy: BetaShapes | Mapping[str, BetaShapes] = (0.39, 0.32),
    uncooperativeness: ArrayLike = 0.055,
    *,
    method: Method = "exact",
) -> Belief:
    """Compute the listener's belief after one speaker's instructions.

    The Beta shapes and `uncooperativeness` may be arrays, which broadcast.

    Parameters
    ----------
    displays
        For each display, the instruction and the cells in reading order.
    redundancy
        The shapes (a, b) of one Beta prior on r, or of one for each feature, in the order of the cells' adjectives.
    uncooperativeness
        The probability that the speaker says her first draft even if it is ambiguous, in [0, 1].
    method
        How to integrate over r: "exact", or on the "grid" of the authors' program.

    Returns
    -------
    Belief
        The posterior over the blind spot, the targets and the redundancy.

    Raises
    ------
    InputError
        If a display is invalid, a parameter is out of range, or the instructions have probability 0.

    Examples
    --------
    >>> belief = listener([("the star", ["red star", "blue circle", "red square", "green circle"])])
    >>> belief.blind_spot.round(2)
    array([0.  , 0.33, 0.33, 0.33])
    """
    item = [Display.parse(*display) for display in displays]
    validate_item(item)
    if method not in ("exact", "grid"):
        raise InputError(f"method must be 'exact' or 'grid', got {method!r}.")
    feature_count = item[0].feature_count
    betas = list(redundancy.values()) if isinstance(redundancy, Mapping) else [redundancy] * feature_count
    if len(betas) != feature_count:
        raise InputError(f"redundancy must have one Beta for each of the {feature_count} features, got {len(betas)}.")
    u, *shapes = np.broadcast_arrays(uncooperativeness, *(shape for beta in betas for shape in beta))
    flat_u = require_range("uncooperativeness", u, 0, 1)
    flat_shapes = [require_range("Each Beta shape in redundancy", shape, 0, np.inf, is_open=True) for shape in shapes]
    flat_betas = list(zip(flat_shapes[::2], flat_shapes[1::2], strict=True))

    cell_count = len(item[0].cells)
    event_count = (1 + len(item)) * cell_count
    model = Listener([item], np.eye(event_count), method, with_redundancy=True)
    # Each combination of parameter values is one unit, with one trial.
    weight_index = model.build_weight_index(np.arange(u.size))
    with np.errstate(invalid="ignore", divide="ignore"):
        posterior = model.compute_posterior(NUMPY, flat_betas, flat_u, np.zeros(u.size, int), weight_index)
    if not np.isfinite(posterior).all():
        raise InputError(
            f"A speaker with uncooperativeness={flat_u.min():g} never says these instructions. "
            "Set uncooperativeness > 0."
        )
    outputs = posterior.T.reshape(*u.shape, -1)
    blind_spot, referents, mean_redundancy = np.split(outputs, [cell_count, event_count], axis=-1)
    return Belief(blind_spot, referents.reshape(*u.shape, len(item), cell_count), mean_redundancy)
