"""Reading the items table that a model's `build_design` receives."""

import pandas as pd

from rsa_models.cleaning.loading import load_table
from rsa_models.cleaning.values import MISSING_LABELS, map_distinct, match_values, parse_number
from rsa_models.config.schema import Study
from rsa_models.io.columns import find_column
from rsa_models.io.text import normalize_column_name
from rsa_models.model.family import TableSource


def read_items(study: Study, source: TableSource | None) -> pd.DataFrame:
    """Return the table under its own column names, or those of `item_columns`. It is empty without a `source`.

    A column of numbers is numeric, unless it is called `item`. A column that mixes numbers and text is text.
    """
    if source is None:
        return pd.DataFrame()
    table = load_table(source, [], ["item"], encoding=study.encoding)
    names = list(table.raw.cells.columns)
    new_names = {find_column(source_name, names, table.path): name for name, source_name in study.item_columns.items()}
    items = table.raw.cells.rename(columns=new_names).reset_index(drop=True)
    for name, cells in items.items():
        numbers, is_missing = map_distinct(cells, parse_number).astype(float), match_values(cells, MISSING_LABELS)
        if normalize_column_name(str(name)) != "item" and (numbers.notna() | is_missing).all() and not is_missing.all():
            items[name] = numbers.astype(int) if (numbers % 1 == 0).all() and numbers.abs().max() < 2**53 else numbers
    return items
