import pandas as pd

from rsa_models.content import ReportPart
from rsa_models.report.pages import list_part_files, write_page
from rsa_models.report.parts import write_part

WORKER_ID = "A2XK9Q7ZL3"


def render_part(part, tmp_path, pseudonyms):
    write_part(part, tmp_path / "norming", pseudonyms)
    write_page(tmp_path / "page.html", "title", [tmp_path / "norming"])
    return (tmp_path / "page.html").read_text(encoding="utf-8")


def build_part(**columns):
    part = ReportPart(simulated=False)
    part.add_table("rows", pd.DataFrame(columns), "Rows.")
    return part


def test_only_the_csv_keeps_ids_and_file_names(tmp_path):
    part = build_part(participant=[WORKER_ID], file=["alice.csv"], reason=[f"repeats row 2 of {WORKER_ID}.csv"])
    html = render_part(part, tmp_path, {WORKER_ID: "P1"})
    for text in (html, (tmp_path / "norming/tables/rows.tex").read_text()):
        assert "repeats row 2 of P1.csv" in text
        assert WORKER_ID not in text and "alice" not in text
    assert f"{WORKER_ID},alice.csv" in (tmp_path / "norming/tables/rows.csv").read_text()


def test_an_id_outside_the_key_gets_a_key_of_its_own(tmp_path):
    html = render_part(build_part(participant=["bob"]), tmp_path, {})
    assert "<td>N1</td>" in html and "bob" not in html
    assert (tmp_path / "norming/tables/norming_pseudonyms.csv").read_text() == "pseudonym,participant\nN1,bob\n"


def test_conditions_in_the_participant_column_stay(tmp_path):
    assert "<td>some, access 2</td>" in render_part(build_part(participant=["some, access 2"]), tmp_path, None)


def test_users_text_stays_text_in_pages_and_file_names(tmp_path):
    part = ReportPart(simulated=False, section="a family's own section")
    part.add_table("../{item}", pd.DataFrame({"<b>": ["<script>alert(1)</script>"]}), "<i>")
    html = render_part(part, tmp_path, {})
    assert "&lt;script&gt;alert(1)" in html
    assert not [tag for tag in ("<script", "<b>", "<i>") if tag in html]
    assert list_part_files(tmp_path / "norming") == ["tables/____item_.csv", "tables/____item_.tex"]
