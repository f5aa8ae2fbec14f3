"""The exponential and the logarithm as LLVM instructions. A call to the C library's would keep a loop from vectorising.

Each is within a few units in the last place. Results below the least normal double are 0.
"""

from collections.abc import Sequence
from math import factorial, inf, log, nan

from llvmlite import ir

DOUBLE, INT32, INT64 = ir.DoubleType(), ir.IntType(32), ir.IntType(64)
FUSED = ("contract",)
MANTISSA_BIT_COUNT, EXPONENT_BIAS = 52, 1023
LOG_TWO_HIGH, LOG_TWO_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10  # The first has 20 trailing zeros.
MIN_EXPONENT, MAX_EXPONENT = -708.0, 709.4
ROUNDING_SHIFT = 1.5 * 2**MANTISSA_BIT_COUNT  # Adding it leaves the nearest integer in the low bits.
SQRT_HALF_BITS = 0x3FE6A09E667F3BCD
MIN_NORMAL, SUBNORMAL_SCALE = 2.0**-1022, 2.0**54


def _emit_polynomial(builder: ir.IRBuilder, x: ir.Value, coefficients: Sequence[float]) -> ir.Value:
    """Return Σ coefficients[n] · xⁿ by Estrin's scheme, whose products do not wait for each other."""
    terms = [DOUBLE(coefficient) for coefficient in coefficients]
    while len(terms) > 1:
        pairs = [
            builder.fadd(low, builder.fmul(high, x, flags=FUSED), flags=FUSED)
            for low, high in zip(terms[::2], terms[1::2], strict=False)
        ]
        terms, x = pairs + terms[2 * len(pairs) :], builder.fmul(x, x)
    return terms[0]


def emit_exp(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Return 2ⁿ · exp(r), where x = n · ln 2 + r and |r| ≤ ln 2 / 2."""
    shifted = builder.fadd(builder.fmul(x, DOUBLE(1 / log(2)), flags=FUSED), DOUBLE(ROUNDING_SHIFT), flags=FUSED)
    power, remainder = builder.fsub(shifted, DOUBLE(ROUNDING_SHIFT)), x
    for part in (LOG_TWO_HIGH, LOG_TWO_LOW):
        remainder = builder.fsub(remainder, builder.fmul(power, DOUBLE(part), flags=FUSED), flags=FUSED)
    scale_bits = builder.shl(builder.add(builder.bitcast(shifted, INT64), INT64(EXPONENT_BIAS)), INT64(52))
    series = _emit_polynomial(builder, remainder, [1 / factorial(degree) for degree in range(14)])
    result = builder.fmul(series, builder.bitcast(scale_bits, DOUBLE))
    result = builder.select(builder.fcmp_ordered("<", x, DOUBLE(MIN_EXPONENT)), DOUBLE(0), result)
    return builder.select(builder.fcmp_ordered(">", x, DOUBLE(MAX_EXPONENT)), DOUBLE(inf), result)


def emit_normal_log(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Return ln x for a positive normal x = 2ⁿ · m, as n · ln 2 + 2 · atanh((m − 1) / (m + 1)), with m in [√½, √2)."""
    bits = builder.bitcast(x, INT64)
    offset_bits = builder.sub(bits, INT64(SQRT_HALF_BITS))
    # AVX2 can shift and convert only 32-bit signed integers.
    power = builder.ashr(builder.trunc(builder.lshr(offset_bits, INT64(32)), INT32), INT32(MANTISSA_BIT_COUNT - 32))
    mantissa_bits = builder.sub(bits, builder.and_(offset_bits, INT64(-1 << MANTISSA_BIT_COUNT)))
    mantissa = builder.bitcast(mantissa_bits, DOUBLE)
    ratio = builder.fdiv(builder.fsub(mantissa, DOUBLE(1)), builder.fadd(mantissa, DOUBLE(1)))
    series = _emit_polynomial(builder, builder.fmul(ratio, ratio), [2 / degree for degree in range(1, 21, 2)])
    log_scale = builder.fmul(builder.sitofp(power, DOUBLE), DOUBLE(log(2)))
    return builder.fadd(builder.fmul(ratio, series, flags=FUSED), log_scale, flags=FUSED)


def emit_log(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    is_subnormal = builder.fcmp_ordered("<", x, DOUBLE(MIN_NORMAL))
    scaled_log = emit_normal_log(builder, builder.select(is_subnormal, builder.fmul(x, DOUBLE(SUBNORMAL_SCALE)), x))
    result = builder.fsub(scaled_log, builder.select(is_subnormal, DOUBLE(log(SUBNORMAL_SCALE)), DOUBLE(0)))
    result = builder.select(builder.fcmp_ordered("<", x, DOUBLE(inf)), result, x)
    non_positive_log = builder.select(builder.fcmp_ordered("==", x, DOUBLE(0)), DOUBLE(-inf), DOUBLE(nan))
    return builder.select(builder.fcmp_ordered("<=", x, DOUBLE(0)), non_positive_log, result)


def emit_log1p(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Return ln(1 + x), corrected to first order for the rounding of 1 + x."""
    rounded = builder.fadd(x, DOUBLE(1))
    correction = builder.fdiv(builder.fsub(x, builder.fsub(rounded, DOUBLE(1))), rounded)
    is_finite = builder.fcmp_ordered("==", correction, correction)
    return builder.fadd(emit_log(builder, rounded), builder.select(is_finite, correction, DOUBLE(0)))
