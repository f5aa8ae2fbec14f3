"""A compiled graph, and the workspaces in which it runs."""

import ctypes
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import prod

import numpy as np
from pytensor.graph import Variable

from rsa_models.arrays import get_kernel_address
from rsa_models.compilation.analysis import GraphAnalysis
from rsa_models.compilation.loop_code import describe_loop, emit_kernel_call, emit_loop
from rsa_models.compilation.loops import Access, Buffer, KernelCall, Loop, PythonCall, Shape, Statement
from rsa_models.compilation.lowering import lower_graph
from rsa_models.compilation.machine_code import EmitFunction, compile_functions, compile_source

CACHE_LINE_SIZE = 8  # In doubles.
STATEMENT_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
# Its argument has the address of each statement's function and of that function's argument, and then a null pointer.
RUN_STATEMENTS_SOURCE = """
define void @run_statements(ptr %calls) {
entry:
  br label %test
test:
  %call = phi ptr [%calls, %entry], [%next_call, %run]
  %function = load ptr, ptr %call
  %is_last = icmp eq ptr %function, null
  br i1 %is_last, label %exit, label %run
run:
  %argument_slot = getelementptr ptr, ptr %call, i64 1
  %argument = load ptr, ptr %argument_slot
  call void %function(ptr %argument)
  %next_call = getelementptr ptr, ptr %call, i64 2
  br label %test
exit:
  ret void
}
"""


def _pack_arrays(shapes: Sequence[Shape]) -> tuple[Buffer, list[Access]]:
    """Return a buffer that holds arrays of these shapes one after another, each in row-major order."""
    starts = np.cumsum([0, *map(prod, shapes)]).tolist()
    buffer = Buffer(starts[-1])
    layouts = [Access.allocate(shape, range(len(shape))) for shape in shapes]
    return buffer, [Access(buffer, start, layout.strides) for start, layout in zip(starts, layouts, strict=False)]


