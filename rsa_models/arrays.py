"""The array namespace `xp` that listeners and response models are written against.

This is the NumPy implementation, and `compilation.ops` has the PyTensor one, so that one set of equations gives
both plain predictions and the PyMC graph. Arrays have trials, units or participants on their last axis.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

type Array = Any  # A NumPy array or a PyTensor variable. The two have no common base type.
# From constants and inputs, it fills its last two arguments: the log-probabilities, and their gradient in the inputs.
type Kernel = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], None]

# Kernels may reorder sums and fuse multiplications, but keep NaN and infinity.
KERNEL_OPTIONS: dict[str, Any] = {"fastmath": {"contract", "reassoc", "nsz", "arcp"}, "error_model": "numpy"}
KERNEL_SIGNATURE = "void(float64[:, ::1], float64[:, ::1], float64[::1], float64[:, ::1])"
MAX_GATHERED_TABLE_SIZE = 200_000  # Above this many entries, `contract` does not copy a table for each trial.


class Arrays:
    """NumPy's functions, and the few further operations that a likelihood needs."""

    def __getattr__(self, name: str) -> Any:
        return getattr(np, name)

    def convert_constant(self, array: np.ndarray) -> Array:
        """Convert a constant array of the study to this namespace."""
        return array

    def sigmoid(self, logit: Array) -> Array:
        return np.exp(-np.logaddexp(0, -logit))

    def gammaln(self, value: Array) -> Array:
        from scipy.special import gammaln

        return gammaln(value)

    def sum_by_group(self, values: Array, group_index: np.ndarray, min_group_count: int = 0) -> Array:
        """Return the sum of `values` in each group."""
        return np.bincount(group_index, values, min_group_count)

    def contract(self, tables: np.ndarray, table_index: np.ndarray, weights: Array, weight_index: np.ndarray) -> Array:
        """Return result[k, t] = Σ_f tables[table_index[t], f, k] · weights.flat[weight_index[t, f]]."""
        trial_weights = weights.ravel()[weight_index]
        if len(tables) == 1:
            return tables[0].T @ trial_weights.T
        if len(table_index) * tables[0].size <= MAX_GATHERED_TABLE_SIZE:
            return np.matmul(trial_weights[:, None, :], tables[table_index])[:, 0].T
        result = np.empty((len(table_index), tables.shape[2]))
        for index, table in enumerate(tables):
            uses_table = table_index == index
            result[uses_table] = trial_weights[uses_table] @ table
        return result.T

    def apply_kernel(self, kernel: Kernel, constants: Array, inputs: Array) -> Array:
        """Return one log-probability a trial. `constants` and `inputs` are matrices with a column for each trial."""
        return call_kernel(kernel, constants, inputs)[0]


@cache
def compile_kernel(kernel: Kernel) -> Any:
    import numba

    return numba.njit(KERNEL_SIGNATURE, cache=True, **KERNEL_OPTIONS)(kernel)


def get_kernel_address(kernel: Kernel) -> int:
    """Return the address of the compiled `kernel`, as a C function of four numba arrays."""
    from numba.core.types import CompileResultWAP

    (compile_result,) = compile_kernel(kernel).overloads.values()
    return CompileResultWAP(compile_result).__wrapper_address__()


def call_kernel(kernel: Kernel, constants: np.ndarray, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each trial's log-probability, and its gradient in `inputs`."""
    value, gradient = np.empty(inputs.shape[1]), np.empty(inputs.shape)
    compile_kernel(kernel)(*(np.require(each, float, ["C", "W"]) for each in (constants, inputs)), value, gradient)
    return value, gradient


NUMPY = Arrays()
