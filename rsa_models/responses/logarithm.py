"""A logarithm that LLVM can vectorise inside a kernel's loop. A call to the C library's prevents that."""

from typing import Any

from numba import float64
from numba.extending import intrinsic

from rsa_models.elementary import emit_normal_log


def _define_log(typing_context: Any, value: Any) -> tuple:
    return float64(float64), lambda context, builder, signature, arguments: emit_normal_log(builder, *arguments)


log: Any = intrinsic(_define_log)  # ln(value), for a positive value.
