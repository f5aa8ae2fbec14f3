import numpy as np
import pytest

from rsa_models.common_ground import listener
from rsa_models.common_ground.correlations import compute_redundancy_posterior
from rsa_models.common_ground.layout import Layout
from rsa_models.common_ground.simulate import simulate_items


def test_redundancy_posterior_has_the_listeners_mean():
    items = simulate_items(np.random.default_rng(0))
    bin_count = 5000
    masses = compute_redundancy_posterior(Layout.from_items(items), bin_count)
    expected_means = [
        listener([(row[2], row[3:]) for row in rows.to_numpy()]).redundancy[0]
        for _, rows in items.groupby("item", sort=False)
    ]
    bin_centres = (np.arange(bin_count) + 0.5) / bin_count
    assert masses @ bin_centres == pytest.approx(expected_means, abs=1e-4)
