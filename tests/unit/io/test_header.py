"""Finding the header, and headers that repeat."""

import pandas as pd
import pytest
from input_samples import SAMPLE, assert_sample_trials, clean_files

from rsa_models import clean


@pytest.mark.parametrize("headers", [2, 3])
def test_qualtrics(tmp_path, headers):
    names = ["ResponseId", "check", *(f"Q{q}_{i}" for q in (4, 9) for i in range(1, 5))]
    rows = [names, ["Response ID", *["How many, of 3?"] * 9], [f'{{"ImportId":"{name}"}}' for name in names]][:headers]
    rows += [
        ["R_1", "blue", 0, 0, 50, 50, 0, 10, 90, 0],
        ["R_2", "Blue", "", "", "", "", 0, 0, 100, 0],
        ["R_3", "red", *[25] * 8],
    ]
    pd.DataFrame(rows).to_csv(tmp_path / "q.csv", index=False, header=False)
    cleaned = clean(
        tmp_path / "q.csv",
        "implicature",
        columns={"participant": "ResponseId", "bet_*": "Q{question}_*"},
        lookup={"question": {"4": {"word": "some", "access": 2}, "9": {"word": "some", "access": 3}}},
        exclude={"unless": {"check": "blue"}},
    )
    assert cleaned.data.trials[["participant", "access", "bet_2"]].to_numpy().tolist() == [
        ["R_1", 2, 50],
        ["R_1", 3, 90],
        ["R_2", 3, 100],
    ]
    assert list(cleaned.exclusions["reason"]) == [
        "no answers in Q4_1 and the rest",
        *["participant failed the check on check"] * 2,
    ]


def test_joined_files_are_each_read_under_their_own_header(tmp_path):
    reordered = SAMPLE[2:][SAMPLE.columns[::-1]].rename(columns=str.upper)
    text = SAMPLE[:2].to_csv(index=False) + "\ufeff" + reordered.to_csv(index=False)
    cleaned = clean_files(tmp_path, {"a.csv": text})
    assert_sample_trials(cleaned)
    assert list(cleaned.data.trials["row"]) == [2, 3, 5, 6, 7]


def test_a_title_with_some_column_names_is_not_the_header(tmp_path):
    assert_sample_trials(clean_files(tmp_path, {"a.csv": "word,access\n\n" + SAMPLE.to_csv(index=False)}))
