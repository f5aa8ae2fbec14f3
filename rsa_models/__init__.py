"""Hierarchical Rational Speech Act models, from a raw response file to a report.

Names are imported on first use, so that plain predictions and the command line do not wait for PyMC.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rsa_models.caches import redirect_unwritable_caches

if TYPE_CHECKING:
    from rsa_models import common_ground, implicature, rsa
    from rsa_models.api import clean, fit, load_fit
    from rsa_models.custom.model import Model
    from rsa_models.custom.responses import Bets, Choice, Endorsement, Estimate, ResponseSpec, Slider, Sliders
    from rsa_models.evaluation.comparison import compare
    from rsa_models.exceptions import InputError
    from rsa_models.inference.fit import Fit
    from rsa_models.model.family import ModelFamily
    from rsa_models.model.parameter import Parameter
    from rsa_models.model.variant import Variant
    from rsa_models.registry import register_family
    from rsa_models.responses.base import ResponseModel

__all__ = [
    "Bets",
    "Choice",
    "Endorsement",
    "Estimate",
    "Fit",
    "InputError",
    "Model",
    "ModelFamily",
    "Parameter",
    "ResponseModel",
    "ResponseSpec",
    "Slider",
    "Sliders",
    "Variant",
    "clean",
    "common_ground",
    "compare",
    "fit",
    "implicature",
    "load_fit",
    "register_family",
    "rsa",
]

_EXPORT_MODULES = {
    "clean": "api",
    "fit": "api",
    "load_fit": "api",
    "compare": "evaluation.comparison",
    "register_family": "registry",
    "Fit": "inference.fit",
    "InputError": "exceptions",
    "ModelFamily": "model.family",
    "Parameter": "model.parameter",
    "Variant": "model.variant",
    "Model": "custom.model",
    "ResponseModel": "responses.base",
    **dict.fromkeys(
        ["Bets", "Choice", "Endorsement", "Estimate", "ResponseSpec", "Slider", "Sliders"], "custom.responses"
    ),
}

redirect_unwritable_caches()


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'rsa_models' has no attribute '{name}'")
    if name in _EXPORT_MODULES:
        return getattr(import_module(f"rsa_models.{_EXPORT_MODULES[name]}"), name)
    return import_module(f"rsa_models.{name}")
