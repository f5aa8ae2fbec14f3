from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from study_samples import build_sample_model, build_unsampled_fit
from support import make_study

from rsa_models import InputError, compare, registry
from rsa_models.evaluation.comparison import Candidate, compare_by_response, is_mixture_supported, rank_variants


def get_verdict(differences, mcse=0.0):
    candidates = {"best": Candidate(np.zeros(len(differences))), "other": Candidate(-np.array(differences), mcse=mcse)}
    return rank_variants(candidates, np.arange(len(differences)))["verdict"].iloc[1]


def build_scored_fit(variant, **trial_scores):
    fit = build_unsampled_fit(build_sample_model("pads", variant))
    by_trial = fit.loo.assign(pareto_k=0.0, **trial_scores)
    return replace(
        fit, attempts=pd.DataFrame({"trusted": [True]}), scores=replace(fit.scores, by_trial=by_trial, mcse=0.1)
    )


def test_errors_are_over_participants_and_a_small_gap_is_undecided():
    participant_index = np.repeat(np.arange(4), 5)
    scores = {"a": np.zeros(4), "b": -np.array([1.0, 1, 1, 5]), "c": -np.array([0.0, 0, 0, 9])}
    table = rank_variants(
        {name: Candidate(values[participant_index]) for name, values in scores.items()}, participant_index
    )
    assert table[["elpd_diff", "dse"]].to_numpy().tolist() == [[0, 0], [-40, 20], [-45, 45]]
    assert list(table["verdict"]) == ["best", "undecided", "undecided"]


def test_a_verdict_allows_for_monte_carlo_error():
    assert get_verdict([0.1] * 80) == "worse"
    assert get_verdict([0.1] * 80, mcse=5) == "undecided"


def test_few_clusters_need_a_larger_lead():
    def build_differences(cluster_count):  # With t = 2.2.
        deviations = np.resize([-1.0, 1.0], cluster_count)
        return 2.2 * deviations.std(ddof=1) / np.sqrt(cluster_count) + deviations

    assert get_verdict(10 * build_differences(60)) == "worse"
    assert get_verdict(10 * build_differences(8)) == "undecided"


def test_the_simplest_of_tied_variants_is_preferred():
    candidates = {
        "mixture": Candidate(np.full(50, 0.02), parameter_count=13),
        "full": Candidate(np.zeros(50), parameter_count=12),
        "literal": Candidate(np.full(50, -1.0), parameter_count=10),
        "failed": Candidate(np.ones(50), is_reliable=False, parameter_count=1),
    }
    table = rank_variants(candidates, np.arange(50)).set_index("variant")
    assert table["verdict"].to_dict() == {
        "failed": "untrusted",
        "mixture": "best",
        "full": "undecided",
        "literal": "worse",
    }
    assert list(table.index[table["preferred"]]) == ["full"]


@pytest.mark.parametrize(("full_score", "is_supported"), [(-1.0, True), (-0.01, False)])
def test_a_mixture_is_supported_only_if_it_beats_both_components(full_score, is_supported):
    fits = {
        name: build_scored_fit(name, elpd=score)
        for name, score in {"full": full_score, "lesioned": -2.0, "mixture": 0.0}.items()
    }
    assert is_mixture_supported(fits["mixture"], fits) == is_supported
    assert not is_mixture_supported(fits["mixture"], {"lesioned": fits["lesioned"]})


def test_a_lead_is_split_by_response():
    fits = {
        "full": build_scored_fit("full", elpd_blind_spot=0.0, elpd_referent=0.0),
        "lesioned": build_scored_fit("lesioned", elpd_blind_spot=0.0, elpd_referent=-1.0),
    }
    rows = compare_by_response(fits, "full")[["response", "elpd_diff", "verdict"]].to_numpy().tolist()
    assert rows == [["blind spot", 0, "undecided"], ["referent", -56, "worse"]]


def test_scores_of_differently_rounded_bets_are_never_compared():
    full = build_sample_model("bets")
    literal = registry.build_model(make_study("implicature", bet_step=1), full.data, "literal")
    with pytest.raises(InputError, match="bet_step"):
        compare([build_unsampled_fit(full), build_unsampled_fit(literal)])
