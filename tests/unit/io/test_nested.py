"""Cells that hold several values."""

import pandas as pd
import pytest

from rsa_models import clean


@pytest.mark.parametrize(
    "responses",
    [
        ["0|50|50|0", "|50|50|", "0|50|50"],
        ["[0, 50, 50, 0]", '["", 50, 50, null]', "[0, 50, 50]"],
        ["['0', '50', '50', 0]", "['', '50', '50', None]", "['0', '50', '50']"],
    ],
)
def test_a_blank_entry_is_a_zero_bet_but_a_short_list_is_excluded(responses):
    table = pd.DataFrame({"participant": ["a", "b", "c"], "word": "some", "access": 1, "response": responses})
    cleaned = clean(table, "implicature", columns={"bet_*": "response.*"})
    assert cleaned.data.trials.filter(like="bet_").to_numpy().tolist() == [[0, 50, 50, 0]] * 2
    assert cleaned.exclusions[["participant", "code"]].to_numpy().tolist() == [["c", "missing_response"]]
