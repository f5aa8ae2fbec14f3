import numpy as np
import pytest
from scipy import stats

from rsa_models.arrays import NUMPY
from rsa_models.responses.pads import PadResponse

ARGUMENTS = {"gain": 1.2, "noise": 0.09, "lapse": 0.2, "commitment": 0.3}
PREDICTION = np.array([[0.8], [0.45]])


def compute_expected_probabilities():
    edges = [-np.inf, *np.arange(1, 11) / 11, np.inf]
    x, y, lower, upper = (np.diff(stats.t.cdf(edges, 2, location, 0.1)) for location in (0.86, 0.44, -0.1, 1.1))
    expected = 0.8 * 0.7 * np.outer(x, y)
    expected += 0.3 * np.outer(0.26 * lower + 0.74 * upper, 0.54 * lower + 0.46 * upper)
    expected[5, 5] += 0.7 * 0.2
    return expected


def broadcast_inputs(trial_count):
    return PREDICTION * np.ones(trial_count), {name: np.full(trial_count, value) for name, value in ARGUMENTS.items()}


def test_pad_probabilities_match_scipy():
    bins = np.indices((11, 11)).reshape(2, -1)
    log_likelihood = PadResponse().compute_log_likelihood(NUMPY, bins, *broadcast_inputs(121))
    assert np.exp(log_likelihood).reshape(11, 11) == pytest.approx(compute_expected_probabilities(), abs=1e-12)


def test_simulated_pads_follow_those_probabilities():
    x, y = PadResponse().simulate_responses(*broadcast_inputs(100_000), np.random.default_rng(0)).astype(int)
    frequencies = np.bincount(11 * x + y, minlength=121).reshape(11, 11) / 100_000
    assert frequencies == pytest.approx(compute_expected_probabilities(), abs=0.005)
