"""The shape of every variable of a PyTensor graph, and the value of each one that depends on no input."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

import numpy as np
import pytensor.scalar as ps
from pytensor.compile import SharedVariable
from pytensor.graph import Apply, Constant, Variable
from pytensor.graph.traversal import toposort
from pytensor.raise_op import CheckAndRaise
from pytensor.tensor.basic import Nonzero
from pytensor.tensor.elemwise import Elemwise
from pytensor.tensor.extra_ops import Unique
from pytensor.tensor.shape import Shape as ShapeOp
from pytensor.tensor.shape import Shape_i
from pytensor.tensor.subtensor import AdvancedSubtensor

from rsa_models.compilation.loops import Shape

MAX_RANDOM_PLACEHOLDER_SIZE = 1000


def perform_node(node: Apply, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Evaluate one node with its operation's Python implementation."""
    storage: list[list] = [[None] for _ in node.outputs]
    with np.errstate(all="ignore"):
        node.op.perform(node, list(inputs), storage)
    return [np.asarray(cell[0]) for cell in storage]


def _is_fill(node: Apply) -> bool:
    """Return whether the node broadcasts its second input to the shape of its first."""
    return isinstance(node.op, Elemwise) and isinstance(node.op.scalar_op, ps.Second)


def _list_value_inputs(node: Apply) -> list[Variable]:
    """Return the inputs whose values the node reads, and not just their shapes."""
    if isinstance(node.op, ShapeOp | Shape_i):
        return []
    return node.inputs[1:] if _is_fill(node) else node.inputs


class GraphAnalysis:
    """What is known about a graph before its inputs have values.

    Parameters
    ----------
    input_shapes : mapping of Variable to tuple of int
        The inputs.
    outputs : sequence of Variable
        The outputs. A shared variable that is no input counts as a constant with its present value.

    Attributes
    ----------
    nodes : list of Apply
        The nodes that must run for each value of the inputs, in order.
    """

    def __init__(self, input_shapes: Mapping[Variable, Shape], outputs: Sequence[Variable]) -> None:
        self.outputs, self.shapes = outputs, dict(input_shapes)
        self._rng = np.random.default_rng(0)
        self.constants: dict[Variable, np.ndarray] = {}
        all_nodes = list(toposort(outputs, blockers=input_shapes))
        for variable in [*outputs, *(variable for node in all_nodes for variable in node.inputs)]:
            if isinstance(variable, Constant | SharedVariable) and variable not in input_shapes:
                self._record_constant(
                    variable, variable.data if isinstance(variable, Constant) else variable.get_value()
                )
        for node in all_nodes:
            self._analyse_node(node)

        self.nodes: list[Apply] = []
        needed = set(outputs)
        for node in reversed(all_nodes):
            if node.outputs[0] not in self.constants and not needed.isdisjoint(node.outputs):
                self.nodes.append(node)
                needed.update(_list_value_inputs(node))
        self.nodes.reverse()

    def list_uses(self) -> list[Variable]:
        """Return each variable once for each time that its value is read."""
        return [*self.outputs, *(variable for node in self.nodes for variable in _list_value_inputs(node))]

    def _record_constant(self, variable: Variable, value: Any) -> None:
        self.constants[variable], self.shapes[variable] = value, np.shape(value)

    def _build_placeholder(self, variable: Variable) -> np.ndarray:
        """Return an arbitrary array for an unknown value, which no shape may depend on."""
        if variable.type.dtype == "float64" and prod(self.shapes[variable]) <= MAX_RANDOM_PLACEHOLDER_SIZE:
            return self._rng.random(self.shapes[variable])  # A constant matrix would be singular.
        return np.broadcast_to(np.zeros((), variable.type.dtype), self.shapes[variable])

    def _analyse_node(self, node: Apply) -> None:
        is_constant = all(variable in self.constants for variable in _list_value_inputs(node))
        if isinstance(node.op, Elemwise) and not is_constant:
            self.shapes |= dict.fromkeys(node.outputs, np.broadcast_shapes(*map(self.shapes.__getitem__, node.inputs)))
            return
        if isinstance(node.op, CheckAndRaise) and not is_constant:
            self.shapes[node.outputs[0]] = self.shapes[node.inputs[0]]
            return
        has_computed_mask = isinstance(node.op, AdvancedSubtensor) and any(
            index.type.dtype == "bool" and index not in self.constants for index in node.inputs[1:]
        )
        if has_computed_mask or (isinstance(node.op, Nonzero | Unique) and not is_constant):
            raise ValueError(f"The shape of the result of {node.op} must not depend on the parameters. Use `where`.")
        if is_constant and _is_fill(node):
            shape = np.broadcast_shapes(*map(self.shapes.__getitem__, node.inputs))
            self._record_constant(node.outputs[0], np.broadcast_to(self.constants[node.inputs[1]], shape))
            return
        inputs = [
            self.constants[each] if each in self.constants else self._build_placeholder(each) for each in node.inputs
        ]
        for variable, value in zip(node.outputs, perform_node(node, inputs), strict=True):
            self.shapes[variable] = value.shape
            if is_constant:
                self.constants[variable] = value
