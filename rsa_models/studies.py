"""Building each study's settings with the schema of its model family."""

import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import Field

from rsa_models import registry
from rsa_models.config.loading import read_yaml, validate_settings
from rsa_models.config.paths import map_input_paths, resolve_path
from rsa_models.config.schema import Section, Study
from rsa_models.exceptions import InputError

STUDY_NAME_PATTERN = re.compile(r"\w(?:[\w .+-]{0,78}\w)?")
RESERVED_STUDY_NAMES = ("index.html", "logs")


class _Config(Section):
    seed: int = Field(default=1, ge=0)
    studies: dict[str, dict[str, object]] = Field(min_length=1)


def build_study(
    settings: Mapping[str, object], base_directory: Path = Path(), source: str = "settings", key_prefix: str = ""
) -> Study:
    """Validate one study's settings, and resolve its paths against `base_directory`."""
    model = str(settings.get("model", ""))
    if model.endswith(Study.MODEL_FILE_SUFFIX):
        model = resolve_path(model, base_directory)
    try:
        family = registry.get_family(model)
    except InputError as error:
        raise InputError(f"{source}: {key_prefix + '.' if key_prefix else ''}model: {error}") from None
    study = validate_settings(family.study_schema, dict(settings), source, key_prefix)
    return map_input_paths(study, lambda path: resolve_path(path, base_directory))


def _validate_study_name(name: str, earlier_names: list[str], path: Path) -> None:
    if not STUDY_NAME_PATTERN.fullmatch(name) or name.casefold() in RESERVED_STUDY_NAMES:
        raise InputError(
            f"{path}: the study name '{name}' cannot name a folder under results/. Use up to 80 letters, "
            "digits, spaces, '.', '_' and '-', with a letter or digit at each end."
        )
    if name.casefold() in map(str.casefold, earlier_names):
        raise InputError(f"{path}: two studies are named '{name}', apart from letter case.")


def load_studies(path: Path, overrides: Mapping[str, object] | None = None) -> dict[str, Study]:
    """Return each study of a config file by name, with its seed filled in and its paths absolute."""
    document = read_yaml(path)
    if isinstance(document, dict):
        document = document | dict(overrides or {})
    config = validate_settings(_Config, document, str(path))
    studies: dict[str, Study] = {}
    for name, settings in config.studies.items():
        _validate_study_name(name, list(studies), path)
        studies[name] = build_study({"seed": config.seed} | settings, path.parent, str(path), f"studies.{name}")
        if not studies[name].responses:
            raise InputError(f"{path}: studies.{name}.responses: expected the path of the response file.")
    return studies
