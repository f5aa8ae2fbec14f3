"""The user's code that a stored fit may need for its likelihood. It comes from the caller, never from the file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from pydantic import ConfigDict

from rsa_models import registry
from rsa_models.config.schema import Study
from rsa_models.exceptions import InputError
from rsa_models.model.family import ModelFamily
from rsa_models.model.variant import Variant


def build_missing_code_error(subject: str, argument: str) -> Callable[..., NoReturn]:
    """Return a function that raises an `InputError` in place of code that the caller did not supply."""

    def raise_error(*_: object) -> NoReturn:
        raise InputError(
            f"This result needs {subject}, and a stored fit runs no code by itself. Pass `{argument}` to load_fit"
            f" (for the predict command, --{argument.partition('=')[0].replace('_', '-')} FILE)."
        )

    return raise_error


class _UnknownStudy(Study):
    model_config = ConfigDict(extra="allow")


class _MissingFamily(ModelFamily):
    """Stands in for a family that is not registered, so that the estimates and scores of its fits open."""

    name = "unknown"
    study_schema = _UnknownStudy
    clean_trials = build_trial_model = build_missing_code_error("the fit's model", "model=FILE")

    def get_variants(self) -> Mapping[str, Variant]:
        return {}


@dataclass(frozen=True)
class UserCode:
    """Paths and formulas that the caller of `read_fit` trusts."""

    model: str | None = None
    own_variants: str | None = None
    effects: Mapping[str, str] = field(default_factory=dict)

    def restore_study(self, settings: Mapping[str, object]) -> tuple[ModelFamily, Study]:
        """Return the family and study of stored `settings`, with the caller's files in place of the stored names."""
        model = str(settings["model"])
        if registry.is_user_model(model):
            model = self.model or _MissingFamily.name
        is_available = model == self.model or model in (family.name for family in registry.list_families())
        family = registry.get_family(model) if is_available else _MissingFamily()
        study = family.study_schema.model_validate({**settings, "model": model, "own_variants": self.own_variants})
        return family, study

    def get_variants(self, family: ModelFamily, study: Study) -> Mapping[str, Variant]:
        if isinstance(family, _MissingFamily):
            return {}
        return registry.get_variants(study.model_copy(update={"variants": []}))
