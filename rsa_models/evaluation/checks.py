"""Predictive checks: statistics of the data beside the same statistics of simulated replicates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rsa_models.evaluation.replicates import Replicates
from rsa_models.model.hierarchical import HierarchicalModel

MIN_MISFIT_Z = 3.0  # In standard deviations of the replicates.
FAMILY_WISE_LEVEL = 0.99
MIN_REPLICATE_SD = 0.002  # Keeps an outcome that no replicate had from counting as infinitely unusual.


@dataclass(frozen=True)
class Checks:
    """Each table has an observed statistic beside its mean and 95% interval over the replicates."""

    conditions: pd.DataFrame  # The mean of each measure in each condition.
    distribution: pd.DataFrame  # The share of the measures in each histogram bin.
    people: pd.DataFrame  # Each participant's mean distance from the expected measures.
    slopes: pd.DataFrame  # The slope of the condition means on the expected ones.


def _summarize_replicates(labels: pd.DataFrame, observed: np.ndarray, replicates: np.ndarray) -> pd.DataFrame:
    lower, upper = np.quantile(replicates, [0.025, 0.975], axis=0)
    mean = replicates.mean(axis=0)
    scale = np.hypot(replicates.std(axis=0), MIN_REPLICATE_SD)
    # Among many statistics some are always extreme, so a misfit must exceed the worst of nearly every replicate.
    worst_replicate_z = np.abs((replicates - mean) / scale).max(axis=1)
    critical_z = max(MIN_MISFIT_Z, np.quantile(worst_replicate_z, FAMILY_WISE_LEVEL))
    z = (observed - mean) / scale
    return labels.assign(
        observed=observed, predicted=mean, lower=lower, upper=upper, z=z, misfit=np.abs(z) > critical_z
    )


class _Statistics:
    """The checked statistics of one model, in the order of the fields of `Checks`."""

    def __init__(self, model_spec: HierarchicalModel, observed_measures: np.ndarray) -> None:
        self._model_spec = model_spec
        trial_model = model_spec.trial_model
        self._condition_index, self._conditions = pd.factorize(trial_model.conditions)
        self._is_measured = ~np.isnan(observed_measures)  # A trial may lack a response, or an option.
        self._cell_sizes = self._sum_by_condition(self._is_measured)
        self._rows = trial_model.measure_rows
        self._summaries = [response.summary for response in trial_model.responses]

    def _sum_by_condition(self, values: np.ndarray) -> np.ndarray:
        return np.array([np.bincount(self._condition_index, row) for row in values])

    def _average_by_condition(self, measures: np.ndarray) -> np.ndarray:
        return self._sum_by_condition(np.nan_to_num(measures)) / np.maximum(self._cell_sizes, 1)

    def compute_values(self, measures: np.ndarray, expected_measures: np.ndarray) -> list[np.ndarray]:
        means, has_trials = self._average_by_condition(measures), self._cell_sizes > 0
        all_expected_means = self._average_by_condition(expected_measures)
        bin_shares, slopes = [], []
        for summary in self._summaries:
            rows = self._rows[summary.label]
            values = measures[rows][self._is_measured[rows]]
            bins = np.clip(values * summary.bin_count, 0, summary.bin_count - 1).astype(int)
            bin_shares.append(np.bincount(bins, minlength=summary.bin_count) / bins.size)
            expected_means = all_expected_means[rows][has_trials[rows]]
            centred = expected_means - expected_means.mean()
            slopes.append(centred @ means[rows][has_trials[rows]] / max(centred @ centred, 1e-12))
        participant_index = self._model_spec.participant_index
        trial_distances = np.nanmean(np.abs(measures - expected_measures), axis=0)
        distances = np.bincount(participant_index, trial_distances) / np.bincount(participant_index)
        return [means[has_trials], np.concatenate(bin_shares), distances, np.array(slopes)]

    def build_labels(self) -> list[pd.DataFrame]:
        measures = [(summary.label, measure) for summary in self._summaries for measure in summary.measures]
        cells = [
            (label, condition, measure, int(size))
            for (label, measure), sizes in zip(measures, self._cell_sizes, strict=True)
            for condition, size in zip(self._conditions, sizes, strict=True)
            if size
        ]
        bins = [(summary.label, index) for summary in self._summaries for index in range(summary.bin_count)]
        return [
            pd.DataFrame(cells, columns=["group", "condition", "measure", "trials"]),
            pd.DataFrame(bins, columns=["group", "bin"]),
            pd.DataFrame({"participant": self._model_spec.participants}),
            pd.DataFrame({"group": list(self._rows)}),
        ]


def check_predictions(replicates: Replicates) -> Checks:
    """Compare the statistics of the observed measures with those of `replicates`."""
    trial_model, count = replicates.model_spec.trial_model, len(replicates)
    observed_measures = trial_model.compute_measures(trial_model.observed)
    statistics = _Statistics(replicates.model_spec, observed_measures)
    total = sum(replicates, np.zeros(()))
    observed = statistics.compute_values(observed_measures, total / count)
    # Like the observed measures, each replicate is compared with a mean that it is no part of.
    replicated = [statistics.compute_values(each, (total - each) / max(count - 1, 1)) for each in replicates]
    by_statistic = map(np.array, zip(*replicated, strict=True))
    return Checks(*map(_summarize_replicates, statistics.build_labels(), observed, by_statistic))
