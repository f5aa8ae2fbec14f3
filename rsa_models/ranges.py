"""Range validation for the numeric arguments of the public listeners."""

import numpy as np
from numpy.typing import ArrayLike

from rsa_models.exceptions import InputError


def require_range(name: str, values: ArrayLike, lower: float, upper: float, *, is_open: bool = False) -> np.ndarray:
    """Return `values` as a flat float array, or raise an `InputError` with the first one out of range.

    Parameters
    ----------
    name
        The argument's name, for the error message.
    values
        A number or an array. NaN is out of every range.
    lower, upper
        The bounds, which are allowed values unless `is_open`.
    """
    flat_values = np.asarray(values, float).ravel()
    if is_open:
        is_valid = (flat_values > lower) & (flat_values < upper)
        interval = f"({lower:g}, {upper:g})"
    else:
        is_valid = (flat_values >= lower) & (flat_values <= upper)
        interval = f"[{lower:g}, {upper:g}]"
    if not is_valid.all():
        raise InputError(f"{name} must be in {interval}, got {flat_values[~is_valid][0]:g}.")
    return flat_values
