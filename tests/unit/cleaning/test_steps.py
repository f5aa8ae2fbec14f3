"""Every row is kept or excluded."""

import pandas as pd
import pytest
from support import simulate_dataset

from rsa_models import InputError, clean


@pytest.fixture
def trials():
    return simulate_dataset("implicature", 6).trials.drop(columns="n_objects").astype(object)


def test_rows_in_equal_rows_kept_and_rows_excluded(trials):
    trials.loc[0, "bet_1"] = None
    trials.loc[1, ["bet_0", "bet_1", "bet_2", "bet_3"]] = [0, 33, 33, 33]
    trials.loc[9, ["word", "access"]] = ["three", 1]
    table = pd.concat([trials, trials.iloc[[4]]])
    cleaned = clean(table, "implicature", exclude={"participants": ["sim006"]})
    reasons = dict(cleaned.exclusions[["row", "reason"]].to_numpy())
    assert reasons[1] == "no answer in bet_1"
    assert reasons[2] == "bet_0 to bet_3 add up to 99, not 100"
    assert reasons[28] == "repeats the trial in row 5"
    assert 10 not in reasons
    assert sorted([*reasons, *cleaned.data.trials["row"]]) == list(range(1, 29))


def test_losing_most_of_a_file_stops_with_the_cause(trials):
    with pytest.raises(InputError, match=r"main cause.*add up to"):
        clean(trials.assign(bet_0=trials["bet_0"] + 7), "implicature")
