"""Repeated trials."""

import pandas as pd
import pytest
from input_samples import build_trials
from support import simulate_dataset

from rsa_models import InputError, clean


@pytest.fixture
def trials():
    return simulate_dataset("implicature", 6).trials.drop(columns="n_objects").astype(object)


def test_repeats_by_design_are_kept_and_a_file_pasted_twice_is_not(trials):
    again = simulate_dataset("implicature", 6, seed=1).trials
    assert len(clean(pd.concat([trials, again]).drop(columns="scenario"), "implicature").data.trials) == 54
    assert len(clean(pd.concat([trials, trials]), "implicature").exclusions) == 27


def test_consistent_repeats_are_kept():
    rows = [
        [name, "some", 2, choice] for name, choices in {"a": "22", "b": "11", "c": "12"}.items() for choice in choices
    ]
    table = pd.DataFrame(rows, columns=["participant", "word", "access", "choice"])
    assert len(clean(table, "implicature", n_objects=3).data.trials) == 6
    with pytest.raises(InputError, match="repeats: keep"):
        clean(table[:4], "implicature", n_objects=3)


@pytest.mark.parametrize("second_scenario", ["first", "second"])
def test_a_second_participation_needs_the_repeats_key(second_scenario):
    second_run = build_trials(1).assign(scenario=second_scenario, knowledge=50)
    table = pd.concat([build_trials().assign(scenario="first"), second_run])
    with pytest.raises(InputError, match=r"row 13: participant 'p1'.*`repeats: first`"):
        clean(table, "implicature")
    assert list(clean(table, "implicature", repeats="first").exclusions["row"]) == [13, 14, 15]
    assert len(clean(table, "implicature", repeats="keep").data.trials) == 15
