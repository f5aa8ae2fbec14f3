from itertools import product

import numpy as np
import pytest
from scipy import stats

from rsa_models.arrays import NUMPY, call_kernel
from rsa_models.responses.bet_kernel import compute_bet_log_probabilities
from rsa_models.responses.bets import BetResponse


def compute_log_likelihood(counts, concentration, step):
    response = BetResponse(len(counts), np.full(counts.shape[1], step))
    return response.compute_log_likelihood(NUMPY, counts, concentration, {"precision": 1.0, "lapse": 0.0})


def list_rounded_bets(outcome_count, step):
    multiples = np.round(step * np.arange(round(100 / step) + 1))
    bets = [(*bet, 100 - sum(bet)) for bet in product(multiples, repeat=outcome_count - 1) if sum(bet) <= 100]
    return np.array(bets).T


def test_unrounded_bets_match_scipy():
    rng = np.random.default_rng(0)
    concentration = np.exp(rng.uniform(-12, 9, (4, 500)))
    counts = rng.multinomial(100, rng.dirichlet([0.3] * 4, 500)).T
    expected = stats.dirichlet_multinomial.logpmf(counts.T, concentration.T, 100)
    assert compute_log_likelihood(counts, concentration, 1) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("step", [5, 10, 20, 25, 50])
def test_rounded_bets_match_a_chain_of_beta_binomial_intervals(step):
    rng = np.random.default_rng(step)
    counts = step * rng.multinomial(100 // step, rng.dirichlet([0.5] * 4, 60)).T
    concentration = np.exp(rng.uniform(-5, 4, counts.shape))
    expected, unrounded = np.zeros(60), np.arange(101)[:, None]
    for outcome in range(3):
        distance = np.abs(unrounded - counts[outcome])
        weight = (distance < step / 2) + (distance == step / 2) / 2
        shapes = concentration[outcome], concentration[outcome + 1 :].sum(axis=0)
        expected += np.log((weight * stats.betabinom.pmf(unrounded, counts[outcome:].sum(axis=0), *shapes)).sum(axis=0))
    assert compute_log_likelihood(counts, concentration, step) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(("outcome_count", "step"), [(4, 10), (4, 25), (2, 100 / 6), (2, 100 / 8)])
def test_rounded_bets_sum_to_one_and_match_their_simulation(outcome_count, step):
    bets, concentration = (
        list_rounded_bets(outcome_count, step),
        np.array([[0.05], [2.0], [5.0], [0.7]])[-outcome_count:],
    )
    probabilities = np.exp(compute_log_likelihood(bets, concentration * np.ones(bets.shape), step))
    assert probabilities.sum() == pytest.approx(1)
    draw_count = 100_000
    simulated = BetResponse(outcome_count, np.full(draw_count, step)).simulate_responses(
        concentration * np.ones(draw_count), {"precision": 1.0, "lapse": 0.0}, np.random.default_rng(0)
    )
    frequencies = [(simulated == bet[:, None]).all(axis=0).mean() for bet in bets.T]
    assert frequencies == pytest.approx(probabilities, abs=0.005)


@pytest.mark.parametrize("step", [1, 5, 10, 25])
def test_the_gradient_matches_finite_differences(step):
    rng = np.random.default_rng(step)
    counts = step * rng.multinomial(100 // step, rng.dirichlet([0.5] * 4, 50)).T
    concentration, steps = np.exp(rng.uniform(-4, 4, counts.shape)), np.full(50, step)
    gradient = call_kernel(compute_bet_log_probabilities, np.vstack([counts, steps]), concentration)[1]
    for outcome, direction in enumerate(np.eye(4)):
        change = 1e-5 * concentration * direction[:, None]
        upper, lower = (compute_log_likelihood(counts, concentration + sign * change, step) for sign in (1, -1))
        assert gradient[outcome] == pytest.approx((upper - lower) / (2 * change[outcome]), rel=1e-5, abs=1e-6)
