import numpy as np

from rsa_models.common_ground.layout import Layout
from rsa_models.common_ground.simulate import simulate_items
from rsa_models.common_ground.tables import build_tables


def build_simulated_tables(seed, readout_factor=1):
    layout = Layout.from_items(simulate_items(np.random.default_rng(seed)))
    return build_tables(list(layout.items.values()), readout_factor * layout.pad_readout, "exact", False)


def test_tables_are_reused_only_for_equal_arguments():
    table = build_simulated_tables(seed=0).table
    assert build_simulated_tables(seed=0).table is table
    assert not np.allclose(build_simulated_tables(seed=1).table, table)
    assert not np.allclose(build_simulated_tables(seed=0, readout_factor=2).table, table)
