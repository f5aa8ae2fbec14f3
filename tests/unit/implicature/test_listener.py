import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import ROOT

from rsa_models import InputError
from rsa_models.implicature import listener

FIGURE_2 = pd.read_csv(ROOT / "data/published/goodman-stuhlmueller-2013-figure2.csv")


def predict_bars(alpha):
    bars = FIGURE_2[["word", "access", "state"]].to_numpy()
    return np.array([100 * listener(word, access, alpha, 0.62)[state] for word, access, state in bars])


def test_listener_matches_reference_values():
    assert np.abs(predict_bars(3.17) - FIGURE_2["model_bar"]).max() < 0.025
    assert np.abs(predict_bars(3.4) - FIGURE_2["model_bar"]).max() == pytest.approx(1.63, abs=0.01)
    assert 100 * listener("one", 2, 3.4, 0.62) == pytest.approx([0, 32.64, 58.62, 8.74], abs=0.005)
    assert np.sqrt(np.mean((predict_bars(3.4) - FIGURE_2["mean_bet"]) ** 2)) == pytest.approx(8.66, abs=0.005)


@pytest.mark.parametrize("n_objects", [3, 15, 100])
def test_beliefs_are_distributions_over_true_states(n_objects):
    rng = np.random.default_rng(n_objects)
    alpha, base_rate, knowledge = rng.uniform(0, 30, 50), rng.uniform(0.02, 0.98, 50), rng.uniform(size=50)
    belief = listener(2, n_objects - 1, alpha, base_rate, n_objects, knowledge)
    assert belief.shape == (50, n_objects + 1)
    assert belief.sum(axis=1) == pytest.approx(1)
    assert not belief[:, :2].any()


def test_higher_alpha_strengthens_the_implicature():
    assert (np.diff(listener("some", 3, np.linspace(0, 10, 20))[:, 3]) < 0).all()


def test_numeral_spellings_are_equivalent():
    assert (listener("TWO", 3) == listener(2, 3)).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("all", 2), "never"),
        (("sme", 2), "Did you mean 'some'"),
        (("some", 4), "access must be an integer from 0 to 3, got 4"),
        (("some", 2, 1, 1.5), r"base_rate must be in \(0, 1\), got 1.5"),
        (("some", 2, [1, -2]), "alpha must be in .*, got -2"),
        (("some", 2, 1, 0.5, 3, np.nan), r"knowledge must be in \[0, 1\], got nan"),
    ],
)
def test_errors_name_the_argument_and_its_value(arguments, message):
    with pytest.raises(InputError, match=message):
        listener(*arguments)


def test_predictions_import_no_heavy_library():
    code = (
        "import sys; from rsa_models import implicature, common_ground; implicature.listener('some', 2);"
        " common_ground.listener([('the star', ['red star', 'red circle'])]); print(*sys.modules)"
    )
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"pymc", "pytensor", "numba", "pandas", "scipy"} & set(process.stdout.split())
