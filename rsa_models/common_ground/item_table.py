"""Reading the items file, which has a row for each display of each item."""

import pandas as pd

from rsa_models.cleaning.loading import load_table
from rsa_models.cleaning.table import InputTable
from rsa_models.common_ground.displays import MAX_CELLS, Display, validate_item
from rsa_models.common_ground.layout import CORNERS, find_cell_columns
from rsa_models.common_ground.schema import CommonGroundStudy
from rsa_models.exceptions import InputError
from rsa_models.io.text import normalize_column_name

MAX_ITEMS = 2_000
MAX_ITEM_CELLS = 50_000  # Items × displays × cells, which sizes the listener's tables.
# The listener integrates over a redundancy rate for each adjective, so its cost grows steeply with their number.
MAX_ROWS_BY_FEATURE_COUNT = {2: 400, 3: 120}
MAX_DISPLAYS_BY_FEATURE_COUNT = {2: 4, 3: 3}
MAX_ITEM_CELLS_BY_FEATURE_COUNT = {3: 2_000}
LABEL_COLUMNS = ["item", "display", "utterance"]
RESERVED_DISPLAY_NAMES = ["blind_spot", "item", "participant", "trial", "experiment", "row", "file"]


def read_items(study: CommonGroundStudy, source: str | pd.DataFrame | None) -> pd.DataFrame:
    """Return the validated items table of `source`: `item`, `display`, `utterance`, and a column for each cell."""
    if source is None:
        raise InputError("A common-ground study needs `items`, the file that describes each display.")
    table = load_table(source, LABEL_COLUMNS, [*CORNERS, "r*c*"], study.item_columns, encoding=study.encoding)
    cell_columns = _require_cell_columns(table)
    table.cells["display"] = table.cells["display"].map(normalize_column_name)
    items = table.cells[[*LABEL_COLUMNS, *cell_columns]]
    feature_count = max(1, len(study.features))
    _check_limits(items, len(cell_columns), feature_count, table.path)
    _validate_labels(table, items)
    for _, displays in items.groupby("item", sort=False):
        _validate_displays(table, displays, feature_count)
    table.raise_errors()
    return items


def _require_cell_columns(table: InputTable) -> list[str]:
    coordinates = find_cell_columns(table.cells.columns)
    if coordinates is CORNERS:
        table.require_columns(*CORNERS)
        return list(CORNERS)
    row_count = max(row for row, _ in coordinates.values()) + 1
    column_count = max(column for _, column in coordinates.values()) + 1
    if row_count * column_count > MAX_CELLS:
        raise InputError(
            f"{table.path}: a grid of {row_count} × {column_count} is past the limit of {MAX_CELLS} cells."
        )
    table.require_columns(*(f"r{row + 1}c{column + 1}" for row in range(row_count) for column in range(column_count)))
    return list(coordinates)


def _check_limits(items: pd.DataFrame, cell_count: int, feature_count: int, path: str) -> None:
    item_cell_count = len(items) * cell_count
    qualifier = f"with {feature_count} adjectives"
    for quantity, count, limit in [
        ("items", items["item"].nunique(), MAX_ITEMS),
        ("items × displays × cells", item_cell_count, MAX_ITEM_CELLS),
        (f"displays {qualifier}", items["display"].nunique(), MAX_DISPLAYS_BY_FEATURE_COUNT.get(feature_count)),
        (f"items × displays {qualifier}", len(items), MAX_ROWS_BY_FEATURE_COUNT.get(feature_count)),
        (f"items × displays × cells {qualifier}", item_cell_count, MAX_ITEM_CELLS_BY_FEATURE_COUNT.get(feature_count)),
    ]:
        if limit is not None and count > limit:
            raise InputError(f"{path}: the limit is {limit:,} {quantity}, got {count:,}.")


def _validate_labels(table: InputTable, items: pd.DataFrame) -> None:
    for name in items.columns:
        table.record_errors(items[name] == "", name, "the cell is blank.", quote_cell=False)
    displays = items["display"]
    table.record_errors(displays.isin(RESERVED_DISPLAY_NAMES), "display", "is a reserved name.")
    table.record_errors(displays.str.contains(r"[/.*{}]"), "display", "cannot name a column. Use letters and digits.")
    table.record_errors(items.duplicated(["item", "display"]), "display", "occurs twice for this item.")
    lacks_display = displays.groupby(items["item"]).transform("nunique") < displays.nunique()
    table.record_errors(lacks_display, "item", f"lacks one of the displays {', '.join(displays.unique()[:9])}.")
    table.raise_errors()


def _validate_displays(table: InputTable, rows: pd.DataFrame, feature_count: int) -> None:
    """Record an error for the first invalid display of one item."""
    displays = []
    row = rows.index[0]
    try:
        for row, (_, _, utterance, *cells) in zip(rows.index, rows.to_numpy(), strict=True):  # noqa: B007
            displays.append(Display.parse(utterance, cells))
            if displays[-1].feature_count != feature_count:
                raise InputError(
                    f"its cells have {displays[-1].feature_count} adjectives, but the study has {feature_count}."
                    " Name them in their order, as in `features: [size, color]`."
                )
        validate_item(displays)
    except InputError as error:
        table.record_errors(pd.Series(True, [row]), "utterance", str(error), quote_cell=False)
