"""Decoding, and globs of several files."""

import pytest
from input_samples import SAMPLE, assert_sample_trials, clean_files

from rsa_models import InputError, clean
from rsa_models.io import limits


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    SAMPLE.to_csv(tmp_path / "a.csv")
    with pytest.raises(InputError, match="limit"):
        clean(tmp_path / "a.csv", "implicature")


@pytest.mark.parametrize("name", ["Даша", "Юля", "Ζωή", "李", "Zoë"])
def test_valid_utf8_is_read_as_utf8(tmp_path, name):
    cleaned = clean_files(tmp_path, {"a.csv": SAMPLE[:1].assign(participant=name)})
    assert list(cleaned.data.trials["participant"]) == [name]


def test_a_glob_ignores_letter_case_and_reports_empty_files(tmp_path):
    files = {"a.csv": SAMPLE[:2], "b.CSV": SAMPLE[2:], "c.csv": "", "d.csv": SAMPLE[:0]}
    cleaned = clean_files(tmp_path, files)
    assert_sample_trials(cleaned)
    assert "Files with no rows: c.csv, d.csv." in cleaned.private_notes


def test_a_damaged_parquet_file_is_refused(tmp_path):
    (tmp_path / "a.parquet").write_bytes(SAMPLE.to_parquet()[:-20])
    with pytest.raises(InputError, match="Parquet file is damaged"):
        clean(tmp_path / "a.parquet", "implicature")
