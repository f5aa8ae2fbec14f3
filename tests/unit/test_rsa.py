import numpy as np
import pytensor
import pytensor.tensor as pt
import pytest
import xarray as xr
from pytensor.graph import rewrite_graph
from pytensor.xtensor import as_xtensor

from rsa_models import rsa

# No utterance is true of the last state, and the last utterance is true of no state.
MEANING = xr.DataArray([[1.0, 1, 0], [0, 1, 0], [0, 0, 0]], dims=("utterance", "state"))


def compute_speaker(meaning, alpha):
    return rsa.softmax(alpha * rsa.log(rsa.normalize(meaning, "state")), "utterance")


@pytest.mark.parametrize("alpha", [1e-6, 2.0, 900.0])
def test_false_utterances_have_probability_0_on_both_backends_with_a_finite_gradient(alpha):
    share = 0.5**alpha / (1 + 0.5**alpha)
    expected = np.array([[1, share, 0], [0, 1 - share, 0], [0, 0, 0]])
    assert compute_speaker(MEANING, alpha).transpose(*MEANING.dims).to_numpy() == pytest.approx(expected)

    symbol, scale = pt.dscalars("alpha", "scale")
    meaning = as_xtensor(scale * MEANING.to_numpy(), dims=MEANING.dims)
    speaker = compute_speaker(meaning, as_xtensor(symbol, dims=())).transpose(*MEANING.dims)
    lowered = rewrite_graph(speaker.values, include=("lower_xtensor",))
    outputs = [lowered, *pt.grad(lowered[0, 1], [symbol, scale])]
    value, d_alpha, d_scale = pytensor.function([symbol, scale], outputs, mode="FAST_COMPILE")(alpha, 1.0)
    assert value == pytest.approx(expected)
    assert (d_alpha, d_scale) == pytest.approx((share * (1 - share) * np.log(0.5), 0))


def test_nan_is_not_hidden():
    assert rsa.normalize(xr.DataArray([1, np.nan], dims="state"), "state").isnull().any()
    with np.errstate(invalid="ignore"):
        assert rsa.log(xr.DataArray(-1.0)).isnull()
