"""A variant of a theory, as plain data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from rsa_models.arrays import Array
from rsa_models.model.parameter import Parameter


@dataclass(frozen=True)
class Variant:
    """One version of a family's theory, such as a lesion.

    Parameters
    ----------
    claim : str
        What the variant says about participants, as a clause for the report.
    listener : callable, optional
        The prediction function, in a family that takes one. By default, that of `full`.
    fixed : mapping of str to float
        Parameters that take a constant value.
    pooled : bool
        Whether all participants share the values of the theoretical parameters.
    mixed_with : str or tuple of str, optional
        Other variants. Each participant then follows either this variant or one of those.
    parameters : tuple of Parameter
        Parameters beyond the family's own, which `listener` reads.
    predict : callable, optional
        For a `Model`, the function that replaces its `predict`. It is stored as `listener`.

    Examples
    --------
    >>> alpha_one = Variant("the speaker matches probabilities", fixed={"alpha": 1.0})
    """

    claim: str
    listener: Callable[..., Array] | None = None
    fixed: Mapping[str, float] = field(default_factory=dict)
    pooled: bool = False
    mixed_with: str | Sequence[str] | None = None
    parameters: tuple[Parameter, ...] = ()
    predict: Callable[..., Array] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "listener", self.predict or self.listener)

    @property
    def other_components(self) -> tuple[str, ...]:
        """The names in `mixed_with`."""
        return (self.mixed_with,) if isinstance(self.mixed_with, str) else tuple(self.mixed_with or ())

    def has_same_prediction(self, other: "Variant") -> bool:
        """Return whether both variants have the same listener and fixed values."""
        # A function from a user's file is a new object each time that the file is read.
        first_key, second_key = (_describe_function(variant.listener) for variant in (self, other))
        return first_key == second_key and self.fixed == other.fixed


def _describe_function(function: object) -> object:
    if isinstance(function, partial):
        return _describe_function(function.func), repr((function.args, function.keywords))
    defaults = repr([getattr(function, name, None) for name in ("__defaults__", "__kwdefaults__")])
    closure = [repr(cell.cell_contents) for cell in getattr(function, "__closure__", None) or ()]
    return getattr(function, "__code__", function), closure, defaults
