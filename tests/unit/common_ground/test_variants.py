"""Each lesion removes what it claims to, whatever values its free parameters are fitted to."""

import numpy as np
import pandas as pd
import pytest
from support import make_study

from rsa_models import registry
from rsa_models.arrays import NUMPY
from rsa_models.dataset import Dataset

# The speaker says "the blue star". The red star is the contrast, in the second cell.
ITEMS = pd.DataFrame(
    [["1", "left", "the blue star", "blue star", "red star", "red circle", "green square"]],
    columns=["item", "display", "utterance", "top_left", "top_right", "bottom_left", "bottom_right"],
)
TRIALS = pd.DataFrame({"participant": ["a", "b"], "item": "1", "blind_spot": "top_right", "left": "top_left"})


def compute_contrast_probabilities(variant):
    """Return P(blind spot = contrast cell) over a wide range of the free parameters."""
    model_spec = registry.build_model(make_study("common_ground"), Dataset(TRIALS, ITEMS), variant)
    population, rng = model_spec.population, np.random.default_rng(0)
    states = (
        population.draw_state(rng, rng.normal(population.prior_mean, 2 * population.prior_sd)) for _ in range(200)
    )
    return np.array(
        [
            model_spec.predict_trials(NUMPY, model_spec.compute_values(NUMPY, state), model_spec.variant)[1]
            for state in states
        ]
    )


def test_an_adjective_says_nothing_about_an_uncooperative_speakers_view():
    assert compute_contrast_probabilities("uncooperative") == pytest.approx(1 / 3)


@pytest.mark.parametrize("variant", ["lesioned", "always_redundant"])
def test_an_expected_adjective_says_almost_nothing(variant):
    assert compute_contrast_probabilities(variant) == pytest.approx(1 / 3, abs=0.021)


def test_the_full_listener_draws_the_inference():
    assert compute_contrast_probabilities("full").min() < 0.05
