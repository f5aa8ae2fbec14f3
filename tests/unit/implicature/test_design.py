import tracemalloc

import numpy as np
import pytest
from enumeration import compute_implicature_belief
from scipy import stats

from rsa_models.arrays import NUMPY
from rsa_models.implicature.design import Design, compute_observation_probabilities
from rsa_models.implicature.lexicon import MAX_OBJECTS, Lexicon
from rsa_models.implicature.listener import Situation
from rsa_models.implicature.variants import VARIANTS


@pytest.mark.parametrize(("access", "n_objects"), [(0, 3), (2, 3), (3, 3), (77, MAX_OBJECTS)])
def test_observation_probabilities_are_hypergeometric(access, n_objects):
    counts = np.arange(n_objects + 1)
    expected = stats.hypergeom.pmf(counts[:, None], n_objects, counts, access)
    np.testing.assert_allclose(compute_observation_probabilities(access, n_objects), expected, rtol=1e-10)


@pytest.mark.parametrize("variant_name", ["full", "textbook"])
def test_trials_that_share_tables_match_enumeration(variant_name):
    rng = np.random.default_rng(0)
    n_objects = 4
    lexicon = Lexicon.build(n_objects)
    word_index, access, unit_index = np.indices((len(lexicon.words), n_objects + 1, 2)).reshape(3, -1)
    values = {"alpha": rng.uniform(1, 5, 2), "base_rate": rng.uniform(0.2, 0.8, 2), "knowledge": np.array([0, 0.3])}
    design = Design(lexicon, word_index, access, unit_index, {})
    beliefs = VARIANTS[variant_name].listener(Situation(NUMPY, design, values))

    for trial_index, (word, unit) in enumerate(zip(word_index, unit_index, strict=True)):
        alternatives = np.flatnonzero(lexicon.scale == lexicon.scale[word])
        meanings = {index: set(np.flatnonzero(lexicon.truth[index])) for index in alternatives}
        prior = stats.binom.pmf(range(n_objects + 1), n_objects, values["base_rate"][unit])
        alpha, knowledge = values["alpha"][unit], values["knowledge"][unit]
        expected = compute_implicature_belief(
            word, access[trial_index], alpha, prior, meanings, knowledge, textbook=variant_name == "textbook"
        )
        if variant_name == "full" and knowledge == 0:
            assert design.is_producible[trial_index] == (expected is not None)
        assert beliefs[:, trial_index] == pytest.approx(1 / (n_objects + 1) if expected is None else expected)


def test_tables_at_the_object_limit_take_under_300_megabytes():
    rng = np.random.default_rng(0)
    lexicon = Lexicon.build(MAX_OBJECTS)
    word_index = rng.integers(len(lexicon.words), size=4000)
    access = rng.integers(1, MAX_OBJECTS + 1, size=4000)
    tracemalloc.start()
    try:
        Design(lexicon, word_index, access, np.arange(4000) // 40, {})
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 300e6
