"""JSON records, as jsPsych and JATOS write them."""

import json
import re
from collections.abc import Iterator

import pandas as pd

from rsa_models.exceptions import InputError
from rsa_models.io import limits
from rsa_models.io.header import RawTable
from rsa_models.io.text import format_cell

JSON_START_PATTERN = re.compile(r'[\s\[]*\{\s*"|\s*\[\s*\]\s*$')
NON_SPACE_PATTERN = re.compile(r"\S")
TRIAL_LIST_KEYS = ("trials", "data")


def read_records(text: str, source: str) -> list[RawTable]:
    """Return a row for each record of `text`, which holds one JSON document or several in a row."""
    records = [record for document in _iter_documents(text, source) for record in _iter_records(document, source)]
    column_count = len({key for record in records for key in record})
    limits.check_table_size(len(records), len(records) * column_count, source)
    rows = [{key.strip(): format_cell(value) for key, value in record.items()} for record in records]
    cells = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=str).fillna("")
    return [RawTable(cells, "JSON")]


def _iter_documents(text: str, source: str) -> Iterator[object]:
    decoder = json.JSONDecoder()
    position = 0
    while start := NON_SPACE_PATTERN.search(text, position):
        try:
            document, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(
                f"{source}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})."
            ) from None
        yield document


def _iter_records(document: object, source: str) -> Iterator[dict[str, object]]:
    if isinstance(document, list):
        for element in document:
            yield from _iter_records(element, source)
        return
    if not isinstance(document, dict):
        raise InputError(f"{source}: expected a JSON list of trials, each an object, got {str(document)[:60]!r}.")
    for key in TRIAL_LIST_KEYS:
        trials = document.get(key)
        if isinstance(trials, list) and trials and all(isinstance(trial, dict) for trial in trials):
            # The fields beside the list, such as a worker id, hold for each of its trials.
            shared_fields = {name: value for name, value in document.items() if name != key}
            yield from (shared_fields | trial for trial in trials)
            return
    yield document
