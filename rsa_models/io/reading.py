"""From a file, a glob or a DataFrame to one table of text."""

import csv
import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
import pandas as pd

from rsa_models.config.paths import find_files
from rsa_models.exceptions import InputError
from rsa_models.io import limits
from rsa_models.io.delimited import read_delimited
from rsa_models.io.header import HeaderSpec, RawTable, build_frame
from rsa_models.io.pcibex import PCIBEX_PATTERN, read_pcibex
from rsa_models.io.records import JSON_START_PATTERN, read_records
from rsa_models.io.text import format_cell, normalize_column_name
from rsa_models.io.workbook import read_workbook

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
DATAFRAME_NAME = "the DataFrame"
ZIP_SIGNATURE, PARQUET_SIGNATURE, XLS_SIGNATURE = b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    """One table that was read: a file, or the rows under one header of a file that has several."""

    path: str
    name: str  # The path below the directory that all the files share.
    format: str
    columns: tuple[str, ...]
    row_count: int


@dataclass(frozen=True)
class RawData:
    """The rows of every source, in order."""

    cells: pd.DataFrame  # Stripped text, under the user's column names.
    locations: pd.DataFrame  # For each row: `source` (an index into `sources`), `file` (its name) and `row`.
    sources: tuple[Source, ...]
    empty_files: tuple[str, ...]


def read_data(
    source: str | pd.DataFrame, spec: HeaderSpec, sheet_name: str | None = None, encoding: str | None = None
) -> RawData:
    """Read every cell as text.

    Parameters
    ----------
    source
        A path, a glob or a DataFrame. The content of a file determines its format.
    spec
        The column names that identify the header.
    sheet_name
        The worksheet to read, if a file is a workbook.
    encoding
        The encoding of text files, if it is not one of `ENCODINGS`.
    """
    if isinstance(source, pd.DataFrame):
        table = _convert_frame(source, spec, DATAFRAME_NAME, "DataFrame")
        return _concatenate_tables({DATAFRAME_NAME: [table]})
    paths = find_files(source)
    if not paths:
        raise InputError(f"{source}: no such file. Paths are relative to the config.")
    limits.check_byte_count(sum(path.stat().st_size for path in paths), source)
    tables_by_path = {}
    row_count = cell_count = 0
    for path in paths:
        tables = tables_by_path[str(path)] = _read_file(path, spec, sheet_name, encoding)
        row_count += sum(len(table.cells) for table in tables)
        cell_count += sum(table.cells.size for table in tables)
        limits.check_table_size(row_count, cell_count, source)
    return _concatenate_tables(tables_by_path)


def _read_file(path: Path, spec: HeaderSpec, sheet_name: str | None, encoding: str | None) -> list[RawTable]:
    try:
        with path.open("rb") as stream:
            signature = stream.read(4)
        if signature == ZIP_SIGNATURE:
            return read_workbook(path, spec, sheet_name)
        if signature == PARQUET_SIGNATURE:
            return [_read_parquet(path, spec)]
        if signature == XLS_SIGNATURE:
            raise InputError(f"{path}: an xls or password-protected workbook. Save it as plain xlsx or CSV.")
        return _read_text(path, spec, encoding)
    except (OSError, csv.Error, RecursionError) as error:
        raise InputError(f"{path}: cannot be read: {error}") from error


def _read_text(path: Path, spec: HeaderSpec, encoding: str | None) -> list[RawTable]:
    matches = charset_normalizer.from_path(path, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=2)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)  # Valid UTF-8 is UTF-8.
    if match is None or "\0" in str(match):
        raise InputError(f"{path}: not text, xlsx or Parquet. Save it as one of them, or give its `encoding`.")
    # Files that were joined end to end have a byte-order mark at each start.
    text = unicodedata.normalize("NFC", str(match)).replace("\ufeff", "")
    if path.suffix.casefold() in (".json", ".jsonl") or JSON_START_PATTERN.match(text):
        tables = read_records(text, str(path))
    elif PCIBEX_PATTERN.search(text):
        tables = read_pcibex(text, str(path))
    else:
        tables = read_delimited(text, spec, str(path))
    encoding_name = match.encoding.replace("_", "-")
    return [RawTable(table.cells, f"{table.format}, {encoding_name}") for table in tables]


def _read_parquet(path: Path, spec: HeaderSpec) -> RawTable:
    from pyarrow import ArrowException, parquet

    try:
        metadata = parquet.read_metadata(path)
        limits.check_table_size(metadata.num_rows, metadata.num_rows * metadata.num_columns, str(path))
        frame = pd.read_parquet(path, dtype_backend="numpy_nullable")
    except ArrowException as error:
        raise InputError(f"{path}: the Parquet file is damaged ({error}). Export it again.") from error
    return _convert_frame(frame, spec, str(path), "Parquet")


def _convert_frame(frame: pd.DataFrame, spec: HeaderSpec, source: str, file_format: str) -> RawTable:
    limits.check_table_size(len(frame), frame.size, source)
    frame = frame.reset_index([name for name in frame.index.names if name is not None and name not in frame])
    rows = frame.astype(object).to_numpy()
    body = {number: [format_cell(value) for value in row] for number, row in enumerate(rows, 1)}
    return RawTable(build_frame([str(name) for name in frame.columns], body, spec, source), file_format)


def _concatenate_tables(tables_by_path: dict[str, list[RawTable]]) -> RawData:
    shared_directory = os.path.commonpath([Path(path).parent for path in tables_by_path])
    spellings: dict[str, str] = {}
    sources: list[Source] = []
    frames, locations, empty_files = [], [], []
    for path, tables in tables_by_path.items():
        name = Path(path).relative_to(shared_directory).as_posix()
        filled_tables = [table for table in tables if not table.cells.empty]
        if not filled_tables:
            empty_files.append(name)
        for table in filled_tables:
            frames.append(_apply_first_spellings(table.cells, spellings))
            locations.append(pd.DataFrame({"source": len(sources), "file": name, "row": table.cells.index}))
            sources.append(Source(path, name, table.format, tuple(frames[-1].columns), len(table.cells)))
    if not sources:
        raise InputError(f"{next(iter(tables_by_path))}: no rows of data under a header.")
    row_count = sum(source.row_count for source in sources)
    limits.check_table_size(row_count, row_count * len(spellings), sources[0].path)
    cells = pd.concat(frames, ignore_index=True).fillna("")
    return RawData(cells, pd.concat(locations, ignore_index=True), tuple(sources), tuple(empty_files))


def _apply_first_spellings(cells: pd.DataFrame, spellings: dict[str, str]) -> pd.DataFrame:
    """Rename each column to its spelling in the first table that has it, and record new names in `spellings`."""
    renames: dict[str, str] = {}
    for column in cells.columns:
        spelling = spellings.setdefault(normalize_column_name(column), column)
        if spelling not in cells.columns and spelling not in renames.values():
            renames[column] = spelling
    return cells.rename(columns=renames)
