"""Trials that take several rows."""

import pandas as pd
import pytest
from input_samples import BETS, SAMPLE, assert_sample_trials

from rsa_models import InputError, clean


def test_long_bets():
    long = SAMPLE.melt(["participant", "word", "access", "knowledge"], var_name="state", value_name="bet")
    cleaned = clean(long.assign(state=long["state"].str[-1]), "implicature")
    assert_sample_trials(cleaned)
    assert cleaned.data.trials["further_rows"][0] == "6 11 16"


def test_screens_that_reuse_a_column_are_told_apart():
    rows = [
        {
            "participant": row["participant"],
            "word": row["word"],
            "access": row["access"],
            "task": task,
            "response": response,
        }
        for row in SAMPLE.to_dict("records")
        for task, response in [
            ("prior", [10, 20, 30, 40]),
            ("bet", [row[name] for name in BETS]),
            ("knows", row["knowledge"]),
        ]
    ]
    mapping = {
        "prior_*": "response.* where task = prior",
        "bet_*": "response.* where task=bet",
        "knowledge": "response where task = knows",
    }
    cleaned = clean(pd.DataFrame(rows), "implicature", columns=mapping)
    assert_sample_trials(cleaned)
    assert set(cleaned.data.trials["prior_3"]) == {40}
    with pytest.raises(InputError, match="Say which rows"):
        clean(pd.DataFrame(rows), "implicature", columns={"prior_*": "response.*", "bet_*": "response.*"})
    with pytest.raises(InputError, match="maps knowledge, but no trial"):
        clean(
            pd.DataFrame(rows),
            "implicature",
            columns={"bet_*": "response.*", "knowledge": mapping["knowledge"]},
            select={"task": "bet"},
        )


CONDITIONAL_COLUMNS = {"choice": "response where task = count", "knowledge": "response where task = knows"}


def build_screens(first_count):
    screens = [("count", 1), ("knows", 20), ("count", 2), ("knows", 60)]
    rows = [{"participant": name, "task": task, "response": value} for name in "abcd" for task, value in screens]
    rows[0]["response"] = first_count
    return pd.DataFrame(rows).assign(word="some", access=2)


def get_answers(table):
    cleaned = clean(table, "implicature", n_objects=3, columns=CONDITIONAL_COLUMNS)
    trials = cleaned.data.trials.query("participant == 'a'")
    return trials[["choice", "knowledge"]].to_numpy().tolist(), list(cleaned.exclusions["code"])


def test_an_unanswered_screen_does_not_shift_the_later_answers():
    assert get_answers(build_screens("null")) == ([[2, 60]], ["missing_response"] * 2)


def test_screens_that_cannot_be_paired_are_excluded():
    assert get_answers(build_screens(1)[1:]) == ([], ["unpaired"] * 3)


def test_a_trial_column_that_counts_screens_does_not_split_trials():
    assert get_answers(build_screens(1).assign(trial=range(16))) == ([[1, 20], [2, 60]], [])


def test_a_lookup_can_supply_the_state():
    table = pd.DataFrame([{"participant": "a", "Qx": 30, "Qy": 70}])
    lookup = {"question": {name: {"word": "some", "access": 1, "state": state} for name, state in [("x", 1), ("y", 0)]}}
    trials = clean(table, "implicature", columns={"bet": "Q{question}"}, lookup=lookup).data.trials
    assert trials[["bet_0", "bet_1"]].to_numpy().tolist() == [[70, 30]]
