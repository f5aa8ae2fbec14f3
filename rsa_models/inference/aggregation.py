"""A model's repeated trials as counts, so that the likelihood of each distinct trial is evaluated once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rsa_models.arrays import NUMPY
from rsa_models.model.assembly import PROBE_COUNT
from rsa_models.model.hierarchical import HierarchicalModel

MAX_DISTINCT_SHARE = 0.8  # With fewer repeats, building a second model takes longer than it saves.


class Aggregation(NamedTuple):
    """A model of the distinct trials. With `count_trials` as its weights, it has the posterior of the whole model."""

    model_spec: HierarchicalModel
    distinct_index: np.ndarray  # Of each trial of the whole model.

    def count_trials(self, weights: np.ndarray | None = None) -> np.ndarray:
        """Return each distinct trial's number of repeats, not counting those of weight 0."""
        return np.bincount(self.distinct_index, weights).astype(float)


def _score_prior_draws(model_spec: HierarchicalModel, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the trials' log-likelihoods and their totals, at some draws from the prior."""
    rng = np.random.default_rng(0)
    states = [model_spec.population.draw_state(rng) for _ in range(PROBE_COUNT)]
    scores = [model_spec.compute_log_likelihood(model_spec.compute_values(NUMPY, state), weights) for state in states]
    return np.array([each.by_trial for each in scores]), np.array([each.total for each in scores])


def aggregate_trials(model_spec: HierarchicalModel) -> Aggregation:
    """Merge the trials that have the same unit, condition and responses."""
    trial_model, unchanged = model_spec.trial_model, Aggregation(model_spec, np.arange(model_spec.trial_count))
    if trial_model.readouts:  # They have no weight.
        return unchanged
    keys = np.vstack([model_spec.unit_index, pd.factorize(trial_model.conditions)[0], *trial_model.observed.values()])
    _, first_trials, distinct_index = np.unique(keys, axis=1, return_index=True, return_inverse=True)
    if len(first_trials) > MAX_DISTINCT_SHARE * model_spec.trial_count:
        return unchanged

    family, study, unit_index = model_spec.family, model_spec.study, model_spec.unit_index[first_trials]
    data = replace(model_spec.data, trials=model_spec.data.trials.iloc[first_trials].reset_index(drop=True))
    distinct_model = replace(
        model_spec,
        data=data,
        unit_index=unit_index,
        build_trial_model=lambda: family.build_trial_model(study, data, unit_index),
    )
    aggregation = Aggregation(distinct_model, distinct_index)
    # A family may read more of a trial than its condition, or infer a setting such as a rounding step from all trials.
    expected_scores, expected_totals = _score_prior_draws(model_spec, np.ones(model_spec.trial_count))
    scores, totals = _score_prior_draws(distinct_model, aggregation.count_trials())
    is_equal = np.allclose(scores[:, distinct_index], expected_scores, rtol=1e-9, atol=1e-11)
    return aggregation if is_equal and np.allclose(totals, expected_totals, rtol=1e-9) else unchanged
