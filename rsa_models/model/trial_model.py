"""What a family builds for one data set: a prediction for each trial, and the responses that read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rsa_models.arrays import Array, Arrays
from rsa_models.model.parameter import Parameter
from rsa_models.model.variant import Variant
from rsa_models.responses.base import ResponseModel

# Each parameter on its natural scale, with one value a unit. A unit is a participant under one setting of the
# covariates, so that a prediction is computed once for all the trials that share its parameter values.
type Values = Mapping[str, Array]


@dataclass(frozen=True)
class Summary:
    """How the predictive checks describe a response.

    Parameters
    ----------
    label : str
        The name of the response in tables and figures.
    measures : sequence of str
        The name of each row that `compute_measures` returns.
    axis_label : str
        What a measure is.
    compute_measures : callable
        From responses (component × trial) to measures between 0 and 1 (measure × trial).
    bin_count : int
        The number of bins in the histogram of the measures.
    """

    label: str
    measures: Sequence[str]
    axis_label: str
    compute_measures: Callable[[np.ndarray], np.ndarray] = np.asarray
    bin_count: int = 11


@dataclass(frozen=True)
class Response:
    """One question of the trials, and the distribution of its answers.

    Parameters
    ----------
    name : str
        The name of the observed variable in the PyMC model.
    distribution : ResponseModel
        The response model.
    observed : numpy.ndarray
        Component × trial.
    arguments : mapping of str to str
        For each argument of `distribution`, the name of the parameter that supplies it.
    to_columns : callable
        From an array like `observed` to columns of the trials table.
    """

    name: str
    distribution: ResponseModel
    observed: np.ndarray
    arguments: Mapping[str, str]
    to_columns: Callable[[np.ndarray], Mapping[str, np.ndarray]]


@dataclass(frozen=True)
class ScoredResponse(Response):
    """A response that the variant predicts, and that variants are compared on.

    Parameters
    ----------
    summary : Summary
        Its measures for the predictive checks.
    select_prediction : callable
        From the variant's prediction to the part that this response reads. By default, all of it.
    prediction_labels : numpy.ndarray, optional
        The name of each row of that part, or of each cell, with "" for an absent one.
        By default, the summary's measures.
    trial_indices : numpy.ndarray, optional
        The indices of the trials that have this response, if not all do. Its prediction covers only those, and its
        measures are NaN elsewhere.
    """

    summary: Summary
    select_prediction: Callable[[Array], Array] = lambda prediction: prediction
    prediction_labels: np.ndarray | None = None
    trial_indices: np.ndarray | None = None


@dataclass(frozen=True)
class Readout(Response):
    """A response that informs the parameters in the same way under every variant, and is not scored.

    Parameters
    ----------
    predict : callable
        From `xp` and the parameter values to this response's prediction.
    """

    predict: Callable[[Arrays, Values], Array]


@dataclass(frozen=True)
class TrialModel:
    """The likelihood of one data set under a family, for any of its variants.

    Parameters
    ----------
    parameters : sequence of Parameter
        The parameters of the theory and of the response models. One that moves no response is not fitted.
    predict : callable
        From `xp`, the parameter values and a variant to the prediction, as output × trial.
    responses : sequence of ScoredResponse
        The responses that variants are compared on.
    conditions : pandas.Series
        A label for each trial.
    readouts : sequence of Readout
        Further responses.
    holdout_columns : tuple of str
        The trial columns that cross-validation leaves out, one at a time.
    notes : pandas.Series
        A remark, by trial index, for each trial that is kept although some variant cannot explain it.
    coords : mapping of str to sequence of str
        The labels of each dimension that a parameter's `dims` may name.
    """

    parameters: Sequence[Parameter]
    predict: Callable[[Arrays, Values, Variant], Array]
    responses: Sequence[ScoredResponse]
    conditions: pd.Series
    readouts: Sequence[Readout] = ()
    holdout_columns: tuple[str, ...] = ("participant",)
    notes: pd.Series = field(default_factory=lambda: pd.Series(dtype=str))
    coords: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def all_responses(self) -> list[Response]:
        return [*self.responses, *self.readouts]

    @property
    def observed(self) -> dict[str, np.ndarray]:
        return {response.name: response.observed for response in self.all_responses}

    @property
    def measures(self) -> list[str]:
        return [measure for response in self.responses for measure in response.summary.measures]

    @property
    def measure_rows(self) -> dict[str, slice]:
        """The rows of `compute_measures` that belong to each scored response, by its label."""
        rows, start = {}, 0
        for response in self.responses:
            rows[response.summary.label] = slice(start, start + len(response.summary.measures))
            start += len(response.summary.measures)
        return rows

    def compute_measures(self, observed: Mapping[str, np.ndarray]) -> np.ndarray:
        """Return the measures of all scored responses, as measure × trial."""
        return np.concatenate([each.summary.compute_measures(observed[each.name]) for each in self.responses])
