"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path

from rsa_models.exceptions import InputError
from rsa_models.io import limits
from rsa_models.io.header import (
    HEADER_SEARCH_ROWS,
    HeaderSpec,
    RawTable,
    Row,
    build_tables,
    find_header,
    rank_near_header,
)
from rsa_models.io.text import format_cell


def read_workbook(path: Path, spec: HeaderSpec, sheet_name: str | None) -> list[RawTable]:
    """Return the tables of the sheet called `sheet_name`, or else of the only sheet that has a header."""
    try:
        _check_archive(path)
        sheet_name, rows = _read_sheet(path, spec, sheet_name)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError(f"{path}: the workbook is damaged ({error}). Export or save it again.") from error
    width = max(map(len, rows), default=0)
    padded_rows = [row + [""] * (width - len(row)) for row in rows]
    return build_tables(padded_rows, spec, str(path), f"sheet '{sheet_name}'")


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
    if path.suffix.casefold() == ".ods":
        raise InputError(f"{path}: an OpenDocument spreadsheet. Save it as xlsx or CSV.")
    if not any(member.filename.startswith("xl/") for member in members):
        raise InputError(f"{path}: a zip archive, not a workbook. Name its files with a glob after you unzip it.")
    limits.check_byte_count(sum(member.file_size for member in members), f"{path}, uncompressed")


def _read_sheet(path: Path, spec: HeaderSpec, sheet_name: str | None) -> tuple[str, list[Row]]:
    import openpyxl

    # openpyxl warns about styles and extensions, which are not read.
    with warnings.catch_warnings(action="ignore"), path.open("rb") as stream:
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some exporters store wrong dimensions.
        if sheet_name is None:
            first_rows = {
                sheet.title: _format_rows(sheet.iter_rows(max_row=HEADER_SEARCH_ROWS, values_only=True), path)
                for sheet in workbook.worksheets
            }
            sheet_name = _select_sheet(first_rows, spec, path)
        elif sheet_name not in workbook.sheetnames:
            raise InputError(f"{path}: no sheet '{sheet_name}'. It has: {', '.join(workbook.sheetnames)}.")
        return sheet_name, _format_rows(workbook[sheet_name].iter_rows(values_only=True), path)


def _select_sheet(first_rows: dict[str, list[Row]], spec: HeaderSpec, path: Path) -> str:
    names = [name for name, rows in first_rows.items() if find_header(rows, spec) is not None]
    if len(names) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(map(repr, names))} all have the required columns. Name the responses'"
            " sheet with `sheet`; any other table needs a file of its own."
        )
    if names:
        return names[0]
    return max(first_rows, key=lambda name: max(rank_near_header(row, spec) for row in [[], *first_rows[name]]))


def _format_rows(values: Iterable[Iterable[object]], path: Path) -> list[Row]:
    rows = []
    filled_row_count = cell_count = 0
    for row_values in values:
        row = [format_cell(value) for value in row_values]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        filled_row_count += bool(row)
        cell_count += len(row)
        limits.check_table_size(filled_row_count - 1, cell_count, str(path))
    return rows
