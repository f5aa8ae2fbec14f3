"""Parsing a `config.yaml`, and turning schema violations into messages."""

import re
from pathlib import Path
from typing import get_args

import yaml
from pydantic import BaseModel, ValidationError

from rsa_models.exceptions import InputError, suggest_name


class _TextLoader(yaml.BaseLoader):
    """Loads every scalar as text, so that the id 007 and the word "no" keep their spelling."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen_keys = set()
        for key, _ in node.value:
            if str(key.value) in seen_keys:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            seen_keys.add(str(key.value))
        mapping = super().construct_mapping(node, deep)
        null_keys = {key.value for key, value in node.value if value.value in ("", "~", "null") and not value.style}
        inherited = mapping.pop("<<", {})
        return inherited | {key: value for key, value in mapping.items() if key not in null_keys}


def read_yaml(path: Path) -> object:
    try:
        return yaml.load(path.read_bytes(), _TextLoader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. `rsa-models init FOLDER` writes a config.") from None
    except yaml.YAMLError as error:
        advice = "A value that begins with { or * needs quotation marks."
        raise InputError(f"{path}: not valid YAML: {error}\n{advice}") from None


def _get_keys_at(schema: type[BaseModel], location: list[str | int]) -> list[str]:
    for key in location:
        if key not in schema.model_fields:
            continue
        annotation = schema.model_fields[str(key)].annotation
        for candidate in (annotation, *get_args(annotation)):
            if isinstance(candidate, type) and issubclass(candidate, BaseModel):
                schema = candidate
    return list(schema.model_fields)


def validate_settings[T: BaseModel](schema: type[T], settings: object, source: str, key_prefix: str = "") -> T:
    """Validate `settings`, or raise an `InputError` that names `source` and each invalid key."""
    try:
        return schema.model_validate(settings)
    except ValidationError as validation_error:
        messages = []
        for error in validation_error.errors():
            location = list(error["loc"])
            problem = error["msg"].removeprefix("Value error, ")
            if error["type"] == "extra_forbidden":
                problem = f"no such key. {suggest_name(str(location[-1]), _get_keys_at(schema, location[:-1]))}"
            elif error["type"] == "literal_error":
                choices = re.findall(r"'(\w+)'", problem)
                problem = f"'{error['input']}' is not allowed. {suggest_name(str(error['input']), choices)}"
            elif error["type"] in ("model_type", "dict_type"):
                problem = "expected lines of the form 'key: value'"
            key = ".".join(filter(None, [key_prefix, *map(str, location)])) or "top level"
            messages.append(f"{source}: {key}: {problem}")
        raise InputError("\n".join(messages)) from None
