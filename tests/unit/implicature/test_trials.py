"""Checks on whole implicature studies."""

import pytest
from input_samples import BETS, SAMPLE
from support import simulate_dataset

from rsa_models import InputError, clean
from rsa_models.implicature import conditions


def test_answers_coded_backwards_are_refused():
    trials = simulate_dataset("implicature", 20).trials
    backwards = trials.assign(knowledge=100 - trials["knowledge"])
    with pytest.raises(InputError, match="knows less at full access"):
        clean(backwards, "implicature")
    assert list(clean(backwards, "implicature", knowledge_range=[100, 0]).data.trials["knowledge"]) == list(
        trials["knowledge"]
    )
    with pytest.raises(InputError, match="order of the states"):
        clean(trials, "implicature", columns=dict(zip(BETS, BETS[::-1], strict=True)))
    data = simulate_dataset("common_ground", 20)
    with pytest.raises(InputError, match="mixed up"):
        clean(
            data.trials,
            "common_ground",
            items=data.items,
            columns={"left_x": "right_x", "right_x": "left_x", "left_y": "left_x", "right_y": "right_x"},
        )


def test_too_many_trials_for_the_states_are_refused(monkeypatch):
    monkeypatch.setattr(conditions, "MAX_TRIAL_STATES", 19)
    with pytest.raises(InputError, match="5 trials × 4 states is past the limit"):
        clean(SAMPLE, "implicature")
