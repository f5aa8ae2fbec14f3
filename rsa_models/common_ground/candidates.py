"""New common-ground items, for planning and for prediction."""

from dataclasses import replace

import pandas as pd

from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import build_label_parser
from rsa_models.common_ground.item_table import read_items
from rsa_models.common_ground.schema import CommonGroundStudy
from rsa_models.dataset import Dataset
from rsa_models.exceptions import InputError
from rsa_models.model.family import TableSource


def _replace_items(study: CommonGroundStudy, data: Dataset, source: TableSource | None) -> Dataset:
    if source is None:
        return data
    items = read_items(study, source)
    for name, expected, actual in (
        ("columns", list(data.items.columns), list(items.columns)),
        ("displays", sorted(set(data.items["display"])), sorted(set(items["display"]))),
    ):
        if actual != expected:
            raise InputError(
                f"{source if isinstance(source, str) else 'items'}: new items need the study's own grid and displays. "
                f"Expected the {name} {expected}, got {actual}."
            )
    return replace(data, items=items)


def build_candidates(study: CommonGroundStudy, data: Dataset) -> Dataset:
    """Return one trial for each item in `planning.candidates`, or else for each of the study's own items."""
    data = _replace_items(study, data, study.planning.candidates or None)
    return data.repeat_first_trial(data.items[["item"]].drop_duplicates())


def build_conditions(study: CommonGroundStudy, data: Dataset, table: InputTable, items: TableSource | None) -> Dataset:
    """Return a trial for each row of `table`."""
    data = _replace_items(study, data, items)
    table.require_columns("item")
    item_names = table.parse_cells("item", build_label_parser(data.items["item"], "in the items file"))
    table.raise_errors()
    return data.repeat_first_trial(pd.DataFrame({"item": item_names}))
