import pandas as pd

from rsa_models.common_ground.items import classify_items
from rsa_models.common_ground.layout import Layout
from rsa_models.common_ground.published import OVERLAPS_BY_CONDITIONS


def test_real_items_have_the_published_conditions(real_data_directory):
    items = classify_items(Layout.from_items(pd.read_csv(real_data_directory / "blind-spot/items.csv", dtype=str)))
    expected_counts = {conditions: len(overlaps) for conditions, overlaps in OVERLAPS_BY_CONDITIONS.items()}
    assert items["conditions"].value_counts().to_dict() == expected_counts
    assert set(items.loc[items["conditions"] == "CC", "overlap"]) == set(OVERLAPS_BY_CONDITIONS["CC"])
