from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from graph_support import draw_point, evaluate_in_python
from model_samples import TRIALS, make_model
from support import build_model_spec

from rsa_models import Variant
from rsa_models.inference.aggregation import Aggregation, aggregate_trials
from rsa_models.inference.loo import score_trials
from rsa_models.inference.pymc_model import build_pymc_model
from rsa_models.model.draws import Draws

REPEATED_TRIALS = pd.concat([TRIALS, TRIALS, TRIALS[:2]], ignore_index=True)
VARIANTS = {"flat": Variant("", fixed={"alpha": 0.1}), "mixture": Variant("", mixed_with="flat")}


@pytest.mark.parametrize("variant", ["full", "mixture"])
def test_counts_give_the_density_and_the_scores_of_single_trials(variant):
    model_spec = build_model_spec(make_model(variants=VARIANTS), REPEATED_TRIALS, variant)
    aggregation, point = aggregate_trials(model_spec), draw_point(model_spec)
    assert aggregation.model_spec.trial_count <= len(TRIALS)
    weights = 1.0 * (np.arange(model_spec.trial_count) != 1)
    expected = evaluate_in_python(build_pymc_model(model_spec, weights), point)
    actual = evaluate_in_python(build_pymc_model(aggregation.model_spec, aggregation.count_trials(weights)), point)
    assert np.append(*actual) == pytest.approx(np.append(*expected))

    rng = np.random.default_rng(0)
    states = [model_spec.population.draw_state(rng) for _ in range(200)]
    draws = Draws(*(np.array(arrays)[None] for arrays in zip(*states, strict=True)))
    expected_scores = score_trials(Aggregation(model_spec, np.arange(model_spec.trial_count)), draws)
    scores = score_trials(aggregation, draws)
    pd.testing.assert_frame_equal(scores.by_trial, expected_scores.by_trial)
    assert scores.mcse == pytest.approx(expected_scores.mcse)
    assert scores.total_log_likelihood == pytest.approx(expected_scores.total_log_likelihood)


def test_trials_that_differ_in_more_than_their_condition_are_not_merged():
    trials = pd.DataFrame({"participant": "a", "utterance": ["some", "all"] * 3, "answer": 3})
    model_spec = build_model_spec(make_model(), trials)
    unlabelled = replace(model_spec.trial_model, conditions=pd.Series("all trials", trials.index))
    model_spec = replace(model_spec, build_trial_model=lambda: unlabelled)
    assert aggregate_trials(model_spec).model_spec is model_spec
