"""Participants neither merge nor double."""

import pandas as pd
import pytest
from input_samples import SAMPLE, assert_sample_trials, build_trials, clean_files

from rsa_models import InputError, clean


def test_equal_file_names_need_a_participant_scope(tmp_path):
    trials = build_trials(2).drop(columns="participant")
    files = {"north/01.csv": trials[:2], "south/01.csv": trials[5:]}
    columns = {"participant": "(file name)"}
    with pytest.raises(InputError, match=r"file name '01'.*participant_scope: file"):
        clean_files(tmp_path, files, columns=columns)
    for scope, expected in [("file", {"north/01", "south/01"}), ("study", {"01"})]:
        cleaned = clean_files(tmp_path, files, columns=columns, participant_scope=scope)
        assert set(cleaned.data.trials["participant"]) == expected


def test_ids_that_restart_in_each_experiment_need_a_participant_scope():
    table = pd.concat([build_trials().assign(experiment=1), build_trials().assign(experiment=2, word="one")])
    with pytest.raises(InputError, match="participant_scope: experiment"):
        clean(table, "implicature")
    for scope, expected in [("experiment", 8), ("study", 4)]:
        assert clean(table, "implicature", participant_scope=scope).data.trials["participant"].nunique() == expected


def test_ids_that_restart_in_each_file_need_a_participant_scope(tmp_path):
    files = {"a.csv": build_trials(), "b.csv": build_trials().assign(word="one")}
    with pytest.raises(InputError, match="participant_scope: file"):
        clean_files(tmp_path, files)
    assert clean_files(tmp_path, files, participant_scope="file").data.trials["participant"].nunique() == 8


def test_a_copied_file_counts_once(tmp_path):
    cleaned = clean_files(tmp_path, {"a.csv": SAMPLE, "b.csv": SAMPLE})
    assert_sample_trials(cleaned)
    assert list(cleaned.exclusions["code"]) == ["duplicate"] * 5


def test_a_copied_file_is_not_another_participant(tmp_path):
    trials = build_trials(1).drop(columns="participant")
    with pytest.raises(InputError, match=r"same content as a\.csv"):
        clean_files(tmp_path, {"a.csv": trials, "b.csv": trials}, columns={"participant": "(file name)"})


def test_an_id_given_once_holds_for_its_file(tmp_path):
    cleaned = clean_files(tmp_path, {"a.csv": build_trials(1).assign(participant=["p1", "", ""])})
    assert list(cleaned.data.trials["participant"]) == ["p1"] * 3
