import numpy as np
import pytest
from support import make_study, simulate_dataset

from rsa_models.implicature import least_squares, listener

BET_COLUMNS = [f"bet_{state}" for state in range(4)]
PRIOR_COLUMNS = [f"prior_{state}" for state in range(4)]


def test_trial_by_trial_fit_recovers_its_generating_values():
    trials = simulate_dataset("implicature", 20).trials.astype(dict.fromkeys(BET_COLUMNS, float))
    for index, trial in trials.iterrows():
        prior = np.clip(trial[PRIOR_COLUMNS].to_numpy(float), 1, 99) ** 2
        knowledge_bet = np.clip(trial["knowledge"], 1, 99)
        knowledge = knowledge_bet**2 / (knowledge_bet**2 + (100 - knowledge_bet) ** 2)
        weights = listener(trial["word"], trial["access"], 2.5, knowledge=knowledge, prior=prior) ** 0.5
        trials.loc[index, BET_COLUMNS] = 100 * weights / weights.sum()
    optimum, correlations = least_squares.fit_trial_by_trial(make_study("implicature"), trials)
    assert optimum.values == pytest.approx({"alpha": 2.5, "power": 0.5}, rel=1e-3)
    assert correlations.to_numpy() == pytest.approx(1)
