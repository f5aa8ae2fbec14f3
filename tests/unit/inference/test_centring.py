import numpy as np
import pytest
from study_samples import build_sample_model

from rsa_models.arrays import NUMPY
from rsa_models.inference.centring import estimate_centring
from rsa_models.model.draws import Draws


def test_the_centring_recovers_a_normal_likelihood_from_its_posterior():
    population, rng = build_sample_model("bets").population, np.random.default_rng(0)
    mean = population.compute_participant_means(NUMPY, population.prior_mean)
    variance = population.compute_spreads(NUMPY, population.prior_mean) ** 2
    shape = population.participant_shape
    precision, observed = rng.uniform(2, 5, shape) / variance, rng.normal(mean, 1, shape)
    total_precision = precision + 1 / variance
    posterior_mean = (precision * observed + mean / variance) / total_precision
    participants = rng.normal(posterior_mean, total_precision**-0.5, (1, 1000, *shape))
    centring = estimate_centring(population, Draws(np.tile(population.prior_mean, (1, 1000, 1)), participants))
    assert centring.precision == pytest.approx(precision, rel=0.25)
    assert centring.linear / centring.precision == pytest.approx(observed, abs=0.15)