def _assign_offsets(statements: Sequence[Statement], reserved: Sequence[Buffer]) -> tuple[dict[Buffer, int], int]:
    """Return each buffer's offset in a workspace, and its size. Reusing memory keeps it in the processor's cache."""
    uses = [reserved, *(statement.buffers for statement in statements), reserved]
    last_use = {buffer: index for index, buffers in enumerate(uses) for buffer in buffers}
    offsets: dict[Buffer, int] = {}
    free_offsets: dict[int, list[int]] = defaultdict(list)
    workspace_size = 0
    for index, buffers in enumerate(uses):
        sizes = {each: -(-each.size // CACHE_LINE_SIZE) * CACHE_LINE_SIZE for each in buffers if each.values is None}
        for buffer, size in sizes.items():
            if buffer not in offsets and free_offsets[size]:
                offsets[buffer] = free_offsets[size].pop()
            elif buffer not in offsets:
                offsets[buffer], workspace_size = workspace_size, workspace_size + size
        for buffer, size in sizes.items():
            if last_use[buffer] == index:
                free_offsets[size].append(offsets[buffer])
    return offsets, workspace_size


class Program:
    """Machine code for a graph, whose inputs have fixed shapes and whose other leaves are constant.

    Parameters
    ----------
    input_shapes : mapping of Variable to tuple of int
        The inputs, in order.
    outputs : sequence of Variable
        The outputs.
    """

    def __init__(self, input_shapes: Mapping[Variable, Shape], outputs: Sequence[Variable]) -> None:
        analysis = GraphAnalysis(input_shapes, outputs)
        self.output_shapes = [analysis.shapes[variable] for variable in outputs]
        self.input_buffer, input_accesses = _pack_arrays(list(input_shapes.values()))
        self.output_buffer, output_accesses = _pack_arrays(self.output_shapes)
        self.statements = lower_graph(analysis, dict(zip(input_shapes, input_accesses, strict=True)), output_accesses)
        self.offsets, self.workspace_size = _assign_offsets(self.statements, [self.input_buffer, self.output_buffer])

        requests: dict[int, tuple[EmitFunction, Hashable]] = {}
        self.pointers: dict[int, list[tuple[Buffer, int]]] = {}
        for index, statement in enumerate(self.statements):
            if isinstance(statement, Loop):
                signature, self.pointers[index] = describe_loop(statement)
                requests[index] = emit_loop, signature
            elif isinstance(statement, KernelCall):
                self.pointers[index] = [(buffer, 0) for buffer in statement.buffers]
                requests[index] = emit_kernel_call, tuple(statement.shapes)
        addresses = compile_functions(requests.values())
        self.function_addresses = {index: addresses[request] for index, request in requests.items()}


class Workspace:
    """The memory in which one thread runs a program.

    Parameters
    ----------
    program : Program
        The program.
    last_inputs : sequence of numpy.ndarray
        The values of its last inputs, which stay the same in every run.

    Attributes
    ----------
    inputs, outputs : numpy.ndarray
        The program's inputs and outputs, flattened and concatenated.
    calls : numpy.ndarray
        The argument of `run_statements`.
    run_address : int
        The address of `run_statements`.
    """

    def __init__(self, program: Program, last_inputs: Sequence[np.ndarray] = ()) -> None:
        self._program = program
        memory = np.zeros(program.workspace_size + CACHE_LINE_SIZE)
        self._memory = memory[-memory.ctypes.data // memory.itemsize % CACHE_LINE_SIZE :]
        self.inputs, self.outputs = map(self._get_array, (program.input_buffer, program.output_buffer))
        last_values = np.concatenate([np.zeros(0), *last_inputs], axis=None)
        self._first_inputs = self.inputs[: len(self.inputs) - len(last_values)]
        self.inputs[len(self._first_inputs) :] = last_values
        self._errors: list[Exception] = []
        self._referenced: list[object] = []  # Machine code has only the addresses of these.
        calls = [self._bind_statement(index, statement) for index, statement in enumerate(program.statements)]
        self.calls = np.array([*calls, (0, 0)], np.uintp)
        self.run_address = compile_source(RUN_STATEMENTS_SOURCE, "run_statements")
        self._run_statements, self._calls_address = STATEMENT_FUNCTION(self.run_address), self.calls.ctypes.data

    def _get_array(self, buffer: Buffer) -> np.ndarray:
        if buffer.values is not None:
            return buffer.values
        return self._memory[self._program.offsets[buffer] :][: buffer.size]

    def _bind_statement(self, index: int, statement: Statement) -> tuple[int, int]:
        if isinstance(statement, PythonCall):
            return self._bind_python_call(statement), 0
        addresses = [self._get_array(buffer)[offset:].ctypes.data for buffer, offset in self._program.pointers[index]]
        if isinstance(statement, KernelCall):
            addresses.append(get_kernel_address(statement.kernel))
        argument = np.array(addresses, np.uintp)
        self._referenced.append(argument)
        return self._program.function_addresses[index], argument.ctypes.data

    def _bind_python_call(self, statement: PythonCall) -> int:
        arrays, errors = list(map(self._get_array, statement.buffers)), self._errors

        def call_function(_: int) -> None:
            try:
                statement.function(arrays)
            except Exception as error:  # It cannot pass through machine code.
                errors[:] = [error]
                arrays[-1].fill(np.nan)

        callback = STATEMENT_FUNCTION(call_function)
        self._referenced.append(callback)
        return ctypes.cast(callback, ctypes.c_void_p).value or 0

    def raise_python_error(self) -> None:
        """Raise the last error of an operation that runs in Python, if there was one."""
        if self._errors:
            raise self._errors.pop()

    def compute_outputs(self, *inputs: np.ndarray) -> list[np.ndarray]:
        """Return a copy of each output, for these values of the inputs before `last_inputs`."""
        np.concatenate([np.zeros(0), *inputs], axis=None, out=self._first_inputs)
        self._run_statements(self._calls_address)
        self.raise_python_error()
        results, start = [], 0
        for shape in self._program.output_shapes:
            results.append(self.outputs[start : start + prod(shape)].reshape(shape).copy())
            start += prod(shape)
        return results
