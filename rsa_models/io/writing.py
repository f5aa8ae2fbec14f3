"""Tables as CSV and LaTeX, in which users' text stays text."""

import math
from pathlib import Path

import numpy as np
import pandas as pd

SIGNIFICANT_DIGITS = 3
MAX_DECIMALS = 4
MAX_FIXED_MAGNITUDE = 1e7

# A spreadsheet evaluates a cell that begins like this, unless it is a plain number.
_FORMULA_PATTERN = r"(?s)(?![+-]?\d+\.?\d*$)[=+\-@\t\r].*"

_HEADER_WORDS = {"elpd": "elpd", "dse": "SE of difference", "se": "SE", "sd": "SD", "ess": "ESS", "rhat": "R-hat"}
_HEADER_WORDS |= {"rmse": "RMSE", "mcse": "MCSE", "loo": "LOO", "df": "df", "diff": "difference"}

# pandas' own escaping leaves these characters alone, and LaTeX misprints or rejects them.
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: "{" + character + "}" for character in "[]*"}  # After a row's end, they would be its options.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "−": "$-$", "≥": r"$\geq$", "≤": r"$\leq$", "\n": " ", "\r": " "}
)


def _escape_formulas(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "ifb":
        return column
    text = column.astype(object).where(column.notna(), "").map(str).astype(object)
    return text.where(~text.str.fullmatch(_FORMULA_PATTERN), "'" + text)


def format_csv(table: pd.DataFrame) -> str:
    """Return `table` as CSV, with an apostrophe before each text that a spreadsheet would evaluate."""
    escaped_table = pd.DataFrame({name: _escape_formulas(column) for name, column in table.items()})
    header = list(_escape_formulas(pd.Series(table.columns, dtype=object)))
    return escaped_table.to_csv(index=False, header=header, float_format="%.8g", lineterminator="\n")


def write_csv(table: pd.DataFrame, path: str | Path) -> None:
    """Write `table` as UTF-8 CSV. A file that already has this content keeps its modification time."""
    path, content = Path(path), format_csv(table).encode()
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def format_value(value: object) -> str:
    """Return one value for reading: three significant digits, and no exponent for ordinary magnitudes."""
    if pd.isna(value):
        return ""
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    if not math.isfinite(value) or abs(value) >= MAX_FIXED_MAGNITUDE:
        return f"{value:.2g}"
    if abs(value) >= 1000 or value.is_integer():
        return f"{value:z.0f}"
    if 1 <= value < 1.1:  # R-hat is judged by its third decimal.
        return f"{value:.3f}"
    return f"{value:.4g}" if abs(value) >= 100 else f"{value:.3g}"


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def _choose_decimal_count(values: np.ndarray) -> int:
    """Return the decimals that give a column's median magnitude three significant digits, and its smallest one."""
    magnitudes = np.abs(values[np.isfinite(values) & (values != 0)])
    if np.all(magnitudes % 1 == 0):
        return 0
    if np.all(np.abs(magnitudes - 1) < 0.1):  # R-hat is judged by its third decimal.
        return 3
    median_decimals = SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(np.median(magnitudes)))
    smallest_decimals = min(-math.floor(math.log10(magnitudes.min())), SIGNIFICANT_DIGITS)
    return min(max(median_decimals, smallest_decimals, 0), MAX_DECIMALS)


def format_column(column: pd.Series) -> list[str]:
    """Return a column's cells for reading. Its numbers share one number of decimals."""
    if column.dtype.kind != "f":
        return [format_value(value) for value in column]
    values = column.to_numpy(float, na_value=np.nan)
    decimal_count = _choose_decimal_count(values)
    return [
        f"{value:z.{decimal_count}f}" if abs(value) < MAX_FIXED_MAGNITUDE else format_value(value) for value in values
    ]


def format_header(name: str) -> str:
    """Return a column name for reading, such as "Max R-hat" for `max_rhat`."""
    words = name.split("_")
    header = " ".join(_HEADER_WORDS.get(word, word) for word in words)
    is_symbol = words[0] in _HEADER_WORDS or len(words[0]) == 1
    return header if is_symbol else header[:1].upper() + header[1:]


def _escape_latex(text: str) -> str:
    return text.translate(_LATEX_ESCAPES)


def _format_latex_column(column: pd.Series) -> list[str]:
    cells = [_escape_latex(cell) for cell in format_column(column)]
    return [f"$-${cell[1:]}" if cell.startswith("-") else cell for cell in cells] if is_numeric(column) else cells


def write_latex(table: pd.DataFrame, path: Path, caption: str) -> None:
    """Write a LaTeX `table` for the booktabs package, labelled `tab:` and the file's stem."""
    columns = [column for _, column in table.items()]
    cells = pd.DataFrame(dict(enumerate(map(_format_latex_column, columns))), dtype=object)
    cells.columns = pd.Index([_escape_latex(format_header(str(name))) for name in table.columns])
    latex = cells.style.hide(axis="index").to_latex(
        column_format="".join("r" if is_numeric(column) else "l" for column in columns),
        caption=_escape_latex(caption),
        label=f"tab:{path.stem}",
        position_float="centering",
        hrules=True,
    )
    path.write_text(latex, encoding="utf-8")
