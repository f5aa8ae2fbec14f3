import numpy as np
import pytest

from rsa_models.common_ground.items import classify_items
from rsa_models.common_ground.layout import Layout
from rsa_models.common_ground.published import OVERLAPS_BY_CONDITIONS
from rsa_models.common_ground.simulate import simulate_items, simulate_norming


def test_simulated_items_have_the_published_conditions_and_overlaps():
    items = classify_items(Layout.from_items(simulate_items(np.random.default_rng(0))))
    expected = {
        (conditions, overlap): 1 for conditions, overlaps in OVERLAPS_BY_CONDITIONS.items() for overlap in overlaps
    }
    assert items.value_counts(["conditions", "overlap"]).to_dict() == expected


def test_simulated_bare_share_on_pairs_follows_the_speaker_model():
    trials = simulate_norming(np.random.default_rng(0), uncooperativeness=0.4, respondent_count=5000)
    bare_share = (trials.loc[trials["condition"] == "pair", "response"] == "bare").mean()
    assert bare_share == pytest.approx(0.4 * 0.32 / (0.39 + 0.32), abs=0.01)
