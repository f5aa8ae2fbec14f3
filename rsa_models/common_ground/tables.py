"""The listener's tables: for each item, the outputs' coefficients on a few functions of u and r."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rsa_models.common_ground import speaker
from rsa_models.common_ground.displays import Display, Item
from rsa_models.common_ground.joint import iter_joint_terms
from rsa_models.common_ground.redundancy import IntegrationRule, Method, select_integration_rule

BASIS_TOLERANCE = 1e-11  # The largest residual, relative to a function's norm, that adds no basis vector.


class ListenerTables(NamedTuple):
    rule: IntegrationRule
    table: np.ndarray  # Item × (first-draft count, function of r) × output. The last output is the evidence.
    basis: np.ndarray | None  # With several features, the functions of r, as function × node.


def build_tables(items: Sequence[Item], readout: np.ndarray, method: Method, with_redundancy: bool) -> ListenerTables:
    """Return the tables for the arguments of `Listener`. They are cached, so callers must not modify them."""
    readout_bytes = np.asarray(readout, float).tobytes()
    return _build_cached_tables(tuple(map(tuple, items)), readout_bytes, method, with_redundancy)


@lru_cache(maxsize=2)  # Every variant of a study has the same tables.
def _build_cached_tables(
    items: tuple[tuple[Display, ...], ...], readout_bytes: bytes, method: Method, with_redundancy: bool
) -> ListenerTables:
    display_count = len(items[0])
    feature_count = items[0][0].feature_count
    event_count = (1 + display_count) * len(items[0][0].cells)
    readout = np.frombuffer(readout_bytes).reshape(-1, event_count)

    # The posterior mean of r raises the degree of the polynomial by 1.
    rule = select_integration_rule(method, feature_count, degree=display_count + with_redundancy)
    # The nodes are the product grid over features, with the first feature varying fastest.
    node_index = np.indices([len(rule.rates)] * feature_count).reshape(feature_count, -1)[::-1]
    rates = list(rule.rates[node_index])
    draft_probabilities = speaker.compute_draft_probabilities(rates, list(rule.complements[node_index]))

    basis = _OrthonormalBasis(node_index.shape[1]) if feature_count > 1 else None
    project = basis.project_functions if basis else rule.compute_coefficients
    averaged_rates = rates if with_redundancy else []
    tables = _stack_padded(
        [_tabulate_item(item, readout, draft_probabilities, averaged_rates, project) for item in items]
    )
    by_term = tables.reshape(*tables.shape[:2], -1).transpose(0, 2, 1)
    return ListenerTables(rule, np.ascontiguousarray(by_term), basis.vectors.copy() if basis else None)


def _tabulate_item(
    item: Item,
    readout: np.ndarray,
    draft_probabilities: Sequence[np.ndarray],
    averaged_rates: Sequence[np.ndarray],
    project: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """Return output × first-draft count × function of r: the readout, each r × the evidence, then the evidence."""
    cell_count = len(item[0].cells)
    term_weights, term_coefficients = [], []
    evidence = np.zeros((len(item) + 1, len(draft_probabilities[0])))
    # Projecting each term at once keeps only one of them in memory at every node.
    for event_weights, polynomial in iter_joint_terms(item, draft_probabilities):
        term_weights.append(readout @ event_weights)
        term_coefficients.append(project(polynomial))
        evidence += event_weights[:cell_count].sum() * polynomial
    outputs = np.tensordot(np.transpose(term_weights), _stack_padded(term_coefficients), 1)
    rate_moments = [project(evidence * rate) for rate in averaged_rates]
    return _stack_padded([*outputs, *rate_moments, project(evidence)])


def _stack_padded(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Stack coefficient arrays, with zeros for the basis vectors that were added after each was computed."""
    function_count = max(array.shape[-1] for array in arrays)
    stacked = np.zeros((len(arrays), *arrays[0].shape[:-1], function_count))
    for destination, array in zip(stacked, arrays, strict=True):
        destination[..., : array.shape[-1]] = array
    return stacked


class _OrthonormalBasis:
    """A growing basis for functions of r. Thousands of nodes reduce to the few functions that the items span."""

    def __init__(self, node_count: int) -> None:
        self._buffer = np.empty((16, node_count))
        self._vector_count = 0

    @property
    def vectors(self) -> np.ndarray:
        return self._buffer[: self._vector_count]

    def project_functions(self, functions: np.ndarray) -> np.ndarray:
        """Extend the basis to span the rows of `functions`, and return their coefficients."""
        coefficients = functions @ self.vectors.T
        residuals = functions - coefficients @ self.vectors
        tolerances = BASIS_TOLERANCE * np.linalg.norm(functions, axis=1)
        is_outside_span = np.linalg.norm(residuals, axis=1) > tolerances
        previous_count = self._vector_count
        for residual, tolerance in zip(residuals[is_outside_span], tolerances[is_outside_span], strict=True):
            new_vectors = self.vectors[previous_count:]
            residual = residual - (new_vectors @ residual) @ new_vectors
            if np.linalg.norm(residual) > tolerance:
                # Gram-Schmidt needs a second pass to stay orthogonal.
                self._append_vector(residual - (self.vectors @ residual) @ self.vectors)
        return np.hstack([coefficients, functions @ self.vectors[previous_count:].T])

    def _append_vector(self, vector: np.ndarray) -> None:
        if self._vector_count == len(self._buffer):
            larger_buffer = np.empty((2 * len(self._buffer), len(vector)))
            larger_buffer[: self._vector_count] = self._buffer
            self._buffer = larger_buffer
        self._buffer[self._vector_count] = vector / np.linalg.norm(vector)
        self._vector_count += 1
