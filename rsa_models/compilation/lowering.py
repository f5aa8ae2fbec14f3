"""The statements that compute a PyTensor graph, for inputs of given shapes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pytensor.scalar as ps
from pytensor.compile.ops import ViewOp
from pytensor.graph import Apply, Variable
from pytensor.raise_op import CheckAndRaise
from pytensor.tensor.basic import Alloc, Join, MakeVector, ScalarFromTensor, Split, TensorFromScalar
from pytensor.tensor.elemwise import CAReduce, DimShuffle, Elemwise
from pytensor.tensor.extra_ops import Repeat
from pytensor.tensor.math import Dot
from pytensor.tensor.reshape import JoinDims, SplitDims
from pytensor.tensor.shape import Reshape, SpecifyShape
from pytensor.tensor.subtensor import (
    AdvancedIncSubtensor,
    AdvancedSubtensor,
    IncSubtensor,
    Subtensor,
    unflatten_index_variables,
)

from rsa_models.compilation.analysis import GraphAnalysis, perform_node
from rsa_models.compilation.lazy_arrays import LazyArray, StatementBuilder
from rsa_models.compilation.loops import Access, Buffer, KernelCall, PythonCall, Reduction, Statement
from rsa_models.compilation.ops import KernelLogProbability
from rsa_models.compilation.scalar_code import EMITTERS

IDENTITY_OPS = (ViewOp, SpecifyShape, CheckAndRaise, ScalarFromTensor, TensorFromScalar)
REINDEXING_OPS = (DimShuffle, Subtensor, AdvancedSubtensor, Reshape, JoinDims, SplitDims, Split, Repeat)
REDUCTIONS: dict[type, Reduction] = {ps.Add: "add", ps.Maximum: "maximum"}
MAX_EXPANDED_EXPONENT = 8


class _Lowering(StatementBuilder):
    def __init__(self, analysis: GraphAnalysis, inputs: Mapping[Variable, Access]) -> None:
        super().__init__()
        self._analysis = analysis
        self._arrays = {variable: LazyArray(analysis.shapes[variable], inputs[variable]) for variable in inputs}
        self._use_counts = Counter(analysis.list_uses())
        self._accumulators: dict[Variable, Access] = {}  # Each has a buffer to itself, which its only user may modify.

    def get_array(self, variable: Variable) -> LazyArray:
        if variable not in self._arrays:
            self._arrays[variable] = LazyArray.from_constant(self._analysis.constants[variable])
        return self._arrays[variable]

    def lower_node(self, node: Apply) -> None:
        results = self._lower_operation(node) or self._lower_python_call(node)
        for variable, array in zip(node.outputs, results, strict=True):
            self._arrays[variable] = self.evaluate(array) if self._use_counts[variable] > 1 else array

    def _lower_operation(self, node: Apply) -> list[LazyArray] | None:
        op, constants, shape = node.op, self._analysis.constants, self._analysis.shapes[node.outputs[0]]
        if isinstance(op, IDENTITY_OPS):
            return [self.get_array(node.inputs[0])]
        if isinstance(op, Alloc):
            return [self.broadcast(self.get_array(node.inputs[0]), shape)]
        if isinstance(op, Elemwise):
            return self._lower_elementwise(node)
        if isinstance(op, CAReduce) and type(op.scalar_op) in REDUCTIONS:
            array = self.get_array(node.inputs[0])
            axes = range(len(array.shape)) if op.axis is None else op.axis
            total = self.reduce(array, axes, REDUCTIONS[type(op.scalar_op)])
            return [total.reindex(lambda addresses: addresses.reshape(shape), shape)]
        if isinstance(op, REINDEXING_OPS) and all(variable in constants for variable in node.inputs[1:]):
            return self._lower_reindexing(node)
        if isinstance(op, IncSubtensor | AdvancedIncSubtensor) and all(each in constants for each in node.inputs[2:]):
            is_plain = node.outputs[0].type.dtype != "bool" and not getattr(op, "ignore_duplicates", False)
            return [self._lower_scatter(node)] if is_plain else None
        if isinstance(op, Join | MakeVector):
            return [self._lower_concatenation(node)]
        if isinstance(op, Dot):
            return [self._lower_dot(*map(self.get_array, node.inputs))]
        if isinstance(op, KernelLogProbability):
            return self._lower_kernel(node)
        return None

    def _lower_elementwise(self, node: Apply) -> list[LazyArray] | None:
        scalar_op, shape = node.op.scalar_op, self._analysis.shapes[node.outputs[0]]
        name, output_dtype = type(scalar_op).__name__.lower(), node.outputs[0].type.dtype
        is_exact_cast = name == "cast" and (output_dtype == "float64" or node.inputs[0].type.dtype == "bool")
        if name in ("second", "identity") or is_exact_cast:
            return [self.broadcast(self.get_array(node.inputs[-1]), shape)]
        # Truth values are stored as 0 and 1, so only these operations may have other results than on doubles.
        if name not in EMITTERS or (name in ("and", "or", "invert") and output_dtype != "bool"):
            return None
        if name == "add" and output_dtype == "bool":
            name = "or"
        operands = [self.get_array(variable) for variable in node.inputs]
        if name == "pow" and operands[1].expression in range(1, MAX_EXPANDED_EXPONENT + 1):
            base, exponent = operands[0], int(self._analysis.constants[node.inputs[1]].flat[0])
            factors = [base] if exponent == 2 else [self.evaluate(base)] * exponent
            return [self.broadcast(self.apply("sqr" if exponent == 2 else "mul", factors), shape)]
        return [self.apply(name, operands)]

    def _lower_reindexing(self, node: Apply) -> list[LazyArray]:
        indices = [self._analysis.constants[variable] for variable in node.inputs[1:]]

        def reindex_addresses(position: int, addresses: np.ndarray) -> np.ndarray:
            return perform_node(node, [addresses, *indices])[position]

        array = self.get_array(node.inputs[0])
        return [
            self.reindex(array, partial(reindex_addresses, position), self._analysis.shapes[variable])
            for position, variable in enumerate(node.outputs)
        ]

    def _lower_scatter(self, node: Apply) -> LazyArray:
        base, increment, *index_variables = node.inputs
        shape = self._analysis.shapes[base]
        is_reusable = base in self._accumulators and self._use_counts[base] == 1
        target = self._accumulators[base] if is_reusable else self.copy(self.get_array(base))
        indices = unflatten_index_variables([self._analysis.constants[x] for x in index_variables], node.op.idx_list)
        addresses = np.asarray(target.compute_addresses(shape)[tuple(indices)])
        values = self.get_array(increment)
        if node.op.set_instead_of_inc:
            # Loops run in any order, so keep only the last write to each address, as NumPy does.
            last_writes = addresses.size - 1 - np.unique(addresses.ravel()[::-1], return_index=True)[1]
            if len(last_writes) < addresses.size:
                values = self.broadcast(values, addresses.shape)
                values = self.reindex(values, lambda array: array.ravel()[last_writes], last_writes.shape)
                addresses = addresses.ravel()[last_writes]
        self.scatter(addresses, target.buffer, values, None if node.op.set_instead_of_inc else "add")
        self._accumulators[node.outputs[0]] = target
        return LazyArray(shape, target)

    def _lower_concatenation(self, node: Apply) -> LazyArray:
        shape, axis = self._analysis.shapes[node.outputs[0]], getattr(node.op, "axis", 0)
        target, start = Access.allocate(shape), 0
        for array in map(self.get_array, node.inputs):
            strides = target.strides if array.shape else ()
            self.assign(Access(target.buffer, start * target.strides[axis], strides), array)
            start += array.shape[axis] if array.shape else 1
        return LazyArray(shape, target)

    def _lower_dot(self, left: LazyArray, right: LazyArray) -> LazyArray:
        left = left.reindex(lambda addresses: addresses[:, :, None], (*left.shape, 1))
        right = right.reindex(lambda addresses: addresses[None], (1, *right.shape))
        total = self.reduce(self.apply("mul", [left, right]), [1], "add")
        return total.reindex(lambda addresses: addresses[:, 0], total.shape[::2])

    def _allocate_outputs(self, node: Apply) -> tuple[list[LazyArray], list[Buffer]]:
        shapes = [self._analysis.shapes[variable] for variable in node.outputs]
        accesses = [Access.allocate(shape, range(len(shape))) for shape in shapes]
        return list(map(LazyArray, shapes, accesses)), [access.buffer for access in accesses]

    def _lower_kernel(self, node: Apply) -> list[LazyArray]:
        input_buffers = [self.copy_row_major(self.get_array(variable)) for variable in node.inputs]
        outputs, output_buffers = self._allocate_outputs(node)
        shapes = [self._analysis.shapes[variable] for variable in (*node.inputs, *node.outputs)]
        self.statements.append(KernelCall(node.op.kernel, [*input_buffers, *output_buffers], shapes))
        return outputs

    def _lower_python_call(self, node: Apply) -> list[LazyArray]:
        constants, shapes = self._analysis.constants, self._analysis.shapes
        variables = [variable for variable in node.inputs if variable not in constants]
        input_buffers = [self.copy_row_major(self.get_array(variable)) for variable in variables]
        outputs, output_buffers = self._allocate_outputs(node)

        def call_operation(arrays: list[np.ndarray]) -> None:
            values = {
                variable: array.reshape(shapes[variable]).astype(variable.type.dtype)
                for variable, array in zip(variables, arrays, strict=False)
            }
            results = perform_node(node, [values[each] if each in values else constants[each] for each in node.inputs])
            for variable, array, result in zip(node.outputs, arrays[len(variables) :], results, strict=True):
                if np.shape(result) != shapes[variable]:
                    raise ValueError(f"The shape of the result of {node.op} must not depend on the parameters.")
                array[:] = np.ravel(result)

        self.statements.append(PythonCall(call_operation, [*input_buffers, *output_buffers]))
        return outputs


def lower_graph(
    analysis: GraphAnalysis, inputs: Mapping[Variable, Access], outputs: Sequence[Access]
) -> list[Statement]:
    """Return the statements that read the graph's inputs from `inputs`, and write its outputs to `outputs`."""
    lowering = _Lowering(analysis, inputs)
    for node in analysis.nodes:
        lowering.lower_node(node)
    for variable, target in zip(analysis.outputs, outputs, strict=True):
        lowering.assign(target, lowering.get_array(variable))
    return lowering.statements
