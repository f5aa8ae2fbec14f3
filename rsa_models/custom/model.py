"""A user's RSA model: its equations, parameters, responses and variants."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd
import xarray as xr

from rsa_models.arrays import Array
from rsa_models.custom.responses import ResponseSpec
from rsa_models.exceptions import InputError
from rsa_models.model.family import FULL_VARIANT
from rsa_models.model.parameter import Parameter
from rsa_models.model.variant import Variant

type Predict = Callable[[dict[str, Array], dict[str, Array]], Mapping[str, Array]]

# The variables and dimensions that every PyMC model or tree of a fit may have.
RESERVED_NAMES = (
    *("population", "offset", "share", "share_full", "trial_weight", "responses", "answers"),
    *("term", "parameter", "participant", "trial", "component", "measure", "chain", "draw"),
)


@dataclass(frozen=True)
class Model:
    """An RSA model over named dimensions. Assign one to `MODEL` in a file, and give that file as a study's `model`.

    Parameters
    ----------
    build_design : callable
        From the study's items table, or None, to an `xarray.Dataset` of all that the equations need.
    predict : callable
        From the design and the parameters, each by name, to a dict of predicted distributions.
    parameters : sequence of Parameter
        The theory's parameters. One that has the name of a response's parameter replaces it.
    responses : mapping of str to ResponseSpec
        Each response column, and the prediction that it reads.
    variants : mapping of str to Variant
        Variants beyond `full` and `pooled`.

    Examples
    --------
    >>> MODEL = Model(
    ...     build_design, predict, [Parameter("alpha", "log", (0.7, 15))], {"count": Choice("listener", over="state")}
    ... )  # doctest: +SKIP
    """

    build_design: Callable[[pd.DataFrame | None], xr.Dataset]
    predict: Predict
    parameters: Sequence[Parameter]
    responses: Mapping[str, ResponseSpec]
    variants: Mapping[str, Variant] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key, members, expected_type in [
            ("parameters", self.parameters, Parameter),
            ("responses", self.responses.values(), ResponseSpec),
            ("variants", self.variants.values(), Variant),
        ]:
            for member in members:
                if not isinstance(member, expected_type):
                    raise InputError(f"Model.{key} must hold {expected_type.__name__} objects, got {member!r}.")
        if not self.responses:
            raise InputError("Model.responses must name at least one response column.")
        parameter_names = [parameter.name for parameter in self.parameters]
        for kind, names in {"parameter": parameter_names, "variant": list(self.variants)}.items():
            for name in names:
                if not (name.isascii() and name.isidentifier()) or names.count(name) > 1:
                    raise InputError(f"The {kind} name {name!r} must be a unique ASCII identifier.")
        for name in (
            *parameter_names,
            *(each.name for variant in self.variants.values() for each in variant.parameters),
        ):
            if name in (*RESERVED_NAMES, *self.responses):
                raise InputError(f"The parameter name {name!r} is reserved, or is that of a response. Choose another.")
        if reserved_names := set(self.responses) & set(RESERVED_NAMES):
            raise InputError(
                f"The response name {min(reserved_names)!r} is reserved. Choose another, and map it in `columns`."
            )

    def list_variants(self) -> dict[str, Variant]:
        """Return every variant, `full` first, each with its prediction function as `listener`."""
        variants = {FULL_VARIANT: Variant("the whole model"), **self.variants}
        variants.setdefault("pooled", Variant("everybody has the same values of the model's parameters", pooled=True))
        return {name: replace(variant, listener=variant.listener or self.predict) for name, variant in variants.items()}

    def list_response_parameters(self, response_name: str) -> dict[str, Parameter]:
        """Return a response's parameters by argument. With several responses, their names start with its name."""
        prefix = f"{response_name}_" if len(self.responses) > 1 else ""
        declared = {parameter.name: parameter for parameter in self.parameters}
        return {
            parameter.name: replace(
                declared.get(prefix + parameter.name, parameter), name=prefix + parameter.name, theoretical=False
            )
            for parameter in self.responses[response_name].list_parameters()
        }
