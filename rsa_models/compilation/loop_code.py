"""The LLVM function of a statement. Each takes one argument: an array with the address of each of its buffers."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import numpy as np
from llvmlite import ir

from rsa_models.compilation.loops import Access, Buffer, Expression, Loop, Operation, Shape, sort_axes
from rsa_models.compilation.scalar_code import EMITTERS
from rsa_models.elementary import DOUBLE, INT32, INT64

POINTER = ir.PointerType()
STATEMENT_TYPE = ir.FunctionType(ir.VoidType(), [POINTER])


class Operand(NamedTuple):
    """A load or a store: pointers[pointer_index][strides · index + lookup's value at the index]."""

    pointer_index: int
    strides: Shape
    lookup: "Operand | None" = None


class LoopSignature(NamedTuple):
    """All that a loop's machine code depends on. Equal loops on other buffers share it."""

    shape: Shape  # From the outermost loop to the innermost.
    target: Operand
    value: "Operand | float | tuple"  # A tuple is an operation's name, followed by its operands.
    reduction: str | None
    pointer_count: int


def _merge_axes(loop: Loop, stride_lists: Sequence[Shape]) -> list[list[int]]:
    """Return the loop's axes in groups that every array traverses as one axis."""
    axis_groups: list[list[int]] = []
    for axis in (axis for axis in sort_axes(loop.shape) if loop.shape[axis] > 1):
        if axis_groups and all(
            strides[axis_groups[-1][-1]] == strides[axis] * loop.shape[axis] for strides in stride_lists
        ):
            axis_groups[-1].append(axis)
        else:
            axis_groups.append([axis])
    return axis_groups


def describe_loop(loop: Loop) -> tuple[LoopSignature, list[tuple[Buffer, int]]]:
    """Return the loop's signature, and the buffer and offset that each of its pointers points to."""
    axis_order = sort_axes(loop.shape)
    lookups: dict[Access, Access] = {}
    for access in loop.accesses:
        if access.lookup is not None:
            lookups[access] = Access.allocate(access.lookup.shape, axis_order)
            lookups[access].buffer.values = access.lookup.transpose(axis_order).astype(np.int32).ravel()
    axis_groups = _merge_axes(loop, [access.strides for access in (*loop.accesses, *lookups.values())])
    pointers: dict[tuple[Buffer, int], int] = {}

    def describe_access(access: Access) -> Operand:
        pointer_index = pointers.setdefault((access.buffer, access.offset), len(pointers))
        lookup = describe_access(lookups[access]) if access in lookups else None
        return Operand(pointer_index, tuple(access.strides[group[-1]] for group in axis_groups), lookup)

    def describe_expression(expression: Expression) -> Operand | float | tuple:
        if isinstance(expression, Operation):
            return (expression.name, *map(describe_expression, expression.operands))
        return describe_access(expression) if isinstance(expression, Access) else expression

    shape = tuple(int(np.prod([loop.shape[axis] for axis in group])) for group in axis_groups)
    target, value = describe_access(loop.target), describe_expression(loop.value)
    return LoopSignature(shape, target, value, loop.reduction, len(pointers)), list(pointers)


@contextmanager
def _emit_counted_loop(builder: ir.IRBuilder, length: int) -> Iterator[ir.Value]:
    """Emit a loop that runs at least once, and yield its index."""
    entry, body = builder.block, builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    index = builder.phi(INT64)
    index.add_incoming(INT64(0), entry)
    yield index
    next_index, following = builder.add(index, INT64(1), flags=("nsw", "nuw")), builder.append_basic_block()
    index.add_incoming(next_index, builder.block)
    builder.cbranch(builder.icmp_unsigned("<", next_index, INT64(length)), body, following)
    builder.position_at_end(following)


def _start_statement(module: ir.Module, name: str, pointer_count: int) -> tuple[ir.IRBuilder, list[ir.Value]]:
    function = ir.Function(module, STATEMENT_TYPE, name)
    builder = ir.IRBuilder(function.append_basic_block())
    slots = [builder.gep(function.args[0], [INT64(index)], source_etype=POINTER) for index in range(pointer_count)]
    return builder, [builder.load(slot, typ=POINTER) for slot in slots]


def emit_loop(module: ir.Module, name: str, signature: LoopSignature) -> None:
    # Only a function's arguments can be declared not to overlap, which LLVM must know to vectorise the loop.
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [POINTER] * signature.pointer_count), f"{name}_body")
    function.linkage = "internal"
    function.attributes.add("alwaysinline")
    function.args[signature.target.pointer_index].add_attribute("noalias")
    builder = ir.IRBuilder(function.append_basic_block())

    def emit_address(operand: Operand, element_type: ir.Type) -> ir.Value:
        offset = INT64(0)
        for index, stride in zip(indices, operand.strides, strict=True):
            if stride:
                offset = builder.add(offset, builder.mul(index, INT64(stride), flags=("nsw",)), flags=("nsw",))
        if operand.lookup:
            looked_up = builder.load(emit_address(operand.lookup, INT32), typ=INT32)
            offset = builder.add(offset, builder.sext(looked_up, INT64), flags=("nsw",))
        return builder.gep(function.args[operand.pointer_index], [offset], inbounds=True, source_etype=element_type)

    def emit_value(value: Operand | float | tuple) -> ir.Value:
        if isinstance(value, Operand):
            return builder.load(emit_address(value, DOUBLE), typ=DOUBLE)
        if isinstance(value, float):
            return DOUBLE(value)
        return EMITTERS[value[0]](builder, *map(emit_value, value[1:]))

    with ExitStack() as stack:
        indices = [stack.enter_context(_emit_counted_loop(builder, length)) for length in signature.shape]
        result, address = emit_value(signature.value), emit_address(signature.target, DOUBLE)
        if signature.reduction == "add":
            result = builder.fadd(builder.load(address, typ=DOUBLE), result, flags=("reassoc", "contract", "nsz"))
        elif signature.reduction:
            result = EMITTERS[signature.reduction](builder, builder.load(address, typ=DOUBLE), result)
        builder.store(result, address)
    builder.ret_void()

    caller, pointers = _start_statement(module, name, signature.pointer_count)
    caller.call(function, pointers)
    caller.ret_void()


def emit_kernel_call(module: ir.Module, name: str, shapes: Sequence[Shape]) -> None:
    """Call the function whose address follows those of the buffers, with each buffer as a numba array."""
    builder, (*pointers, kernel) = _start_statement(module, name, len(shapes) + 1)
    arrays = []
    for pointer, shape in zip(pointers, shapes, strict=True):
        byte_strides = [8 * int(np.prod(shape[axis + 1 :])) for axis in range(len(shape))]
        lengths, strides = (ir.ArrayType(INT64, len(shape))(list(each)) for each in (shape, byte_strides))
        # numba's layout: meminfo, parent, item count, item size, data, shape, strides.
        fields = [POINTER(None), POINTER(None), INT64(int(np.prod(shape))), INT64(8), POINTER(None), lengths, strides]
        arrays.append(builder.insert_value(ir.Constant.literal_struct(fields), pointer, 4))
    kernel.type = ir.FunctionType(ir.VoidType(), [array.type for array in arrays]).as_pointer()
    builder.call(kernel, arrays)
    builder.ret_void()
