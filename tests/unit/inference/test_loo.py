import numpy as np
import pytest
from scipy.special import logsumexp
from study_samples import build_sample_model, build_unsampled_fit

from rsa_models.inference import loo
from rsa_models.inference.aggregation import aggregate_trials
from rsa_models.model.draws import Draws


def test_folds_hold_every_high_k_trial_once_and_no_participant_twice():
    participant_index, pareto_k = np.repeat(np.arange(40), 10), np.random.default_rng(0).uniform(0, 0.8, 400)
    folds = loo.partition_high_k_trials(pareto_k, participant_index)
    assert sorted(np.concatenate(folds)) == list(np.flatnonzero(pareto_k > 0.7))
    assert all(len(set(participant_index[fold])) == len(fold) <= 20 for fold in folds)


def test_a_constant_trial_and_a_stuck_one_get_weights():
    log_likelihood = np.random.default_rng(0).normal(0, 0.1, (2, 200, 3))
    log_likelihood[..., 1] = -1
    log_likelihood[..., 2] = [[-1], [-2]]
    log_weights, pareto_k = loo.compute_importance_weights(log_likelihood)
    assert logsumexp(log_weights, axis=(0, 1)) == pytest.approx(0, abs=1e-9)
    assert pareto_k[0] < 0.7 and pareto_k[1] == 0 and pareto_k[2] > 0.7


def test_the_monte_carlo_error_matches_the_spread_of_repeated_scores():
    model_spec, rng = build_sample_model("means"), np.random.default_rng(0)
    population = model_spec.population
    terms = population.set_terms(population.prior_mean, {"misfit": 12, "ruled_out_misfit_ratio": 0.1})
    repeats = [
        loo.score_trials(
            aggregate_trials(model_spec), Draws(rng.normal(terms, 0.1, (2, 100, len(terms))), np.empty((2, 100, 0, 9)))
        )
        for _ in range(40)
    ]
    totals = [scores.by_trial["elpd"].sum() for scores in repeats]
    assert np.median([scores.mcse for scores in repeats]) == pytest.approx(np.std(totals), rel=0.3)


def test_each_scored_response_gets_a_column():
    table = build_unsampled_fit(build_sample_model("clicks", "mixture")).loo
    assert list(table.filter(like="elpd_")) == ["elpd_blind_spot", "elpd_referent", "elpd_rating"]
    assert (table.filter(like="elpd_").min(axis=1) > table["elpd"]).all()
