from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from support import make_study

from rsa_models.common_ground.production.paper import analyse_study
from rsa_models.dataset import Dataset


def test_feature_contrast_is_the_posterior_median():
    rows = [(speaker, 1, 0, 1, speaker % 2) for speaker in range(4)] + [(0, 0, 1, 1, 1), (1, 0, 1, 0, 1)]
    columns = ["participant", "sufficient_size", "sufficient_color", "said_size", "said_color"]
    draws = {
        "redundancy_size": np.full((1, 3), 0.1),
        "redundancy_color": np.array([[0.2, 0.3, 0.9]]),
        "uncooperativeness": np.full((1, 3), 0.05),
    }
    fit = SimpleNamespace(trusted=True, get_typical_draws=lambda: draws)
    part = analyse_study(make_study("production"), Dataset(pd.DataFrame(rows, columns=columns)), fit)
    statistics = part.tables["paper"].set_index("statistic")["value"]
    assert statistics["redundancy_color_minus_size"] == pytest.approx(0.2)
    assert "a difference of 0.20" in part.blocks["answer"][0].text
    assert part.tables["feature_contrasts"]["contrast"].tolist() == ["color − size", "color / size"]
