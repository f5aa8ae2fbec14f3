from support import make_study, simulate_dataset

from rsa_models.common_ground.paper import analyse_study
from rsa_models.dataset import Dataset


def test_a_single_trial_lists_the_reason_for_each_skipped_analysis():
    data = simulate_dataset("common_ground", 2)
    part = analyse_study(make_study("common_ground"), Dataset(data.trials.head(1), data.items))
    assert part.blocks["paper"][-1].lines == [
        "The blind-spot correlations: it needs at least 6 points, and has 2.",
        "The blind-spot correlations, exact: it needs at least 6 points, and has 2.",
        "The referents correlations: it needs at least 6 points, and has 4.",
        "The referents correlations, exact: it needs at least 6 points, and has 4.",
    ]
