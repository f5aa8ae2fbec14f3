"""The operations that RSA models are written with. Each takes an xarray array or a PyTensor xtensor.

literal  = rsa.normalize(meaning * prior, "state")
speaker  = rsa.softmax(alpha * (rsa.log(literal) - cost), "utterance")
listener = rsa.normalize(speaker * prior, "state")
"""

from collections.abc import Sequence
from types import ModuleType

import numpy as np
import xarray as xr

from rsa_models.arrays import Array

type Dims = str | Sequence[str]

LOG_ZERO = -1e30  # Finite, so that a product with it has a finite gradient.
MAX_EXCLUDED_UTILITY = -1e15  # `LOG_ZERO` times any positive parameter is below this.


def _is_symbolic(*arrays: Array) -> bool:
    return any(type(array).__module__.startswith("pytensor") for array in arrays)


def _get_math_module(array: Array) -> ModuleType:
    if _is_symbolic(array):
        from pytensor.xtensor import math

        return math
    return np


def _list_dims(array: Array, dims: Dims) -> list[str]:
    names, available = [dims] if isinstance(dims, str) else list(dims), list(getattr(array, "dims", ()))
    for name in names:
        if name not in available:
            raise ValueError(f"the array has no dimension {name!r}; its dimensions are {available}")
    return names


def _sum_over(array: Array, dims: list[str]) -> Array:
    return array.sum(dims) if _is_symbolic(array) else array.sum(dims, skipna=False)


def where(condition: Array, if_true: Array, if_false: Array) -> Array:
    """Choose between two arrays, element by element.

    Parameters
    ----------
    condition : array
        True or 1 where the result is `if_true`.
    if_true, if_false : array or float
        Both must be finite everywhere, or the gradient is NaN.
    """
    if _is_symbolic(condition, if_true, if_false):
        from pytensor.xtensor import math

        return math.where(condition, if_true, if_false)
    return xr.where(condition, if_true, if_false)


def exp(array: Array) -> Array:
    """Return the exponential of each element."""
    return _get_math_module(array).exp(array)


def log(probability: Array) -> Array:
    """Return the natural logarithm. That of 0 is −1e30, which has probability 0 after `softmax` and a finite gradient.

    Parameters
    ----------
    probability : array
        Non-negative values. A negative one gives NaN.
    """
    is_zero = abs(probability) <= 0
    return where(is_zero, LOG_ZERO, _get_math_module(probability).log(where(is_zero, 1.0, probability)))


def normalize(weights: Array, dims: Dims) -> Array:
    """Scale weights to sum to 1. Weights that are all 0 stay 0.

    Parameters
    ----------
    weights : array
        Non-negative values.
    dims : str or sequence of str
        The dimensions to sum over.
    """
    total = _sum_over(weights, _list_dims(weights, dims))
    return weights * (1.0 / where(total > 0, total, 1.0))


def softmax(utility: Array, dims: Dims) -> Array:
    """Return probabilities in proportion to exp(utility). If every utility is `log(0)`, all are 0.

    Parameters
    ----------
    utility : array
        Any finite values.
    dims : str or sequence of str
        The dimensions to choose over.
    """
    # The shift cancels in the result. `ceil` has a gradient of 0, so `max` is not differentiated.
    maximum = _get_math_module(utility).ceil(utility.max(_list_dims(utility, dims)))
    return normalize(exp(utility - where(maximum < MAX_EXCLUDED_UTILITY, 0.0, maximum)), dims)
