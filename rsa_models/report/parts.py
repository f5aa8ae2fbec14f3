"""Writing a `ReportPart` as a directory: its blocks as JSON, its tables and its figures."""

import json
import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from rsa_models.content import Block, FigureBlock, HeadingBlock, ListBlock, ReportPart, TableBlock, TextBlock
from rsa_models.io.writing import format_column, format_header, is_numeric, write_csv, write_latex
from rsa_models.parallel import map_in_processes
from rsa_models.report.pages import BLOCKS_FILE, PageBlock, StoredPart
from rsa_models.report.pseudonyms import assign_pseudonyms, build_key_table, pseudonymize_table, pseudonymize_text

MAX_PAGE_ROWS = 300
MAX_LATEX_ROWS = 3000
FIGURE_DPI = 200
PAGE_PIXELS_PER_INCH = 120


def write_part(part: ReportPart, directory: Path, pseudonyms: Mapping[str, str] | None, cores: int = 1) -> None:
    """Write `part` into `directory`. Only its CSV files keep participant ids.

    Parameters
    ----------
    part : ReportPart
        The content to write.
    directory : Path
        A directory for this part alone.
    pseudonyms : mapping or None
        The pseudonym of each id. Other ids, such as a norming study's, get their own key, in the table
        `NAME_pseudonyms`, after the directory's name. None leaves the `participant` columns as they are.
    cores : int
        The number of figures that are drawn at once.
    """
    directory.mkdir(parents=True, exist_ok=True)
    all_blocks = [block for blocks in part.blocks.values() for block in blocks]
    table_blocks = [block for block in all_blocks if isinstance(block, TableBlock)]
    tables = dict(part.tables)
    if pseudonyms is not None:
        shown_tables = [block.table for block in table_blocks]
        part_pseudonyms = assign_pseudonyms([*tables.values(), *shown_tables], prefix="N")
        if extra := {value: name for value, name in part_pseudonyms.items() if value not in pseudonyms}:
            tables[f"{directory.name}_pseudonyms"] = build_key_table(extra)
        pseudonyms = {**extra, **pseudonyms}

    for name, table in tables.items():
        # The caption of a block that shows only some rows does not describe the whole table.
        captions = [block.caption for block in table_blocks if block.name == name and len(block.table) == len(table)]
        caption = captions[-1] if captions else f"{format_header(name)}."
        _write_table(table, directory / "tables", _format_file_stem(name), caption, part.simulated, pseudonyms)

    def store_block(block: Block) -> PageBlock:
        return _store_block(_pseudonymize_block(block, pseudonyms), directory, part.simulated)

    stored_blocks = iter(map_in_processes(store_block, all_blocks, cores))
    sections = {section: [next(stored_blocks) for _ in blocks] for section, blocks in part.blocks.items()}
    stored_part = StoredPart(simulated=part.simulated, sections=sections)
    (directory / BLOCKS_FILE).write_text(json.dumps(stored_part), encoding="utf-8")


def _format_file_stem(name: str) -> str:
    """A name can come from a user's column or label, so it is reduced to characters that are safe in a file name."""
    return re.sub(r"[^\w-]", "_", name)


def _write_table(
    table: pd.DataFrame,
    directory: Path,
    stem: str,
    caption: str,
    is_simulated: bool,
    pseudonyms: Mapping[str, str] | None,
) -> None:
    write_csv(table.assign(simulated="yes") if is_simulated else table, directory / f"{stem}.csv")
    if len(table) > MAX_LATEX_ROWS or stem.endswith("pseudonyms"):
        return
    if pseudonyms is not None:
        table = pseudonymize_table(table, pseudonyms)
        caption = pseudonymize_text(caption, pseudonyms)
    if is_simulated:
        table = table.drop(columns="simulated", errors="ignore")
        caption = f"Simulated data. {caption}"
    write_latex(table, directory / f"{stem}.tex", caption)


def _pseudonymize_block(block: Block, pseudonyms: Mapping[str, str] | None) -> Block:
    if pseudonyms is None:
        return block
    match block:
        case TextBlock() | HeadingBlock():
            return replace(block, text=pseudonymize_text(block.text, pseudonyms))
        case ListBlock():
            return ListBlock([pseudonymize_text(line, pseudonyms) for line in block.lines])
        case TableBlock():
            table = pseudonymize_table(block.table, pseudonyms)
            return replace(block, table=table, caption=pseudonymize_text(block.caption, pseudonyms))
        case FigureBlock():
            return replace(block, caption=pseudonymize_text(block.caption, pseudonyms))


def _store_block(block: Block, directory: Path, is_simulated: bool) -> PageBlock:
    match block:
        case TextBlock():
            return {"kind": "warning" if block.is_warning else "text", "text": block.text}
        case HeadingBlock():
            return {"kind": "heading", "text": block.text}
        case ListBlock():
            return {"kind": "list", "lines": block.lines}
        case TableBlock():
            return _format_table(block)
        case FigureBlock():
            return _save_figure(block, directory / "figures", is_simulated)


def _format_table(block: TableBlock) -> PageBlock:
    shown_rows = block.table.head(MAX_PAGE_ROWS)
    formatted_columns = [format_column(column) for _, column in shown_rows.items()]
    return {
        "kind": "table",
        "name": _format_file_stem(block.name),
        "caption": block.caption,
        "headers": [format_header(str(name)) for name in shown_rows.columns],
        "is_numeric": [is_numeric(column) for _, column in shown_rows.items()],
        "rows": [list(row) for row in zip(*formatted_columns, strict=True)],
        "row_count": len(block.table),
        "collapsed": block.collapsed,
    }


def _save_figure(block: FigureBlock, directory: Path, is_simulated: bool) -> PageBlock:
    figure, stem = block.figure, _format_file_stem(block.name)
    notices = ["Simulated data" if is_simulated else "", block.label]
    if notice := ". ".join(filter(None, notices)):
        figure.suptitle(notice, x=0.005, ha="left", fontsize=8, color="0.35", style="italic")
    directory.mkdir(exist_ok=True)
    with warnings.catch_warnings(action="ignore"):  # Matplotlib warns about each glyph that its font lacks.
        figure.savefig(directory / f"{stem}.png", dpi=FIGURE_DPI, pil_kwargs={"compress_level": 3})
        figure.set_layout_engine("none")  # Reuse the layout for the second file.
        figure.savefig(directory / f"{stem}.pdf", metadata={"CreationDate": None})
    width = round(PAGE_PIXELS_PER_INCH * figure.get_figwidth())
    return {"kind": "figure", "name": stem, "caption": block.caption, "width": width}
