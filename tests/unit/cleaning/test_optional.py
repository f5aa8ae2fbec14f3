"""Optional questions that were not asked."""

from input_samples import build_trials, clean_files
from support import simulate_dataset

from rsa_models import clean


def test_a_question_that_one_file_lacks_loses_no_trial(tmp_path):
    cleaned = clean_files(tmp_path, {"a.csv": build_trials().drop(columns="knowledge"), "b.csv": build_trials(4, "q")})
    assert len(cleaned.data.trials) == 24
    assert "knowledge" not in cleaned.data.trials
    assert "not used for any trial" in cleaned.notes[0]


def test_an_empty_optional_column_is_reported():
    data = simulate_dataset("common_ground", 2)
    cleaned = clean(data.trials.assign(redundancy_rating=None), "common_ground", items=data.items)
    assert len(cleaned.data.trials) == len(data.trials)
    assert "redundancy_rating" in cleaned.notes[0]
