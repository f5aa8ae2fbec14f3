"""The PyTensor implementation of `rsa_models.arrays.Arrays`, and the operation that calls a kernel."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pytensor.tensor as pt
from pytensor.gradient import DisconnectedType
from pytensor.graph import Apply, Op, Variable

from rsa_models.arrays import Array, Arrays, Kernel, call_kernel

VECTOR_WIDTH = 4
MAX_BLOCK_SIZE = 32

type OutputStorage = list[list[Any]]


class Tensors(Arrays):
    """Builds a PyTensor graph."""

    def __init__(self) -> None:
        self._constants: dict[int, tuple[np.ndarray, Array]] = {}  # Holding each array keeps its id unique.

    def __getattr__(self, name: str) -> Any:
        return getattr(pt, name)

    def convert_constant(self, array: np.ndarray) -> Array:
        if isinstance(array, Variable):
            return array
        if id(array) not in self._constants:
            dtype = "int64" if array.dtype.kind == "i" else "float64"
            self._constants[id(array)] = array, pt.constant(np.ascontiguousarray(array, dtype), dtype=dtype)
        return self._constants[id(array)][1]

    def sigmoid(self, logit: Array) -> Array:
        return pt.sigmoid(logit)

    def gammaln(self, value: Array) -> Array:
        return pt.gammaln(value)

    def logaddexp(self, first: Array, second: Array) -> Array:
        return first + pt.softplus(second - first)

    def sum_by_group(self, values: Array, group_index: np.ndarray, min_group_count: int = 0) -> Array:
        group_count = max(group_index.max() + 1, min_group_count)
        return self.convert_constant(np.zeros(group_count))[self.convert_constant(group_index)].inc(values)

    def contract(self, tables: np.ndarray, table_index: np.ndarray, weights: Array, weight_index: np.ndarray) -> Array:
        """Group the trials into blocks that share a table, so that no table is copied for each trial."""
        block_trials, flat_position = _group_trials(table_index)
        block_tables = self.convert_constant(
            tables[table_index[block_trials[:, 0]], :, :, None]
        )  # Block × term × output × 1.
        block_weights = weights.ravel()[self.convert_constant(weight_index[block_trials].transpose(0, 2, 1))]
        by_output = (block_tables * block_weights[:, :, None]).sum(axis=1).transpose(1, 0, 2)
        return by_output.reshape((tables.shape[2], block_trials.size))[:, self.convert_constant(flat_position)]

    def apply_kernel(self, kernel: Kernel, constants: Array, inputs: Array) -> Array:
        return KernelLogProbability(kernel).make_node(constants, inputs).outputs[0]


def _group_trials(table_index: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the trials as block × position, and each trial's flat position. Repeats pad a table's last block."""
    groups = [np.flatnonzero(table_index == index) for index in np.unique(table_index)]
    mean_size = len(table_index) / len(groups)
    block_size = min(VECTOR_WIDTH * ceil(mean_size / VECTOR_WIDTH), MAX_BLOCK_SIZE)
    trials = np.concatenate([np.resize(group, block_size * ceil(len(group) / block_size)) for group in groups])
    return trials.reshape(-1, block_size), np.unique(trials, return_index=True)[1]


class KernelLogProbability(Op):
    """`Arrays.apply_kernel`. The outputs are the log-probabilities, and their gradient in the second input."""

    __props__ = ("kernel",)

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def __str__(self) -> str:
        return self.kernel.__name__

    def make_node(self, *inputs: Array) -> Apply:
        constants, variables = map(pt.as_tensor, inputs)
        value = pt.tensor(dtype="float64", shape=constants.type.shape[-1:])
        return Apply(self, [constants, variables], [value, variables.type()])

    def perform(self, node: Apply, inputs: Sequence[np.ndarray], output_storage: OutputStorage) -> None:
        for cell, result in zip(output_storage, call_kernel(self.kernel, *inputs), strict=True):
            cell[0] = result

    def pullback(self, inputs: Sequence[Array], outputs: Sequence[Array], cotangents: Sequence[Array]) -> list[Array]:
        return [DisconnectedType()(), cotangents[0] * outputs[1]]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[False, False], [True, True]]
