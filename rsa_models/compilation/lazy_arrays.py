"""Arrays as unevaluated expressions, so that a chain of operations becomes one loop with no temporary array."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import prod

import numpy as np

from rsa_models.compilation.loops import (
    Access,
    Buffer,
    Expression,
    Loop,
    Operation,
    Reduction,
    Shape,
    Statement,
    count_operations,
    iter_accesses,
    map_accesses,
    sort_axes,
)

# Larger expressions take longer to compile, and no longer fit the processor's registers.
MAX_FUSED_OPERATIONS = 24
MAX_UNROLLED_LENGTH = 12
REDUCTION_IDENTITIES = {"add": 0.0, "maximum": -np.inf}
NEUTRAL_OPERANDS = {"add": 0.0, "mul": 1.0}

type Reindex = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class LazyArray:
    shape: Shape
    expression: Expression

    @classmethod
    def from_constant(cls, values: np.ndarray) -> "LazyArray":
        values = np.asarray(values, float)
        if not values.size or values.min() == values.max():
            return cls(values.shape, float(values.flat[0]) + 0.0 if values.size else 0.0)  # -0.0 becomes 0.0.
        access = Access.allocate(values.shape)
        access.buffer.values = values.transpose(sort_axes(values.shape)).ravel()
        return cls(values.shape, access)

    @property
    def compact_shape(self) -> Shape:
        """The shape with a length of 1 for each axis along which the array only repeats."""
        accesses = list(iter_accesses(self.expression))
        return tuple(
            length if any(access.depends_on(axis) for access in accesses) else min(length, 1)
            for axis, length in enumerate(self.shape)
        )

    def reindex(self, function: Reindex, shape: Shape) -> "LazyArray":
        """Apply `function`, which only selects, repeats or reorders the elements of an array, and returns `shape`."""

        def reindex_access(access: Access) -> Access:
            return Access.from_addresses(access.buffer, np.asarray(function(access.compute_addresses(self.shape))))

        return LazyArray(shape, map_accesses(self.expression, reindex_access))

    def select(self, axis: int, index: int) -> "LazyArray":
        """Return the elements at `index` of `axis`, which keeps a length of 1."""
        shape = (*self.shape[:axis], 1, *self.shape[axis + 1 :])
        return self.reindex(lambda array: array[(slice(None),) * axis + (slice(index, index + 1),)], shape)


class StatementBuilder:
    """The operations on lazy arrays that may have to compute one. Each appends to `statements`."""

    def __init__(self) -> None:
        self.statements: list[Statement] = []

    def assign(self, target: Access, array: LazyArray, reduction: Reduction | None = None) -> None:
        if prod(array.shape):
            self.statements.append(Loop(array.shape, target, array.expression, reduction))

    def copy(self, array: LazyArray) -> Access:
        """Compute `array` into a new buffer."""
        target = Access.allocate(array.shape)
        self.assign(target, array)
        return target

    def copy_row_major(self, array: LazyArray) -> Buffer:
        """Return a buffer that holds exactly `array`, in row-major order."""
        access, layout = array.expression, Access.allocate(array.shape, range(len(array.shape)))
        if isinstance(access, Access) and access.lookup is None:
            if (access.offset, access.strides, access.buffer.size) == (0, layout.strides, layout.buffer.size):
                return access.buffer
            if access.buffer.values is not None:
                return Buffer(layout.buffer.size, access.buffer.values[access.compute_addresses(array.shape)].ravel())
        self.assign(layout, array)
        return layout.buffer

    def evaluate(self, array: LazyArray) -> LazyArray:
        """Return `array` in a form whose elements cost one load each."""
        expression = array.expression
        if isinstance(expression, float) or (isinstance(expression, Access) and expression.lookup is None):
            return array
        return LazyArray(array.shape, self.copy(LazyArray(array.compact_shape, expression)))

    def reindex(self, array: LazyArray, function: Reindex, shape: Shape) -> LazyArray:
        """`LazyArray.reindex`, without computing an element twice or making several loads indirect."""
        if isinstance(array.expression, Operation) and prod(shape) <= prod(array.shape):
            fused = array.reindex(function, shape)
            if all(access.lookup is None for access in iter_accesses(fused.expression)):
                return fused
        if isinstance(array.expression, Operation):
            array = self.evaluate(array)
        return array.reindex(function, shape)

    def broadcast(self, array: LazyArray, shape: Shape) -> LazyArray:
        if array.shape == shape:
            return array
        return self.evaluate(array).reindex(lambda addresses: np.broadcast_to(addresses, shape), shape)

    def apply(self, name: str, operands: Sequence[LazyArray]) -> LazyArray:
        """Apply a function of `scalar_code.EMITTERS` to operands that broadcast."""
        shape = np.broadcast_shapes(*(operand.shape for operand in operands))
        if name == "mul" and any(operand.expression == 0 for operand in operands):  # As PyTensor's rewrites do.
            return LazyArray(shape, 0.0)
        if name in NEUTRAL_OPERANDS:
            operands = [each for each in operands if each.expression != NEUTRAL_OPERANDS[name]] or operands[:1]
            if len(operands) == 1:
                return self.broadcast(operands[0], shape)
        size = prod(np.broadcast_shapes(*(operand.compact_shape for operand in operands)))
        if name == "truediv" and prod(operands[1].compact_shape) < size:  # A division is much slower than a product.
            return self.apply("mul", [operands[0], self.apply("reciprocal", operands[1:])])
        operands = [self.evaluate(each) if prod(each.compact_shape) < size else each for each in operands]
        result = LazyArray(shape, Operation(name, tuple(self.broadcast(each, shape).expression for each in operands)))
        return self.evaluate(result) if count_operations(result.expression) > MAX_FUSED_OPERATIONS else result

    def reduce(self, array: LazyArray, axes: Sequence[int], reduction: Reduction) -> LazyArray:
        """Reduce over `axes`, which keep a length of 1."""
        axes = [axis for axis in axes if array.shape[axis] != 1]
        if not axes:
            return array
        length = array.shape[axes[0]]
        is_short = len(axes) == 1 and 0 < length <= MAX_UNROLLED_LENGTH
        if is_short and length * (count_operations(array.expression) + 1) <= MAX_FUSED_OPERATIONS:
            terms = [array.select(axes[0], index) for index in range(length)]
            total = reduce(lambda *pair: Operation(reduction, pair), (term.expression for term in terms))
            return replace(terms[0], expression=total)
        shape = tuple(1 if axis in axes else length for axis, length in enumerate(array.shape))
        target = self.copy(LazyArray(shape, REDUCTION_IDENTITIES[reduction]))
        self.assign(target, array, reduction)
        return LazyArray(shape, target)

    def scatter(self, addresses: np.ndarray, buffer: Buffer, array: LazyArray, reduction: Reduction | None) -> None:
        """Write or add `array` to `buffer` at `addresses`."""
        target, array = Access.from_addresses(buffer, addresses), self.broadcast(array, addresses.shape)
        if target.lookup is not None:
            array = self.evaluate(array)  # A loop with an indirect store is not vectorised.
            axis = sort_axes(array.shape)[-1]
            if reduction and (order := _interleave_repeats(addresses, axis)) is not None:
                target = Access.from_addresses(buffer, addresses.take(order, axis))
                array = array.reindex(lambda each: each.take(order, axis), array.shape)
        self.assign(target, array, reduction)


def _interleave_repeats(addresses: np.ndarray, axis: int) -> np.ndarray | None:
    """If most neighbours along `axis` are equal, return an order that separates them.

    An addition to an address must wait for the store of the one before it.
    """
    axis_addresses = np.moveaxis(addresses, axis, -1)[(0,) * (addresses.ndim - 1)]
    is_run_start = np.append(True, axis_addresses[1:] != axis_addresses[:-1])
    if is_run_start.mean() > 0.5:
        return None
    position = np.arange(len(axis_addresses))
    return np.argsort(position - np.maximum.accumulate(position * is_run_start), kind="stable")
