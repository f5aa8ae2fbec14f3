"""Kernels for PyTensor's numba backend, with which PyMC's own functions compile `Fit.model`."""

from collections.abc import Callable

import numba
import numpy as np
from pytensor.link.numba.dispatch import numba_funcify

from rsa_models.arrays import compile_kernel
from rsa_models.compilation.ops import KernelLogProbability


@numba_funcify.register(KernelLogProbability)
def _compile_kernel_call(op: KernelLogProbability, **_: object) -> Callable:
    kernel = compile_kernel(op.kernel)

    @numba.njit
    def call_kernel(constants: np.ndarray, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        value, gradient = np.empty(inputs.shape[1]), np.empty(inputs.shape)
        kernel(constants.copy(), inputs.copy(), value, gradient)  # A copy is contiguous and writable.
        return value, gradient

    return call_kernel
