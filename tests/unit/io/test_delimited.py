"""Delimited text as people save it."""

import pytest
from input_samples import SAMPLE, assert_sample_trials, clean_files

from rsa_models import InputError, clean


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (",", ","), (";", ","), ("\t", "."), ("|", ".")])
def test_separators_decimal_marks_and_encodings(tmp_path, encoding, sep, decimal):
    text = "Pilot, wave 2\r\n\r\n" + SAMPLE.rename(columns=lambda c: c.upper().replace("_", " ")).to_csv(
        index=False, sep=sep, decimal=decimal, lineterminator="\r\n"
    )
    (tmp_path / "a.csv").write_bytes((text + sep * 7 + "\r\n").encode(encoding))
    cleaned = clean(tmp_path / "a.csv", "implicature")
    assert_sample_trials(cleaned)
    assert list(cleaned.data.trials["row"]) == [4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace("José", '"José'), "row 2: a quotation mark"),
        (lambda text: text.replace("33.5", "33,5"), "row 2: 9 cells under 8"),
        (lambda text: text.replace("knowledge", "bet_3"), "two columns are named 'bet_3'"),
        (lambda text: text.replace("bet_2", "stake"), "no column for 'bet_2'"),
        (lambda text: "", "no rows"),
    ],
)
def test_an_ambiguous_file_is_refused_with_its_cause(tmp_path, damage, message):
    (tmp_path / "a.csv").write_text(damage(SAMPLE.to_csv(index=False)), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        clean(tmp_path / "a.csv", "implicature")


@pytest.mark.parametrize("delimiter", [",", "\t"])
@pytest.mark.parametrize("comments", [['"vague', '"vague'], ['"vague', 'not 5"']])
def test_two_stray_quotes_do_not_merge_rows(tmp_path, delimiter, comments):
    rows = SAMPLE.assign(comment=["", *comments, "", ""]).astype(str)
    text = "\n".join(delimiter.join(row) for row in [rows.columns, *rows.to_numpy()])
    with pytest.raises(InputError, match="row 3: a quotation mark"):
        clean_files(tmp_path, {"a.csv": text})


def test_a_quoted_cell_may_span_lines(tmp_path):
    assert_sample_trials(clean_files(tmp_path, {"a.csv": SAMPLE.assign(comment='one, "two",\nthree')}))


def test_json_among_csv_rows_is_refused(tmp_path):
    with pytest.raises(InputError, match="row 7: JSON inside a CSV"):
        clean_files(tmp_path, {"a.csv": SAMPLE.to_csv(index=False) + '[{"word": "some"}]\n'})
