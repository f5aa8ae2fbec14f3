import numpy as np
import pandas as pd
import pytest
from study_samples import BET_COLUMNS
from support import simulate_dataset

from benchmarks.coverage import round_bets
from rsa_models.responses.rounding import BET_STEPS, YES_NO_STEPS, infer_steps, limit_steps


def test_each_participant_gets_their_own_step():
    trials = simulate_dataset("implicature", 200).trials
    participant_index = pd.factorize(trials["participant"])[0]
    true_steps = np.array([1, 5, 10, 25])[participant_index % 4]
    counts = round_bets(trials, true_steps, np.random.default_rng(0))[BET_COLUMNS].to_numpy().T
    assert (infer_steps(counts, participant_index, BET_STEPS) == true_steps).mean() > 0.9


def test_one_finer_bet_does_not_change_a_participants_usual_step():
    counts = np.array([[25, 25, 50, 0], [0, 25, 75, 0], [25, 25, 25, 25], [0, 33, 33, 34], [0, 10, 90, 0]]).T
    assert list(infer_steps(counts, np.zeros(5, int), BET_STEPS)) == [25, 25, 25, 1, 10]


def test_a_bet_on_one_outcome_takes_the_samples_usual_step():
    counts = np.array([[5, 15, 35, 45]] * 9 + [[0, 0, 100, 0]]).T
    assert set(infer_steps(counts, np.arange(10), BET_STEPS)) == {5}


def test_a_rating_of_seven_points_has_a_step_of_one_sixth():
    yes_bets = np.round(100 * np.tile(np.arange(7), 3) / 6)
    steps = infer_steps(np.array([yes_bets, 100 - yes_bets]), np.arange(21) % 3, YES_NO_STEPS)
    assert steps == pytest.approx(100 / 6)


def test_a_configured_step_applies_to_the_bets_that_it_divides():
    counts = np.array([[0, 0, 100, 0], [5, 5, 90, 0], [1, 9, 90, 0]]).T
    assert list(limit_steps(counts, 10)) == [10, 5, 1]
