"""The lookup from a `model` setting to its family, and from a study to its variants and models."""

import hashlib
import runpy
import traceback
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rsa_models.common_ground.family import CommonGroundFamily
from rsa_models.common_ground.production.family import ProductionFamily
from rsa_models.config.schema import Study
from rsa_models.custom.family import CustomFamily
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.implicature.family import ImplicatureFamily
from rsa_models.implicature.means.family import MeansFamily
from rsa_models.model.family import FULL_VARIANT, ModelFamily
from rsa_models.model.variant import Variant
from rsa_models.reference_game.family import ReferenceGameFamily

if TYPE_CHECKING:
    from rsa_models.custom.model import Model
    from rsa_models.dataset import Dataset
    from rsa_models.model.hierarchical import HierarchicalModel

OBJECT_PREFIX = "Model object "

_FAMILIES: dict[str, ModelFamily] = {}
_MODEL_FAMILIES: dict[str, ModelFamily] = {}


def register_family(family: ModelFamily) -> None:
    """Make a model family available in this process, under `family.name`.

    Parameters
    ----------
    family : ModelFamily
        The family. For the pipeline, assign it to `FAMILY` in a file, and give that file as the study's `model`.
    """
    if family.name in _FAMILIES:
        raise InputError(f"A model family named {family.name!r} is already registered.")
    _FAMILIES[family.name] = family


def list_families() -> list[ModelFamily]:
    return list(_FAMILIES.values())


def _run_file(path: str, expected_name: str) -> dict[str, object]:
    """Run a user's Python file, and return its variables."""
    try:
        return runpy.run_path(path)
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
        location = f"{path}, line {frames[-1].lineno}" if frames else path
        reason = str(error) if isinstance(error, InputError) else repr(error)
        raise InputError(f"{location}: cannot read its {expected_name}: {reason}") from error


@cache
def _load_family(path: str, content_digest: str) -> ModelFamily:
    """`content_digest` keys the cache, so that a notebook sees an edit to the file."""
    from rsa_models.custom.model import Model

    variables = _run_file(path, "MODEL")
    if isinstance(model := variables.get("MODEL"), Model):
        return CustomFamily(model)
    if isinstance(family := variables.get("FAMILY"), ModelFamily):
        return family
    raise InputError(f"{path}: expected a Model assigned to MODEL, or a ModelFamily assigned to FAMILY.")


def register_model(model: "Model") -> str:
    """Make a `Model` available in this process, and return the value of `model` that names it."""
    name = f"{OBJECT_PREFIX}{id(model)}"
    _MODEL_FAMILIES.setdefault(name, CustomFamily(model))
    return name


def is_user_model(model: str) -> bool:
    """Return whether a `model` setting names a user's file or object, which a stored fit cannot restore alone."""
    return model.endswith(Study.MODEL_FILE_SUFFIX) or model.startswith(OBJECT_PREFIX)


def get_family(model: str) -> ModelFamily:
    """Return the family of a `model` setting: a registered name, or a file that defines `MODEL` or `FAMILY`."""
    if model.endswith(Study.MODEL_FILE_SUFFIX):
        if not Path(model).is_file():
            raise InputError(f"{model}: no such file.")
        return _load_family(model, hashlib.sha256(Path(model).read_bytes()).hexdigest())
    if model not in _FAMILIES | _MODEL_FAMILIES:
        raise InputError(f"'{model}' is not a model family or a .py file. {suggest_name(model, _FAMILIES)}")
    return (_FAMILIES | _MODEL_FAMILIES)[model]


def _validate_own_variant(name: str, variant: Variant, variants: dict[str, Variant], study: Study) -> None:
    if name in variants or not (name.isascii() and name.isidentifier()):
        raise InputError(f"{study.own_variants}: variant name {name!r} must be a unique ASCII identifier.")
    if (variant.listener or variant.parameters) and not variants[FULL_VARIANT].listener:
        raise InputError(
            f"{study.own_variants}: the variant {name!r} has a listener or parameters of its own, but a variant of"
            f" {get_family(study.model).name} can set only `fixed`, `pooled` and `mixed_with`."
        )


def _validate_mixture(name: str, variants: dict[str, Variant]) -> None:
    choices = [key for key, other in variants.items() if key != name and not (other.mixed_with or other.pooled)]
    for other_name in variants[name].other_components:
        if other_name not in choices or variants[name].other_components.count(other_name) > 1:
            raise InputError(
                f"mixed_with of {name!r} must name other variants, each once and neither pooled nor a mixture, got"
                f" {other_name!r}. {suggest_name(other_name, choices)}"
            )


def get_variants(study: Study) -> dict[str, Variant]:
    """Return every variant that the study may name: its family's, then those of `own_variants`."""
    variants = dict(get_family(study.model).get_variants())
    if study.own_variants:
        own_variants = _run_file(study.own_variants, "VARIANTS").get("VARIANTS")
        if not isinstance(own_variants, dict) or not all(isinstance(own, Variant) for own in own_variants.values()):
            raise InputError(f"{study.own_variants}: VARIANTS must be a dict from names to Variant objects.")
        for name, variant in own_variants.items():
            _validate_own_variant(name, variant, variants, study)
            variants[name] = replace(variant, listener=variant.listener or variants[FULL_VARIANT].listener)
    for name in variants:
        _validate_mixture(name, variants)
    for name in study.variants:
        if name not in variants:
            raise InputError(f"variants: '{name}' is not a variant of {study.model}. {suggest_name(name, variants)}")
    return variants


def build_model(study: Study, data: "Dataset", variant_name: str) -> "HierarchicalModel":
    """Return the hierarchical model of one variant on one data set."""
    from rsa_models.model.assembly import assemble_model

    variants = get_variants(study)
    if variant_name not in variants:
        raise InputError(f"'{variant_name}' is not a variant of {study.model}. {suggest_name(variant_name, variants)}")
    return assemble_model(get_family(study.model), study, data, variants, variant_name)


for _family in (ImplicatureFamily(), MeansFamily(), CommonGroundFamily(), ProductionFamily(), ReferenceGameFamily()):
    register_family(_family)
