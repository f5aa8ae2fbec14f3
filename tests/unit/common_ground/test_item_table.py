"""The limits on an items table."""

import pandas as pd
import pytest
from support import make_study

from rsa_models import InputError
from rsa_models.common_ground.item_table import read_items

STUDY = make_study("common_ground", features=["size", "age", "color"])


def build_items(item_count, display_count):
    cells = {"utterance": "the star", "r1c1": "big old red star", "r1c2": "big new red circle"}
    return pd.DataFrame(
        {"item": item, "display": f"d{display}"} | cells
        for item in range(item_count)
        for display in range(display_count)
    )


def test_a_table_at_the_limits_is_read():
    assert len(read_items(STUDY, build_items(40, 3))) == 120


@pytest.mark.parametrize(
    ("item_count", "display_count", "message"),
    [(1, 4, "3 displays with 3 adjectives, got 4"), (41, 3, "120 items × displays with 3 adjectives, got 123")],
)
def test_a_table_past_a_limit_is_refused(item_count, display_count, message):
    with pytest.raises(InputError, match=message):
        read_items(STUDY, build_items(item_count, display_count))
