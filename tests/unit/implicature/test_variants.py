import numpy as np
import pytest
from enumeration import compute_implicature_belief
from scipy import stats

from rsa_models.arrays import NUMPY
from rsa_models.implicature import listener
from rsa_models.implicature.design import Design
from rsa_models.implicature.lexicon import Lexicon
from rsa_models.implicature.listener import Situation
from rsa_models.implicature.variants import VARIANTS


def draw_scale(rng, n_objects, is_numeral_scale):
    """Return a random scale as a config gives it, and each word's set of true states."""
    bounds = {f"w{index}": sorted(rng.integers(0, n_objects + 1, 2)) for index in range(rng.integers(2, 6))}
    if is_numeral_scale:
        bounds = {word: (1 + index % n_objects, n_objects) for index, word in enumerate(bounds)}
        scale = {word: f">= {lower}" for word, (lower, _) in bounds.items()}
    else:
        scale = {word: f">= {lower} and <= {upper}" for word, (lower, upper) in bounds.items()}
    return scale, {word: set(range(lower, upper + 1)) for word, (lower, upper) in bounds.items()}


@pytest.mark.parametrize("seed", range(40))
def test_every_variant_matches_enumeration_on_a_random_design(seed):
    rng = np.random.default_rng(seed)
    n_objects = int(rng.integers(2, 7))
    states = range(n_objects + 1)
    is_numeral_scale = seed % 3 == 0
    scale, meanings = draw_scale(rng, n_objects, is_numeral_scale)
    alpha, base_rate, knowledge = rng.uniform(0.2, 8), rng.uniform(0.1, 0.9), rng.uniform()
    access = int(rng.integers(0, n_objects + 1))
    costs = {"w0": rng.uniform(), "w1": rng.uniform()}
    measured_prior = rng.dirichlet(np.ones(len(states))) if seed % 2 else None
    prior = stats.binom.pmf(states, n_objects, base_rate) if measured_prior is None else measured_prior

    def enumerate_belief(access, knowledge, **options):
        belief = compute_implicature_belief("w0", access, alpha, prior, meanings, knowledge, costs, **options)
        return np.full(len(states), 1 / len(states)) if belief is None else belief

    literal_belief = prior * [state in meanings["w0"] for state in states]
    literal_belief /= literal_belief.sum()
    gate = 1 if access == n_objects else knowledge
    expected = {
        "full": enumerate_belief(access, knowledge),
        "modular": enumerate_belief(n_objects, 0),
        "gated": gate * enumerate_belief(n_objects, 0) + (1 - gate) * literal_belief,
        "literal": literal_belief,
        "exact_numerals": np.eye(len(states))[1] if is_numeral_scale else enumerate_belief(access, knowledge),
        "no_knowledge": enumerate_belief(access, 0),
        "textbook": enumerate_belief(access, knowledge, textbook=True),
    }

    lexicon = Lexicon.build(n_objects, [scale])
    design = Design(lexicon, np.array([0]), np.array([access]), np.array([0]), costs | {"w1": "latent"})
    values = {"alpha": alpha, "base_rate": base_rate, "knowledge": knowledge, "cost_w1": costs["w1"]}
    unit_values = {name: np.array([value]) for name, value in values.items()}
    situation = Situation(NUMPY, design, unit_values, None if measured_prior is None else measured_prior[:, None])
    for name, belief in expected.items():
        assert VARIANTS[name].listener(situation)[:, 0] == pytest.approx(belief, abs=1e-10), name
    public_belief = listener(
        "w0", access, alpha, base_rate, n_objects, knowledge, lexicon=[scale], costs=costs, prior=measured_prior
    )
    assert public_belief == pytest.approx(expected["full"], abs=1e-10)
