"""The items of a simulated reference game."""

import pandas as pd

# Each item's objects, by their features. They need zero, one or two steps of reasoning.
EXAMPLE_ITEMS = {
    "simple": ["glasses", "glasses hat", "scarf"],
    "complex": ["scarf", "scarf glasses", "glasses hat"],
    "crossed": ["blue square", "blue circle", "green square"],
    "four": ["blue square", "blue circle", "green circle", "red circle"],
}
EXAMPLE_SALIENCE = (0.4, 0.25, 0.35, 0.3)


def build_example_items() -> pd.DataFrame:
    rows = [
        (item, features.replace(" ", "_"), features, salience)
        for item, objects in EXAMPLE_ITEMS.items()
        for features, salience in zip(objects, EXAMPLE_SALIENCE, strict=False)
    ]
    return pd.DataFrame(rows, columns=["item", "object", "features", "prior"])
