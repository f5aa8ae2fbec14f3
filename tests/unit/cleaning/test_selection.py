"""Previews, `select` and `exclude`."""

import pytest
from input_samples import SAMPLE, build_trials

from rsa_models import clean


@pytest.mark.parametrize(("preview", "regular"), [("Survey Preview", "IP Address"), (1, 0)])
def test_qualtrics_previews_are_excluded(preview, regular):
    table = SAMPLE.rename(columns={"participant": "ResponseId"}).assign(Status=[preview, *[regular] * 4])
    cleaned = clean(table, "implicature", columns={"participant": "ResponseId"})
    assert cleaned.exclusions[["row", "code"]].to_numpy().tolist() == [[1, "preview"]]
    assert clean(SAMPLE.assign(Status=preview), "implicature").exclusions.empty


def test_select_matches_a_whole_number_with_decimals():
    cleaned = clean(SAMPLE.assign(block=["1", "1.0", "1.5", "10", "1"]), "implicature", select={"block": 1})
    assert list(cleaned.data.trials["row"]) == [1, 2, 5]


def test_a_missing_value_is_not_a_wrong_answer_to_a_check():
    table = build_trials().assign(check=["blue", "NA", "NA"] * 3 + ["NA"] * 3)
    cleaned = clean(table, "implicature", exclude={"unless": {"check": "blue"}})
    assert set(cleaned.exclusions["participant"]) == {"p4"}
