import numpy as np
import pytest

from rsa_models.implicature.lexicon import evaluate_meaning


@pytest.mark.parametrize(("meaning", "n_objects", "expected"), [("> 50%", 4, [3, 4]), (">= 1 and < 100%", 3, [1, 2])])
def test_meaning_is_true_in_the_expected_states(meaning, n_objects, expected):
    assert list(np.flatnonzero(evaluate_meaning(meaning, n_objects))) == expected
