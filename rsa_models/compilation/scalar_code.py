"""The LLVM instructions of PyTensor's scalar operations. Every value is a double, with 0 and 1 for truth values."""

from collections.abc import Callable
from functools import partial, reduce
from math import inf

from llvmlite import ir

from rsa_models.elementary import DOUBLE, FUSED, emit_exp, emit_log, emit_log1p

type Emitter = Callable[..., ir.Value]

ZERO, ONE = DOUBLE(0), DOUBLE(1)
COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}


def _emit_intrinsic(name: str, builder: ir.IRBuilder, *operands: ir.Value) -> ir.Value:
    function_type = ir.FunctionType(DOUBLE, [DOUBLE] * len(operands))
    return builder.call(builder.module.declare_intrinsic(f"llvm.{name}", [DOUBLE], function_type), operands)


def _emit_chain(instruction: str, builder: ir.IRBuilder, *operands: ir.Value) -> ir.Value:
    return reduce(partial(getattr(builder, instruction), flags=FUSED), operands)


def _emit_extremum(name: str, builder: ir.IRBuilder, *operands: ir.Value) -> ir.Value:
    return reduce(partial(_emit_intrinsic, name, builder), operands)


def _emit_comparison(operator: str, builder: ir.IRBuilder, left: ir.Value, right: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered(operator, left, right), ONE, ZERO)


def _emit_switch(builder: ir.IRBuilder, condition: ir.Value, if_true: ir.Value, if_false: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered("==", condition, ZERO), if_false, if_true)


def _emit_clip(builder: ir.IRBuilder, x: ir.Value, lower: ir.Value, upper: ir.Value) -> ir.Value:
    capped = builder.select(builder.fcmp_ordered(">", x, upper), upper, x)
    return builder.select(builder.fcmp_ordered("<", x, lower), lower, capped)


def _emit_sign(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    non_positive_sign = builder.select(builder.fcmp_ordered("<", x, ZERO), DOUBLE(-1), x)
    return builder.select(builder.fcmp_ordered(">", x, ZERO), ONE, non_positive_sign)


def _emit_softplus(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    tail = emit_log1p(builder, emit_exp(builder, builder.fneg(_emit_intrinsic("fabs", builder, x))))
    return builder.fadd(builder.select(builder.fcmp_ordered(">", x, ZERO), x, ZERO), tail)


# By the lower-case name of PyTensor's class. An operation that is not here runs in Python.
EMITTERS: dict[str, Emitter] = {
    "add": partial(_emit_chain, "fadd"),
    "sub": partial(_emit_chain, "fsub"),
    "mul": partial(_emit_chain, "fmul"),
    "truediv": lambda builder, x, y: builder.fdiv(x, y),
    "reciprocal": lambda builder, x: builder.fdiv(ONE, x),
    "neg": lambda builder, x: builder.fneg(x),
    "sqr": lambda builder, x: builder.fmul(x, x),
    "abs": partial(_emit_intrinsic, "fabs"),
    "ceil": partial(_emit_intrinsic, "ceil"),
    "sqrt": partial(_emit_intrinsic, "sqrt"),
    "pow": partial(_emit_intrinsic, "pow"),
    "maximum": partial(_emit_extremum, "maximum"),
    "minimum": partial(_emit_extremum, "minimum"),
    "exp": emit_exp,
    "log": emit_log,
    "log1p": emit_log1p,
    "sigmoid": lambda builder, x: builder.fdiv(ONE, builder.fadd(ONE, emit_exp(builder, builder.fneg(x)))),
    "softplus": _emit_softplus,
    "sign": _emit_sign,
    "clip": _emit_clip,
    "switch": _emit_switch,
    **{name: partial(_emit_comparison, operator) for name, operator in COMPARISONS.items()},
    "neq": lambda builder, x, y: builder.fsub(ONE, _emit_comparison("==", builder, x, y)),
    "isinf": lambda builder, x: _emit_comparison("==", builder, _emit_intrinsic("fabs", builder, x), DOUBLE(inf)),
    "isnan": lambda builder, x: builder.fsub(ONE, _emit_comparison("==", builder, x, x)),
    "and": partial(_emit_chain, "fmul"),
    "or": partial(_emit_extremum, "maximum"),
    "invert": lambda builder, x: builder.fsub(ONE, x),
}
