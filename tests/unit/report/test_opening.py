from dataclasses import replace

import numpy as np
import pandas as pd
from study_samples import build_unsampled_fit
from support import make_study, simulate_dataset

from rsa_models import registry
from rsa_models.evaluation.comparison import Candidate, rank_variants
from rsa_models.report import opening

CLAIMS = {"full": "listeners reason", "literal": "listeners do not", "mixture": "some listeners reason"}


def rank_scores(**scores):
    counts = {"full": 12, "literal": 10, "mixture": 13}
    candidates = {name: Candidate(np.full(50, score), parameter_count=counts[name]) for name, score in scores.items()}
    return rank_variants(candidates, np.arange(50))


def test_a_tie_leads_with_the_simplest_variant_and_says_what_is_ruled_out():
    text = opening.describe_comparison("all", rank_scores(full=0.0, literal=-1.0, mixture=0.02), CLAIMS, "literal")
    assert text.startswith(
        "On all trials, the simplest variant that the data do not rule out is 'full' (listeners reason)."
    )
    assert "The data rule out 'literal'" in text
    assert CLAIMS["mixture"] not in text


def test_a_lead_on_one_response_alone_is_named_so():
    by_response = pd.DataFrame(
        {
            "variant": "literal",
            "response": ["blind spot", "rating"],
            "elpd_diff": [-1.0, -49.0],
            "dse": [2.0, 5.0],
            "verdict": ["undecided", "worse"],
        }
    )
    text = opening.describe_lead_by_response(rank_scores(full=0.0, literal=-1.0), by_response, "literal")
    assert (
        text
        == "By response, the lead over 'literal' is 1.0 ± 2.0 on the blind spot (undecided) and 49 ± 5 on the rating."
    )


def test_an_undetermined_quantity_gets_no_number():
    summary = pd.DataFrame(
        {
            "parameter": ["alpha", "knowledge"],
            "quantity": "typical value",
            "median": [3.41, 0.77],
            "lower": 0.5,
            "upper": 9.0,
            "determined": [True, False],
        }
    )
    text = opening.describe_summary("full", summary)
    assert "the typical alpha is 3.4 (0.5 to 9)" in text
    assert "do not determine knowledge" in text and "0.77" not in text


def test_a_long_vector_is_named_and_not_quoted():
    names = ["alpha", *(f"meaning[{index}]" for index in range(5))]
    estimates = {"quantity": "typical value", "median": 2.0, "lower": 1.0, "upper": 3.0, "determined": True}
    text = opening.describe_summary("full", pd.DataFrame({"parameter": names, **estimates}))
    assert "alpha is 2" in text and "estimates of meaning are" in text and "[" not in text


def test_one_trial_a_participant_is_noticed():
    data = simulate_dataset("implicature", 6)
    single_trials = replace(data, trials=data.trials.drop_duplicates("participant").reset_index(drop=True))
    fits = [
        build_unsampled_fit(registry.build_model(make_study("implicature"), each, "full"))
        for each in (data, single_trials)
    ]
    assert list(map(opening.has_one_trial_each, fits)) == [False, True]
