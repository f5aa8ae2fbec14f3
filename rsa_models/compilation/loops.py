"""The intermediate form between a PyTensor graph and machine code: statements over flat buffers of doubles."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

type Shape = tuple[int, ...]
type Expression = float | Access | Operation
type Reduction = Literal["add", "maximum"]
type Statement = Loop | KernelCall | PythonCall


@dataclass(eq=False)
class Buffer:
    """A flat array. One with `values` is constant, and any other is allocated in a workspace."""

    size: int
    values: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Access:
    """The array whose element at `index` is buffer[offset + strides · index + lookup[index]].

    Attributes
    ----------
    lookup : numpy.ndarray, optional
        The part of the address that is not linear in the index. It broadcasts to the array's shape.
    """

    buffer: Buffer
    offset: int
    strides: Shape
    lookup: np.ndarray | None = None

    @classmethod
    def from_addresses(cls, buffer: Buffer, addresses: np.ndarray) -> Self:
        strides = []
        for axis in range(addresses.ndim):
            is_broadcast = addresses.shape[axis] < 2 or addresses.strides[axis] == 0 or not addresses.size
            steps = np.zeros(1, int) if is_broadcast else np.diff(addresses, axis=axis)
            is_linear = steps.min() == steps.max()
            strides.append(int(steps.flat[0]) if is_linear else 0)
            if is_linear:
                addresses = addresses[(slice(None),) * axis + (slice(1),)]
        if addresses.size > 1:
            return cls(buffer, 0, tuple(strides), addresses)
        return cls(buffer, int(addresses.sum()), tuple(strides))

    @classmethod
    def allocate(cls, shape: Shape, axis_order: Sequence[int] | None = None) -> Self:
        """Return an array in a new buffer. By default the longest axis is contiguous, since loops vectorise over it."""
        strides, size = [0] * len(shape), 1
        for axis in reversed(sort_axes(shape) if axis_order is None else axis_order):
            strides[axis] = size if shape[axis] > 1 else 0
            size *= shape[axis]
        return cls(Buffer(size), 0, tuple(strides))

    def depends_on(self, axis: int) -> bool:
        return self.strides[axis] != 0 or (self.lookup is not None and self.lookup.shape[axis] > 1)

    def compute_addresses(self, shape: Shape) -> np.ndarray:
        addresses = np.asarray(self.offset if self.lookup is None else self.offset + self.lookup)
        for stride, index in zip(self.strides, np.indices(shape, sparse=True), strict=True):
            if stride:
                addresses = addresses + stride * index
        return np.broadcast_to(addresses, shape)


@dataclass(frozen=True, eq=False)
class Operation:
    """A function of `scalar_code.EMITTERS`, applied element by element."""

    name: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Loop:
    """For each index of `shape`: target = value, or target = `reduction`(target, value)."""

    shape: Shape
    target: Access
    value: Expression
    reduction: Reduction | None = None

    @property
    def accesses(self) -> list[Access]:
        return [self.target, *iter_accesses(self.value)]

    @property
    def buffers(self) -> list[Buffer]:
        return [access.buffer for access in self.accesses]


@dataclass(frozen=True)
class KernelCall:
    """A call of an `arrays.Kernel`. Each buffer holds a matrix of that shape, in row-major order."""

    kernel: Callable
    buffers: list[Buffer]
    shapes: list[Shape]


@dataclass(frozen=True)
class PythonCall:
    """A call of `function` on the buffers as NumPy arrays, for an operation that has no loop form."""

    function: Callable[[list[np.ndarray]], None]
    buffers: list[Buffer]


def sort_axes(shape: Shape) -> list[int]:
    return sorted(range(len(shape)), key=shape.__getitem__)


def iter_accesses(expression: Expression) -> Iterator[Access]:
    if isinstance(expression, Access):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from iter_accesses(operand)


def count_operations(expression: Expression) -> int:
    return 1 + sum(map(count_operations, expression.operands)) if isinstance(expression, Operation) else 0


def map_accesses(expression: Expression, function: Callable[[Access], Access]) -> Expression:
    if isinstance(expression, Operation):
        return Operation(expression.name, tuple(map_accesses(operand, function) for operand in expression.operands))
    return function(expression) if isinstance(expression, Access) else expression
