"""Which trials have each response, and where they lie in the design."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models.custom.design import Design
from rsa_models.custom.responses import Question, ResponseSpec


@dataclass(frozen=True)
class ResponseTrials:
    """One response of a model, on the trials that have it.

    Attributes
    ----------
    trials : pandas.DataFrame
        Those trials, indexed by their positions among all.
    indices : dict of str to numpy.ndarray
        Each one's index in each context dimension.
    """

    spec: ResponseSpec
    question: Question
    trials: pd.DataFrame
    indices: dict[str, np.ndarray]

    @classmethod
    def from_trials(cls, design: Design, name: str, trials: pd.DataFrame) -> "ResponseTrials":
        """Locate `trials`, all of which have the response `name`."""
        spec, indices = design.model.responses[name], design.index_contexts(name, trials)
        options = design.get_options(spec.over, indices, len(trials)) if spec.over else np.full((1, len(trials)), name)
        question = Question(name, list_labels(design, name), options, pd.factorize(trials["participant"])[0])
        return cls(spec, question, trials, indices)

    @property
    def columns(self) -> list[str]:
        return self.spec.list_columns(self.question.name, self.question.labels)

    @property
    def option_indices(self) -> dict[str, np.ndarray]:
        """`indices`, and those of the dimension `over`. Together they broadcast to option × trial."""
        return {**self.indices, str(self.spec.over): np.arange(len(self.question.options))[:, None]}

    def encode_responses(self) -> np.ndarray:
        return self.spec.encode_values(self.trials[self.columns].to_numpy().T, self.question)

    def gather_prediction(self, prediction: xr.DataArray) -> np.ndarray:
        """Return a prediction over the whole design as option × trial."""
        return np.broadcast_to(
            prediction.to_numpy()[tuple(self.option_indices[str(dim)] for dim in prediction.dims)],
            self.question.options.shape,
        )

    def describe_trial(self, position: int) -> str:
        """Return one trial's condition, as in "item = a, utterance = some"."""
        trial = self.trials.iloc[position]
        return ", ".join(f"{dim} = {trial[dim]}" for dim in self.indices) or "every trial"


def list_labels(design: Design, response_name: str) -> list[str]:
    over = design.model.responses[response_name].over
    return design.coords[over] if over else [response_name]


def list_response_columns(design: Design, response_name: str) -> list[str]:
    return design.model.responses[response_name].list_columns(response_name, list_labels(design, response_name))


def list_response_trials(design: Design, trials: pd.DataFrame) -> list[ResponseTrials]:
    """Return each response that some of the cleaned `trials` have."""
    all_response_trials = []
    for name, spec in design.model.responses.items():
        columns = list_response_columns(design, name)
        if not {*columns, *spec.when} <= set(trials.columns):
            continue
        has_response = trials[columns[0]].notna() & (trials[columns[0]] != "")
        if "table" in trials:
            has_response &= trials["table"] == spec.table
        for column, value in spec.when.items():
            has_response &= trials[column] == str(value)
        if has_response.any():
            all_response_trials.append(ResponseTrials.from_trials(design, name, trials[has_response]))
    return all_response_trials
