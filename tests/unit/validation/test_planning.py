"""Resizing a design."""

import numpy as np
import pandas as pd
import pytest
from support import simulate_dataset

from rsa_models.dataset import Dataset
from rsa_models.validation.planning import resize_dataset


@pytest.mark.parametrize("participant_count", [4, 10, 15, 70])
def test_planning_keeps_every_list(participant_count):
    trials = resize_dataset(simulate_dataset("common_ground", 60), participant_count, ["item"]).trials
    assert (trials["participant"].nunique(), trials["item"].nunique()) == (participant_count, 28)


@pytest.mark.parametrize("participant_count", [4, 20, 80])
def test_planning_keeps_the_groups_balanced_when_each_participant_has_their_own_items(participant_count):
    trials = pd.DataFrame({"participant": np.arange(120) // 2, "item": np.arange(120), "group": np.arange(120) // 60})
    resized = resize_dataset(Dataset(trials), participant_count, ["item", "group"]).trials
    assert resized["group"].mean() == 0.5
