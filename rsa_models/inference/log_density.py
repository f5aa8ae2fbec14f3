"""A PyMC model's log-density and gradient as machine code for nutpie. No other module uses private parts of nutpie.

`nutpie.compile_pymc_model` gives the same log-density, but takes longer to compile than most fits take to sample.
"""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING

import numpy as np
from nutpie.compile_pymc import CompiledPyMCModel
from pytensor.graph import graph_replace

from rsa_models.arrays import Array
from rsa_models.compilation.machine_code import compile_source
from rsa_models.compilation.program import Program, Workspace
from rsa_models.compilation.rewrites import differentiate_log_density

if TYPE_CHECKING:
    import pymc as pm

# The two C functions that nutpie calls. The return code 4 marks a divergence.
CALLBACKS_SOURCE = """
%Context = type {ptr, ptr, ptr, ptr}  ; run_statements, its argument, the inputs, the outputs

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare double @llvm.fabs.f64(double)

define i64 @compute_log_density(i64 %size, ptr %point, ptr %gradient, ptr %value, ptr %context_pointer) {
entry:
  %context = load %Context, ptr %context_pointer
  %run_statements = extractvalue %Context %context, 0
  %calls = extractvalue %Context %context, 1
  %inputs = extractvalue %Context %context, 2
  %outputs = extractvalue %Context %context, 3
  %byte_count = mul i64 %size, 8
  call void @llvm.memcpy.p0.p0.i64(ptr %inputs, ptr %point, i64 %byte_count, i1 false)
  call void %run_statements(ptr %calls)
  %log_density = load double, ptr %outputs
  store double %log_density, ptr %value
  %gradient_outputs = getelementptr double, ptr %outputs, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %gradient, ptr %gradient_outputs, i64 %byte_count, i1 false)
  br label %sum
sum:
  %index = phi i64 [0, %entry], [%next_index, %sum]
  %checksum = phi double [%log_density, %entry], [%next_checksum, %sum]
  %element_pointer = getelementptr double, ptr %gradient, i64 %index
  %element = load double, ptr %element_pointer
  %next_checksum = fadd reassoc nsz double %checksum, %element
  %next_index = add nuw i64 %index, 1
  %has_next = icmp ult i64 %next_index, %size
  br i1 %has_next, label %sum, label %exit
exit:
  %magnitude = call double @llvm.fabs.f64(double %next_checksum)
  %is_finite = fcmp olt double %magnitude, 0x7FF0000000000000
  %code = select i1 %is_finite, i64 0, i64 4
  ret i64 %code
}

define i64 @copy_point(i64 %size, i64 %expanded_size, ptr %point, ptr %expanded, ptr %context_pointer) {
  %byte_count = mul i64 %size, 8
  call void @llvm.memcpy.p0.p0.i64(ptr %expanded, ptr %point, i64 %byte_count, i1 false)
  ret i64 0
}
"""


class LogDensity:
    """The log-density of a model whose free variables have static shapes and no transforms, and its gradient.

    Parameters
    ----------
    model : pymc.Model
        The model.
    axes : Array, optional
        A square matrix. The leading elements of the first free variable are its product with those of the input.
    data_inputs : sequence of Array
        Shared variables that are the program's last inputs. Every other one is a constant.
    """

    def __init__(self, model: "pm.Model", axes: Array = None, data_inputs: Sequence[Array] = ()) -> None:
        log_density, (first, *others) = model.logp(), model.value_vars
        coordinates = rotated = first.type()
        if axes is not None:
            count = axes.type.shape[0]
            rotated = coordinates[:count].set(axes @ coordinates[:count])
        inputs = [coordinates, *others]
        self._input_shapes = {variable: variable.type.shape for variable in (*inputs, *data_inputs)}
        self._outputs = differentiate_log_density(graph_replace(log_density, {first: rotated}), inputs)

    def compile_program(self) -> Program:
        """Compile it for the present values of the model's data variables."""
        return Program(self._input_shapes, self._outputs)


def build_nutpie_model(workspace: Workspace, draw_initial_point: Callable[[int], np.ndarray]) -> CompiledPyMCModel:
    """Return a model for one chain of `nutpie.sample`. Its one variable, `point`, concatenates the free variables.

    Parameters
    ----------
    workspace : Workspace
        Of a program of `LogDensity`. No other chain may use it.
    draw_initial_point : callable
        From a seed to a flat point.
    """
    log_density_function, copy_function = (
        SimpleNamespace(address=compile_source(CALLBACKS_SOURCE, name), workspace=workspace)  # Keeps its memory alive.
        for name in ("compute_log_density", "copy_point")
    )
    addresses = [array.ctypes.data for array in (workspace.calls, workspace.inputs, workspace.outputs)]
    size = len(workspace.outputs) - 1
    return CompiledPyMCModel(
        dims={},
        compiled_logp_func=log_density_function,
        compiled_expand_func=copy_function,
        initial_point_func=draw_initial_point,
        shared_data={},
        shared_var_keys={},
        user_data=np.array([workspace.run_address, *addresses], np.uintp),
        n_expanded=size,
        shape_info=(["point"], [slice(size)], [(size,)]),
        logp_func=None,
        expand_func=None,
        _n_dim=size,
        _shapes={"point": (size,)},
        _coords={},
    )
