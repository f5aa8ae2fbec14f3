"""The knowledge filter."""

import pytest
from support import make_study, simulate_dataset

from rsa_models import clean
from rsa_models.implicature.filtering import filter_trials


@pytest.fixture
def trials():
    return simulate_dataset("implicature", 6).trials.drop(columns="n_objects").astype(object)


def test_the_filter_is_strict_and_looks_in_the_expected_direction(trials):
    trials.loc[:5, "knowledge"] = [30, 29, 70, 90, 10, 71]  # at access 1, 2, 3, 1, 2, 3
    data = clean(trials, "implicature").data
    kept = filter_trials(make_study("implicature"), data)
    assert [row for row in kept.data.trials["row"] if row <= 6] == [2, 5, 6]
    assert len(kept.data.trials) + len(kept.exclusions) == len(data.trials)
