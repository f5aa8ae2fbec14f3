"""A latent quantity and its prior."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.exceptions import InputError

type Interval = tuple[float, float]
type Link = Literal["log", "logit", "identity", "simplex"]

MAX_LINK_VALUE = 30.0  # Beyond this, a probability rounds to 1 and its complement to 0.


@dataclass(frozen=True)
class Parameter:
    """A latent quantity. Its priors are normal on the link scale, and are stated as 95% intervals.

    Parameters
    ----------
    name : str
        The name in configs and result tables.
    link : {"log", "logit", "identity", "simplex"}
        "log" for a positive quantity, "logit" for a probability, and "identity" for a signed quantity. "simplex" is
        for weights that sum to 1 over the last of `dims`. Its priors are on log-normal weights before normalising.
    typical : (float, float)
        The prior interval for the population's median.
    ratio : (float, float), optional
        The prior interval for the factor by which the value (or its odds) of a participant one standard deviation
        above the median exceeds the median. With the identity link it is a difference, not a factor. By default all
        participants share one value.
    meaning : str
        A short description, for the report.
    theoretical : bool
        False for a parameter of a response model.
    floor : float
        The lower bound of a parameter with the log link.
    group : str
        A name under which a variant can fix this parameter together with others.
    dims : str or tuple of str
        Dimensions of a `Model`'s design. The parameter then has a component for each label, as in `cost[some]`.
    limit : float, optional
        The upper bound of a parameter with the log link, which is then log(value / (1 − value / limit)).

    Examples
    --------
    >>> attention = Parameter("attention", "logit", typical=(0.2, 0.95), ratio=(1.3, 5))
    """

    name: str
    link: Link
    typical: Interval
    ratio: Interval | None = None
    meaning: str = ""
    theoretical: bool = True
    floor: float = 0.0
    group: str = ""
    dims: tuple[str, ...] = ()
    limit: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "dims", (self.dims,) if isinstance(self.dims, str) else tuple(self.dims))
        if self.link not in get_args(Link.__value__):
            raise InputError(f"{self.name}: link must be one of {get_args(Link.__value__)}, got {self.link!r}.")
        if not self.lower_bound < self.typical[0] < self.typical[1] < self.ceiling:
            raise InputError(
                f"{self.name}.typical must be an interval strictly between {self.lower_bound:g} and {self.ceiling:g},"
                f" got {list(self.typical)}."
            )
        if self.ratio and not self.min_ratio < self.ratio[0] < self.ratio[1]:
            raise InputError(
                f"{self.name}.ratio must be an interval above {self.min_ratio}, such as [1.1, 3],"
                f" got {list(self.ratio)}."
            )
        if self.link == "simplex" and not (self.dims or self.is_component):
            raise InputError(f"{self.name}: a simplex needs `dims`, the dimension that its weights sum over.")

    @property
    def lower_bound(self) -> float:
        return -np.inf if self.link == "identity" else self.floor

    @property
    def ceiling(self) -> float:
        return 1.0 if self.link == "logit" else self.limit or np.inf

    @property
    def min_ratio(self) -> int:
        """The ratio at which all participants are equal."""
        return 0 if self.link == "identity" else 1

    @property
    def is_component(self) -> bool:
        """Whether this is one component of a parameter with `dims`, whose name is `group`."""
        return self.name.startswith(f"{self.group}[")

    @property
    def simplex_key(self) -> tuple[str, str] | None:
        """A value that is equal for the components of one simplex, and None for any other parameter."""
        return (self.group, self.name.rpartition(",")[0]) if self.link == "simplex" else None

    def list_components(self, coords: Mapping[str, Sequence[str]]) -> list["Parameter"]:
        """Return a scalar parameter for each combination of the labels of `dims`, in row-major order."""
        if not self.dims:
            return [self]
        for dim in self.dims:
            if dim not in coords:
                raise InputError(f"{self.name}.dims: '{dim}' is not a dimension of the design, which has {[*coords]}.")
        # A comma separates the labels in a name, and netCDF and PyMC reserve the slash and the colon.
        labels = [[label.translate(str.maketrans(",/:", "___")) for label in coords[dim]] for dim in self.dims]
        names = [f"{self.name}[{','.join(combination)}]" for combination in product(*labels)]
        return [replace(self, name=name, group=self.name, dims=()) for name in names]

    def to_spread(self, ratio: ArrayLike) -> np.ndarray:
        """Transform a ratio to a standard deviation on the link scale."""
        return np.asarray(ratio, float) if self.link == "identity" else np.log(ratio)

    def to_link(self, value: ArrayLike) -> np.ndarray:
        """Transform values from the natural scale to the link scale."""
        natural = np.asarray(value, float)
        if self.link == "identity":
            return natural
        return np.log((natural - self.floor) / (1 - natural / self.ceiling))

    def to_natural(self, link_value: Array, xp: Arrays = NUMPY) -> Array:
        """Transform values from the link scale to the natural scale. A simplex's weights are not yet normalised."""
        if self.link == "identity":
            return link_value
        clipped = xp.clip(link_value, -MAX_LINK_VALUE, MAX_LINK_VALUE)
        if self.limit:
            return self.floor + (self.limit - self.floor) * xp.sigmoid(clipped - np.log(self.limit))
        return xp.sigmoid(clipped) if self.link == "logit" else self.floor + xp.exp(clipped)


def format_block_name(components: Sequence[Parameter]) -> str:
    """Return the key of parameter values under which these components are also stored as one array."""
    return " ".join(component.name for component in components)
