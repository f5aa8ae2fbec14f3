"""Pseudonyms for participant ids, which can be worker ids or e-mail addresses."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

ID_COLUMN = "participant"
FILE_COLUMN = "file"  # A file is often named after its participant.
MIN_RECOGNIZABLE_ID_LENGTH = 6

_TOKEN = re.compile(r"[\w@+-]+(?:\.[\w@+-]+)*")


def assign_pseudonyms(tables: Iterable[pd.DataFrame], prefix: str = "P") -> dict[str, str]:
    """Return a pseudonym for each id in the tables' `participant` columns, numbered in order of appearance."""
    columns = [table[ID_COLUMN].dropna().astype(str) for table in tables if ID_COLUMN in table]
    ids = dict.fromkeys(value for column in columns for value in column if value)
    while any(re.fullmatch(rf"{prefix}\d+", value, re.IGNORECASE) for value in ids):
        prefix += prefix[0]  # A pseudonym must not read as another participant's id.
    width = len(str(len(ids)))
    return {value: f"{prefix}{number:0{width}d}" for number, value in enumerate(ids, 1)}


def build_key_table(pseudonyms: Mapping[str, str]) -> pd.DataFrame:
    """Return the table from which an id can be looked up."""
    return pd.DataFrame({"pseudonym": list(pseudonyms.values()), ID_COLUMN: list(pseudonyms)})


def write_pseudonyms(pseudonyms: Mapping[str, str], path: Path) -> None:
    path.write_text(json.dumps(pseudonyms), encoding="utf-8")


def read_pseudonyms(path: Path) -> dict[str, str]:
    return json.loads(path.read_text(encoding="utf-8"))


def pseudonymize_table(table: pd.DataFrame, pseudonyms: Mapping[str, str]) -> pd.DataFrame:
    """Return `table` with pseudonyms in place of ids, and without file names."""
    table = table.drop(columns=FILE_COLUMN, errors="ignore")
    for name in table.columns:
        if name == ID_COLUMN:
            table[name] = table[name].map(lambda value: pseudonyms.get(str(value), ""))
        elif pd.api.types.is_string_dtype(table[name].dtype):
            table[name] = table[name].map(
                lambda value: pseudonymize_text(value, pseudonyms) if isinstance(value, str) else value
            )
    return table


def pseudonymize_text(text: str, pseudonyms: Mapping[str, str]) -> str:
    """Replace the ids that a text quotes, as an exclusion's reason may. An id like a word or a number stays."""

    def replace_token(match: re.Match[str]) -> str:
        token = match[0]
        for candidate in (token, token.rpartition(".")[0]):  # The second is a file name's stem.
            if candidate in pseudonyms and _is_recognizable(candidate):
                return pseudonyms[candidate] + token.removeprefix(candidate)
        return token

    return _TOKEN.sub(replace_token, text)


def _is_recognizable(value: str) -> bool:
    has_letter = any(character.isalpha() for character in value)
    has_digit_or_at_sign = any(character.isdigit() or character == "@" for character in value)
    return len(value) >= MIN_RECOGNIZABLE_ID_LENGTH and has_letter and has_digit_or_at_sign
