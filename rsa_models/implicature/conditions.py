"""Parsing the design of implicature trials: the number of objects, and each row's word, access and state."""

from collections.abc import Mapping, Sequence

import pandas as pd

from rsa_models.cleaning.joining import pivot_long_rows
from rsa_models.cleaning.steps import get_lookup_targets, get_trial_key
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.trial_format import TrialFormat
from rsa_models.exceptions import InputError
from rsa_models.implicature.lexicon import MAX_OBJECTS, Lexicon
from rsa_models.implicature.schema import LexiconStudy
from rsa_models.io.text import normalize_column_name

CONDITION_COLUMNS = ("word", "access")
MAX_TRIAL_STATES = 1_000_000  # Trials × states, which sizes the arrays of a model.


def count_objects(counts: Mapping[str, int | None], path: str) -> int:
    """Return the number of objects. `counts` has what each source implies: None or -1 if it implies nothing."""
    known_counts = {source: count for source, count in counts.items() if count is not None and count >= 0}
    if not known_counts:
        raise InputError(f"{path}: no column shows the number of objects. Set `n_objects` in the config.")
    if len(set(known_counts.values())) > 1:
        statements = "; ".join(f"{count} from {source}" for source, count in known_counts.items())
        raise InputError(f"{path}: the numbers of objects disagree: {statements}.")
    n_objects = next(iter(known_counts.values()))
    if not 1 <= n_objects <= MAX_OBJECTS:
        raise InputError(f"{path}: {n_objects} objects is outside the limits, 1 to {MAX_OBJECTS}.")
    return n_objects


def check_design_size(table: InputTable, n_objects: int) -> None:
    """Raise an `InputError` if `table`, which has one row a trial, has too many trials for this many objects."""
    if len(table.cells) * (n_objects + 1) > MAX_TRIAL_STATES:
        raise InputError(
            f"{table.path}: {len(table.cells):,} trials × {n_objects + 1} states is past the limit of"
            f" {MAX_TRIAL_STATES:,}."
        )


def parse_conditions(table: InputTable, study: LexiconStudy, n_objects: int) -> pd.DataFrame:
    """Return each row's `word`, `access` and `n_objects`. `table` takes that spelling, so that rows can be matched."""
    lexicon = Lexicon.build(n_objects, study.lexicon)
    words = table.parse_cells("word", lambda text: lexicon.words[lexicon.get_word_index(text)])
    access = table.parse_numbers("access", 0, n_objects, whole=True, advice=f"There are {n_objects} objects.")
    if "n_objects" in table.cells:
        is_stated = ~table.find_missing(["n_objects"])["n_objects"]
        advice = "A study has one number of objects."
        table.parse_numbers("n_objects", n_objects, n_objects, advice=advice, rows=is_stated)
    table.raise_errors()
    conditions = pd.DataFrame({"word": words.astype(str), "access": access.astype(int), "n_objects": n_objects})
    table.cells[["word", "access"]] = conditions[["word", "access"]].astype(str)
    return conditions


def pivot_states(
    table: InputTable,
    study: LexiconStudy,
    trial_format: TrialFormat,
    stems: Sequence[str],
    shared_columns: Sequence[str] = (),
) -> None:
    """Turn a long table's row for each state into one row with `stem_0` to `stem_N`, for each stem that it has."""
    table.require_columns("state")
    has_state = ~table.find_missing(["state"])["state"]
    states = table.parse_numbers("state", 0, MAX_OBJECTS, whole=True, rows=has_state)
    table.raise_errors()
    key = get_trial_key(table, study, trial_format)
    for lookup_column in study.lookup:
        name = normalize_column_name(lookup_column)
        if "state" in get_lookup_targets(study, lookup_column):  # Its value differs between a trial's rows.
            key.remove(name)
            table.cells = table.cells.drop(columns=[] if name == "state" else name)
    stems = [stem for stem in stems if stem in table.cells]
    shared_columns = [name for name in shared_columns if name in table.cells]
    pivot_long_rows(table, key, states.astype(int), stems, shared_columns)
