"""Errors name their file, row and column."""

import pytest
from input_samples import SAMPLE, assert_sample_trials, clean_files
from support import simulate_dataset

from rsa_models import InputError, clean


@pytest.fixture
def trials():
    return simulate_dataset("implicature", 6).trials.drop(columns="n_objects").astype(object)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("access", 4, "'4' is outside 0 to 3"),
        ("access", 1.5, "'1.5' is not a whole number"),
        ("bet_1", "ten", "'ten' is not a number"),
        ("bet_1", -5, "'-5' is outside"),
        ("word", "smoe", ".*Did you mean 'some'"),
        ("participant", "", "the participant is blank"),
    ],
)
def test_a_bad_cell_is_refused_by_row_and_source_column(trials, column, value, message):
    trials.loc[2, column] = value
    with pytest.raises(InputError, match=f"row 3, column Source: {message}"):
        clean(trials.rename(columns={column: "Source"}), "implicature", columns={column: "Source"})


def test_a_file_with_other_column_names_is_refused(tmp_path):
    files = {"a.csv": SAMPLE[:3], "b.csv": SAMPLE[3:].rename(columns={"word": "quantifier", "access": "seen"})}
    with pytest.raises(InputError, match=r"b\.csv.*no column 'word'.*'quantifier'"):
        clean_files(tmp_path, files)


def test_a_file_that_ends_before_the_first_trial_is_reported(tmp_path):
    cleaned = clean_files(tmp_path, {"a.csv": SAMPLE.assign(rt=1), "b.csv": "participant,rt\nleft,900\n"})
    assert_sample_trials(cleaned)
    assert "No trial is kept from: b.csv." in cleaned.private_notes


def test_files_with_different_numbers_of_bets_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.csv: no column 'bet_4'"):
        clean_files(tmp_path, {"a.csv": SAMPLE[:3], "b.csv": SAMPLE[3:].assign(bet_4=0)})


def test_a_missing_value_code_needs_the_config_key():
    table = SAMPLE.assign(knowledge=[10, 95, -99, 0, 100])
    with pytest.raises(InputError, match=r"row 3.*`missing_values`"):
        clean(table, "implicature")
    assert list(clean(table, "implicature", missing_values=[-99]).exclusions["code"]) == ["missing_response"]
