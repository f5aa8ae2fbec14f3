from dataclasses import replace

import numpy as np
import pytest

from rsa_models.inference.diagnostics import Diagnostics


@pytest.mark.parametrize(
    "change",
    [{"max_rhat": 1.011}, {"max_rhat": np.nan}, {"max_person_rhat": 1.051}, {"min_ess": 399}, {"divergences": 1}],
)
def test_each_threshold_decides_trust(change):
    limit = Diagnostics(1.01, 1.05, 400, 0)
    assert limit.trusted and not replace(limit, **change).trusted
