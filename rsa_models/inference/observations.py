"""The observed variables of a model: their names, dimensions and layout, for PyMC and ArviZ."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models.arrays import Array, Arrays
from rsa_models.model.hierarchical import HierarchicalModel

MIXTURE_VARIABLE = "responses"
MIXTURE_DIMS = ("participant", "participant_trial", "component")


def get_response_dims(name: str) -> tuple[str, str]:
    return "trial", f"{name}_component"


@dataclass(frozen=True)
class ParticipantLayout:
    """The scored responses of a mixture as one array of `MIXTURE_DIMS`, padded with zeros.

    A participant's trials share a mixture component, so they form one observation.
    """

    flat_index: np.ndarray  # Of each trial, in the flattened participant × participant_trial axes.
    shape: tuple[int, int, int]
    component_rows: list[slice]  # Of each scored response.

    @classmethod
    def from_model(cls, model_spec: HierarchicalModel) -> "ParticipantLayout":
        participant_index = model_spec.participant_index
        position = pd.Series(participant_index).groupby(participant_index).cumcount().to_numpy()
        ends = np.cumsum([0, *(len(response.observed) for response in model_spec.trial_model.responses)]).tolist()
        shape = len(model_spec.participants), int(position.max()) + 1, ends[-1]
        return cls(participant_index * shape[1] + position, shape, list(map(slice, ends[:-1], ends[1:])))

    def stack_responses(self, responses: list[np.ndarray]) -> np.ndarray:
        stacked = np.zeros(self.shape)
        stacked.reshape(-1, self.shape[2])[self.flat_index] = np.concatenate(responses).T
        return stacked

    def split_responses(self, xp: Arrays, stacked: Array) -> list[Array]:
        by_trial = stacked.reshape((-1, self.shape[2]))[xp.convert_constant(self.flat_index)].T
        return [by_trial[rows] for rows in self.component_rows]


def build_observed_variables(model_spec: HierarchicalModel, responses: Mapping[str, np.ndarray]) -> xr.Dataset:
    """Lay out `responses` (component × trial, by name) as the PyMC model's observed variables."""
    variables: dict[str, tuple] = {name: (get_response_dims(name), values.T) for name, values in responses.items()}
    if model_spec.is_mixture:
        scored_names = [response.name for response in model_spec.trial_model.responses]
        stacked = ParticipantLayout.from_model(model_spec).stack_responses([responses[name] for name in scored_names])
        readouts = {name: variable for name, variable in variables.items() if name not in scored_names}
        variables = {MIXTURE_VARIABLE: (MIXTURE_DIMS, stacked), **readouts}
    dataset = xr.Dataset(variables)
    coords: dict = {dim: np.arange(length) for dim, length in dataset.sizes.items()}
    if model_spec.is_mixture:
        coords["participant"] = model_spec.participants.to_numpy(object)
    return dataset.assign_coords(coords)
