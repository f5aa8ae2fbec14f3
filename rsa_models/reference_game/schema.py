"""The config keys of a reference game."""

from typing import Literal

from rsa_models.config.schema import Names
from rsa_models.custom.schema import CountStudy


class ReferenceGameStudy(CountStudy):
    model: str = "reference_game"
    costs: dict[str, Literal["latent"] | float] = {}
    graded: dict[str, Names] = {}
