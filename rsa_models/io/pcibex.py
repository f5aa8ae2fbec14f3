"""PCIbex results, whose column names are in `#` comments and change from one block of rows to the next."""

import re

import pandas as pd

from rsa_models.exceptions import InputError
from rsa_models.io import limits
from rsa_models.io.header import RawTable

PCIBEX_PATTERN = re.compile(r'(?<![^\r\n])"?# Columns below this comment are as follows')
COLUMN_COMMENT_PATTERN = re.compile(r"# (\d+)\. (.+?)\.?[,\s]*")
ESCAPES = {"%2C": ",", "%0A": "\n"}  # PCIbex escapes these characters and never quotes a cell.


def read_pcibex(text: str, source: str) -> list[RawTable]:
    """Return the rows of `text`, each under the column names of the last comment above it."""
    names: list[str] = []
    records: dict[int, dict[str, str]] = {}
    cell_count = 0
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = re.sub(r'(?<![^,])"([^",]*)"(?=,|$)', r"\1", line)  # A spreadsheet may have quoted the cells.
        if match := COLUMN_COMMENT_PATTERN.fullmatch(line):
            names = [*names[: int(match[1]) - 1], match[2]]
        elif re.match(r"#\s+Line \d+:", line):
            raise InputError(
                f"{source}, row {number}: Ibex's alternating line formats are not supported. Convert the results"
                " to a table with one header."
            )
        elif line.strip(", \t") and not line.startswith("#"):
            cells = [_decode_cell(cell) for cell in line.split(",")]
            if len(cells) < len(names) or any(cells[len(names) :]):
                raise InputError(
                    f"{source}, row {number}: {len(cells)} cells, but the comment above names {len(names)} columns."
                    " Use the results file as PCIbex wrote it."
                )
            records[number] = dict(zip(names, cells, strict=False))
            cell_count += len(cells)
            limits.check_table_size(len(records), cell_count, source)
    return [RawTable(pd.DataFrame(list(records.values()), index=list(records), dtype=str).fillna(""), "PCIbex")]


def _decode_cell(cell: str) -> str:
    for escape, character in ESCAPES.items():
        cell = cell.replace(escape, character)
    return cell.strip()
