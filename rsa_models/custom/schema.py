"""The config keys of a study whose model is a `Model`."""

from typing import Annotated

from rsa_models.config.schema import Exclude, InputPath, Names, Scope, Section, Study


class TableSettings(Section):
    """How to read one further response table. Each key is as in a study."""

    sheet: str | None = None
    columns: dict[str, str] = {}
    constants: dict[str, str] = {}
    lookup: dict[str, dict[str, dict[str, str]]] = {}
    select: dict[str, Names] = {}
    exclude: Exclude = Exclude()
    missing_values: Names = []
    counts: str | None = None


class CountStudy(Study):
    counts: Annotated[str | None, Scope.READING] = None


class CustomStudy(CountStudy):
    tables: Annotated[dict[str, str], Scope.READING, InputPath] = {}
    table_settings: Annotated[dict[str, TableSettings], Scope.READING] = {}
