"""Workbooks and other archives."""

import zipfile

import pandas as pd
import pytest
from input_samples import SAMPLE, assert_sample_trials

from rsa_models import InputError, clean


def test_a_workbook_with_notes_on_its_first_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"notes": ["see the next sheet"]}).to_excel(book, sheet_name="notes")
        SAMPLE.to_excel(book, sheet_name="data", startrow=2, startcol=1, index=False)
    assert_sample_trials(clean(tmp_path / "a.xlsx", "implicature"))


def test_two_sheets_with_the_required_columns_need_the_sheet_key(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as workbook:
        SAMPLE.to_excel(workbook, sheet_name="main", index=False)
        SAMPLE[:1].assign(scenario="x").to_excel(workbook, sheet_name="pilot", index=False)
    with pytest.raises(InputError, match=r"'main', 'pilot'.*`sheet`"):
        clean(tmp_path / "a.xlsx", "implicature")
    assert_sample_trials(clean(tmp_path / "a.xlsx", "implicature", sheet="main"))


@pytest.mark.parametrize("damage", [lambda data: data[:-200], lambda data: data[:900] + bytes(1500) + data[2400:]])
def test_a_damaged_workbook_is_refused(tmp_path, damage):
    path = tmp_path / "a.xlsx"
    SAMPLE.to_excel(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"a\.xlsx: the workbook is damaged"):
        clean(path, "implicature")


def test_a_zip_archive_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.jrzip", "w") as archive:
        archive.writestr("1/data.txt", "[]")
    with pytest.raises(InputError, match="unzip"):
        clean(tmp_path / "a.jrzip", "implicature")
