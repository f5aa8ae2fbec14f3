import numpy as np

from rsa_models.evaluation.evidence import classify_participants

PARTICIPANT_INDEX = np.repeat(np.arange(60), 11)


def test_noise_alone_rarely_gives_any_verdict():
    rng = np.random.default_rng(0)
    tables = (classify_participants(rng.normal(0, 2, len(PARTICIPANT_INDEX)), PARTICIPANT_INDEX) for _ in range(200))
    assert np.mean([(table["verdict"] != "undecided").any() for table in tables]) < 0.09


def test_clear_participants_get_their_verdicts():
    effects = np.repeat([3.0, -3.0, 0.0], 20)
    differences = np.random.default_rng(0).normal(effects[PARTICIPANT_INDEX])
    verdicts = classify_participants(differences, PARTICIPANT_INDEX)["verdict"]
    assert set(verdicts[:20]) == {"reasons"} and set(verdicts[20:40]) == {"only deduces"}


def test_one_trial_gives_no_verdict():
    assert set(classify_participants(np.array([9.0, -9.0]), np.arange(2))["verdict"]) == {"undecided"}


def test_a_participant_who_repeats_one_choice_does_not_get_an_error_of_0():
    differences = np.random.default_rng(0).normal(0, 2, len(PARTICIPANT_INDEX))
    differences[PARTICIPANT_INDEX == 0] = 0.4
    assert classify_participants(differences, PARTICIPANT_INDEX).at[0, "verdict"] == "undecided"
