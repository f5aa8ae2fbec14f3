"""Cleaning common-ground trials."""

import pytest
from support import simulate_dataset

from rsa_models import InputError, clean
from rsa_models.common_ground import trials as common_ground_trials


def test_an_unknown_item_is_refused():
    data = simulate_dataset("common_ground", 2)
    with pytest.raises(InputError, match="row 1, column item: '99' is not in the items file"):
        clean(data.trials.replace({"item": {"0": "99"}}), "common_ground", items=data.items)


def test_too_many_trials_for_the_cells_are_refused(monkeypatch):
    monkeypatch.setattr(common_ground_trials, "MAX_TRIAL_CELLS", 300)
    data = simulate_dataset("common_ground", 2)
    with pytest.raises(InputError, match="28 trials × 3 questions × 4 cells is past the limit"):
        clean(data.trials, "common_ground", items=data.items)
