"""Self-contained HTML pages, from stored parts. The Snakefile imports this module, so it imports no heavy library."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Required, TypedDict

import jinja2

BLOCKS_FILE = "blocks.json"
SECTION_TITLES = {
    "answer": "The answer",
    "exclusions": "Trials kept and excluded",
    "estimates": "Estimates",
    "checks": "Data against prediction",
    "comparison": "Which variant predicts best",
    "diagnostics": "Diagnostics",
    "norming": "The norming study",
    "paper": "The paper's analyses",
    "results": "Results",
    "methods": "Methods",
}
STALE_NOTICE = (
    b'<p class="warning"><strong>Out of date.</strong> This page is stale: the data, the config or the software have'
    b" changed since it was written. Run the study again.</p>"
)


class PageBlock(TypedDict, total=False):
    """A block as the template reads it. Its `kind` determines the other keys."""

    kind: Required[str]
    text: str
    href: str
    lines: list[str]
    name: str
    caption: str
    headers: list[str]
    is_numeric: list[bool]
    rows: list[list[str]]
    row_count: int
    collapsed: bool
    width: int
    png: str  # In base 64.


class StoredPart(TypedDict):
    simulated: bool
    sections: dict[str, list[PageBlock]]


class Section(NamedTuple):
    anchor: str
    title: str
    blocks: list[PageBlock]


def read_part(directory: Path) -> StoredPart:
    """Return the blocks that `report.parts.write_part` stored in `directory`."""
    return json.loads((directory / BLOCKS_FILE).read_text(encoding="utf-8"))


def list_part_files(directory: Path) -> list[str]:
    """Return the tables and figures of a stored part, relative to its directory."""
    return sorted(path.relative_to(directory).as_posix() for path in directory.glob("*/[!.]*"))


def write_page(path: Path, title: str, part_directories: Sequence[Path]) -> None:
    """Write a page that joins the sections of stored parts. The first part says whether the data are simulated."""
    parts = [read_part(directory) for directory in part_directories]
    blocks_by_section: dict[str, list[PageBlock]] = {anchor: [] for anchor in SECTION_TITLES}
    for directory, part in zip(part_directories, parts, strict=True):
        for anchor, blocks in part["sections"].items():
            blocks_by_section.setdefault(anchor, []).extend(_embed_figure(block, directory) for block in blocks)
    sections = [
        Section(anchor, SECTION_TITLES.get(anchor, anchor.capitalize()), blocks)
        for anchor, blocks in blocks_by_section.items()
        if blocks
    ]
    write_sections(path, title, sections, parts[0]["simulated"])


def _embed_figure(block: PageBlock, part_directory: Path) -> PageBlock:
    if block["kind"] != "figure":
        return block
    image = (part_directory / f"figures/{block['name']}.png").read_bytes()
    return {**block, "png": base64.b64encode(image).decode()}


def write_sections(path: Path, title: str, sections: Sequence[Section], is_simulated: bool) -> None:
    """Render a page, and write it unless the file already has that content."""
    loader = jinja2.PackageLoader("rsa_models.report")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    html = environment.get_template("page.html").render(title=title, sections=sections, simulated=is_simulated)
    content = html.encode()
    if path.exists() and path.read_bytes() == content:
        return
    partial_path = path.with_suffix(".partial")
    partial_path.write_bytes(content)
    partial_path.replace(path)


def set_stale_notice(path: Path, is_stale: bool) -> None:
    """Add the notice that a page is out of date, or remove it."""
    content = path.read_bytes().replace(STALE_NOTICE, b"")
    if is_stale:
        content = content.replace(b"<body>", b"<body>" + STALE_NOTICE, 1)
    path.write_bytes(content)
