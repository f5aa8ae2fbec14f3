"""A simulated study whose posterior has a mode at each sign of `offset`, against quadrature."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats
from scipy.special import expit, softmax

import rsa_models
from rsa_models import Endorsement, Model, Parameter, rsa
from rsa_models.inference.loo import combine_mode_scores

TRIAL_COUNT, YES_COUNT = 400, 200


def compute_log_odds(offset, height, is_second):
    # Only the positive mode is a ridge, so the sampler's coordinates differ between the modes.
    return (1 - is_second) * 4 * (offset**2 - 1) + is_second * (height - 20 * (offset > 0) * (offset - 1))


def predict(design, parameters):
    log_odds = compute_log_odds(parameters["offset_value"], parameters["height"], design["is_second"])
    return {"yes": 1 / (1 + rsa.exp(-log_odds))}


MODEL = Model(
    build_design=lambda _: xr.Dataset({"is_second": ("question", [0, 1])}, {"question": ["first", "second"]}),
    predict=predict,
    parameters=[Parameter("offset_value", "identity", (-3.5, 4.5)), Parameter("height", "identity", (-2, 2))],
    responses={"answer": Endorsement("yes", lapse=False)},
)


def compute_positive_share():
    offset, height = np.meshgrid(np.linspace(-1.2, 1.2, 4801), np.linspace(-2, 2, 201))
    log_density = stats.norm.logpdf(offset, 0.5, 4 / 1.96) + stats.norm.logpdf(height, 0, 2 / 1.96)
    for is_second in (0, 1):
        log_density += stats.binom.logpmf(YES_COUNT, TRIAL_COUNT, expit(compute_log_odds(offset, height, is_second)))
    return softmax(log_density)[offset > 0].sum()


def test_each_mode_is_weighted_by_its_mass(tmp_path):
    answers = np.arange(TRIAL_COUNT) < YES_COUNT
    trials = pd.concat(pd.DataFrame({"question": name, "answer": answers * 1}) for name in ("first", "second"))
    fit = rsa_models.fit(trials.assign(participant="all", trial=range(len(trials)), simulated="yes"), MODEL)
    assert fit.trusted
    positive_share = (fit.get_typical_draws()["offset_value"] > 0).mean()
    assert positive_share == pytest.approx(compute_positive_share(), abs=0.02)
    fit.save(tmp_path / "fit.nc")
    stored_shares = rsa_models.load_fit(tmp_path / "fit.nc").mode_shares
    assert float(stored_shares.split("%")[0]) == pytest.approx(100 * positive_share, abs=0.5)


def test_held_out_scores_use_the_modes_shares_without_that_trial():
    """Modes with shares 0.5 and 0.5 without the trial give it 0.9 and 0.1, so with it their shares are 0.9 and 0.1."""
    tables = [
        pd.DataFrame({"elpd": [np.log(0.9)], "elpd_answer": np.log(0.95), "pareto_k": 0.8, "refitted": True}),
        pd.DataFrame({"elpd": [np.log(0.1)], "elpd_answer": np.log(0.25), "pareto_k": 0.2, "refitted": False}),
    ]
    combined = combine_mode_scores(tables, [0.9, 0.1]).iloc[0]
    assert list(combined) == pytest.approx([np.log(0.5), np.log(0.6), 0.8, True])
