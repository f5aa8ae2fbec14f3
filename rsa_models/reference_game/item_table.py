"""Reading a reference game's items table, which has a row for each object."""

import re

import pandas as pd

from rsa_models.cleaning.loading import load_table
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import MISSING_LABELS, MISSING_RESPONSES, apply_first_spelling, match_values
from rsa_models.exceptions import InputError
from rsa_models.model.family import TableSource
from rsa_models.reference_game.schema import ReferenceGameStudy

MAX_ITEMS = 2_000
MAX_OBJECTS = MAX_UTTERANCES = 50  # Of one item.
MAX_LISTED_NAMES = 10
WORD_SEPARATOR = "+"  # Between the words of one utterance.


def _split_words(cell: str) -> list[str]:
    """Return the distinct words of a cell in lower case. Commas and semicolons separate words, as spaces do."""
    text = re.sub(r"\s*\+\s*", WORD_SEPARATOR, cell.casefold())
    return [] if text in MISSING_RESPONSES else list(dict.fromkeys(re.findall(r"[^\s,;]+", text)))


def _parse_utterances(table: InputTable, items: pd.DataFrame) -> pd.Series:
    """Return each row's alternatives: those on any row of its item, or else the item's features."""
    features = items["features"].groupby(items["item"]).transform(lambda cells: " ".join(_split_words(" ".join(cells))))
    if "utterances" not in table.cells:
        return features
    given = table.cells["utterances"].map(lambda cell: " ".join(_split_words(cell)))
    first_given = given.mask(given == "").groupby(items["item"]).transform("first").fillna("")
    is_different = (given != "") & (
        given.map(lambda cell: set(cell.split())) != first_given.map(lambda cell: set(cell.split()))
    )
    table.record_errors(
        is_different, "utterances", "differs from an earlier row of this item. List all its alternatives."
    )
    return first_given.mask(first_given == "", features)


def _parse_salience(table: InputTable, items: pd.DataFrame) -> pd.Series:
    """Return each object's measured prior, or 1 in an item that has none."""
    name = "prior" if "prior" in table.cells else "salience"
    if name not in table.cells:
        return pd.Series(1.0, items.index)
    is_measured = (~match_values(table.cells[name], MISSING_LABELS)).groupby(items["item"]).transform("any")
    priors = table.parse_numbers(name, 0, rows=is_measured).reindex(items.index, fill_value=1.0)
    table.raise_errors()
    table.record_errors(
        priors.groupby(items["item"]).transform("sum") == 0, "item", "has a prior of 0 on every object."
    )
    return priors


def read_items(study: ReferenceGameStudy, source: TableSource | None) -> pd.DataFrame:
    """Return the validated columns `item`, `object`, `features`, `utterances` and `prior`."""
    if source is None:
        raise InputError("A reference game needs `items`, the file with the columns item, object and features.")
    table = load_table(
        source,
        ["item", "object", "features"],
        ["prior", "salience", "utterances"],
        study.item_columns,
        encoding=study.encoding,
    )
    for name in ("item", "object"):
        table.record_errors(table.cells[name] == "", name, "the cell is blank.", quote_cell=False)
    items = pd.DataFrame({name: apply_first_spelling(table.cells[name]) for name in ("item", "object")})
    table.record_errors(
        items.duplicated(), "object", "occurs twice in this item. Give identical objects different names."
    )
    table.raise_errors()
    items["features"] = table.cells["features"].map(lambda cell: " ".join(_split_words(cell)))
    items["utterances"], items["prior"] = _parse_utterances(table, items), _parse_salience(table, items)
    table.record_errors(items["utterances"] == "", "item", "has no features and no utterances.")
    table.raise_errors()
    for quantity, count, limit in [
        ("items", items["item"].nunique(), MAX_ITEMS),
        ("objects in an item", items["item"].value_counts().max(), MAX_OBJECTS),
        ("utterances in an item", items["utterances"].str.split().str.len().max(), MAX_UTTERANCES),
    ]:
        if not 0 < count <= limit:
            raise InputError(f"{table.path}: expected 1 to {limit:,} {quantity}, got {count:,}.")
    return items.reset_index(drop=True)


def describe_items(items: pd.DataFrame, trials: pd.DataFrame) -> list[str]:
    """Return notes on the items, and on what may be a typing error in them."""
    object_counts, first_rows = items["item"].value_counts(), items.drop_duplicates("item")
    utterances = first_rows.set_index("item")["utterances"].str.split()
    salient_item_count = (items.groupby("item")["prior"].nunique() > 1).sum()
    notes = [
        f"The {len(first_rows)} items have {object_counts.min()} to {object_counts.max()} objects and"
        f" {utterances.str.len().min()} to {utterances.str.len().max()} utterances;"
        f" {salient_item_count} have unequal salience."
    ]
    feature_sets = items["features"].str.split().map(set).groupby(items["item"]).agg(list)
    false_utterances = [
        f"{utterance} in {item}"
        for item, alternatives in utterances.items()
        for utterance in alternatives
        if not any(set(utterance.split(WORD_SEPARATOR)) <= features for features in feature_sets[item])
    ]
    unused_items = sorted(set(items["item"]) - set(trials["item"]))
    for label, names in {
        "Utterances that are true of no object": false_utterances,
        "Items with no trial": unused_items,
    }.items():
        if names:
            notes.append(f"{label} ({len(names)}): {', '.join(names[:MAX_LISTED_NAMES])}.")
    return notes
