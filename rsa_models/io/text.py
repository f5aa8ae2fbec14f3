"""The text form of cells and column names."""

import json
import re
import unicodedata

import numpy as np
import pandas as pd


def normalize_column_name(name: str) -> str:
    """Return `name` in lower case, with one underscore for each run of spaces, dashes and underscores."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def normalize_value(text: str) -> str:
    """Return `text` in lower case, and a whole number such as `1.0` without its decimals."""
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", text.casefold())


def format_cell(value: object) -> str:
    """Return the text of a typed cell. A missing value is empty, and a list or a dict is JSON."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip()
    if isinstance(value, dict | list | tuple | np.ndarray):
        return json.dumps(value, default=_convert_for_json, ensure_ascii=False)
    if pd.isna(value):
        return ""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _convert_for_json(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
