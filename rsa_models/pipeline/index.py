"""The page that lists every study, from the pages that exist."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from rsa_models.pipeline.layout import INDEX_PAGE, PAGE_TITLES, PART_DIRECTORY, REPORT_PAGE, STALE_DIRECTORY
from rsa_models.report.pages import PageBlock, Section, read_part, write_sections

NO_STUDIES_MESSAGE = "No result is current, because the config has an error. The terminal names it."


def read_answer(results_directory: Path, page: str) -> tuple[list[PageBlock], bool]:
    """Return the opening blocks of one of a study's pages, and whether its data are simulated."""
    part_directory = results_directory / PART_DIRECTORY / ("assessment" if page == REPORT_PAGE else page)
    if not part_directory.is_dir():
        return [], False
    part = read_part(part_directory)
    return part["sections"].get("answer", []), part["simulated"]


def write_index(results_root: Path, study_names: Sequence[str]) -> None:
    """Write `index.html`. A study without a current report is shown as unfinished."""
    sections = [_build_section(results_root / name, f"study-{index}") for index, name in enumerate(study_names)]
    if not sections:
        sections = [Section("error", "Not finished", [{"kind": "warning", "text": NO_STUDIES_MESSAGE}])]
    write_sections(results_root / INDEX_PAGE, "Studies", sections, is_simulated=False)


def _build_section(results_directory: Path, anchor: str) -> Section:
    name = results_directory.name
    pages = [page for page in PAGE_TITLES if (results_directory / f"{page}.html").exists()]
    if REPORT_PAGE in pages:
        answer, is_simulated = read_answer(results_directory, REPORT_PAGE)
        blocks = [block for block in answer if block["kind"] not in ("table", "figure")]
    else:
        text = f"Not finished. Run the study; if that fails, the terminal and {name}/logs say why."
        if (results_directory / STALE_DIRECTORY).is_dir():
            text += f" Results that are out of date are in {name}/{STALE_DIRECTORY}."
        blocks, is_simulated = [{"kind": "warning", "text": text}], False
    for page in pages:
        label = "Open the report" if page == REPORT_PAGE else f"Open the page on {PAGE_TITLES[page]}"
        blocks.append({"kind": "link", "href": f"{quote(name)}/{page}.html", "text": label})
    return Section(anchor, f"{name} (simulated data)" if is_simulated else name, blocks)
