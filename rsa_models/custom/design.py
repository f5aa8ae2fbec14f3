"""A model's design on one items table: its labels, and the columns that each response needs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models.cleaning.trial_format import COMMON_LABEL_COLUMNS
from rsa_models.cleaning.values import normalize_label
from rsa_models.config.formulas import LOCATION_COLUMNS
from rsa_models.custom.model import Model
from rsa_models.custom.user_errors import convert_user_errors
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.io.text import format_cell, normalize_column_name, normalize_value
from rsa_models.model.family import FULL_VARIANT
from rsa_models.model.parameter import Parameter
from rsa_models.model.variant import Variant

UNKNOWN = -1  # The index of a cell that is no label.
RESERVED_COLUMNS = ("participant", *LOCATION_COLUMNS, *COMMON_LABEL_COLUMNS, "simulated", "table")


class NamedValues[T](dict[str, T]):
    """The design or the parameters, as `predict` receives them. A wrong name gets a suggestion."""

    def __missing__(self, name: str) -> T:
        raise LookupError(
            f"'{name}' is not defined, or is not numeric: predict receives no text, such as labels or a column of the"
            f" items with a cell that is no number. {suggest_name(name, self)}"
        )


class Design:
    """The result of a model's `build_design`, validated.

    A variable `DIM_label` gives a dimension other labels in each item, with "" where an item has no such option.
    """

    def __init__(self, model: Model, items: pd.DataFrame) -> None:
        self.model = model
        advice = "" if len(items.columns) else "\nThe study has no `items`, so the argument is None."
        with convert_user_errors(model.build_design, "build_design", advice):
            dataset = model.build_design(items.copy() if len(items.columns) else None)
        if not isinstance(dataset, xr.Dataset):
            raise InputError(f"build_design must return an xarray.Dataset, got {type(dataset).__name__}.")
        self.dataset = dataset
        # Holding each variant keeps its listener's id unique.
        self._predictions: dict[tuple, tuple[Variant, dict]] = {}
        self.coords = {str(dim): list(map(format_cell, dataset[dim].to_numpy().tolist())) for dim in dataset.sizes}
        for dim, labels in self.coords.items():
            if len(set(labels)) < len(labels) or not labels:
                duplicates = pd.Series(labels)[pd.Series(labels).duplicated()].head(3).tolist()
                raise InputError(
                    f"build_design: the dimension '{dim}' needs distinct labels, but repeats {duplicates}."
                )
        self.arrays = {
            str(name): dataset[name].astype(float)
            for name, array in dataset.variables.items()
            if array.dtype.kind in "biuf"
        }
        for name, array in self.arrays.items():
            if not np.isfinite(array).all():
                raise InputError(
                    f"build_design: '{name}' is NaN or infinite at {_describe_first_cell(~(abs(array) < np.inf))}."
                )

    def draw_parameters(self, variant: Variant, seed: int) -> dict[str, xr.DataArray]:
        """Return arbitrary values of the variant's parameters within their priors, with its fixed values."""
        rng, values = np.random.default_rng(seed), {}
        for parameter in self.list_parameters(variant):
            components = parameter.list_components(self.coords)
            lower, upper = parameter.to_link(parameter.typical)
            drawn = parameter.to_natural(rng.uniform(lower, upper, len(components)))
            flat = [
                variant.fixed.get(each.name, variant.fixed.get(parameter.name, x))
                for each, x in zip(components, drawn, strict=True)
            ]
            coords = {dim: self.dataset[dim] for dim in parameter.dims}
            array = xr.DataArray(np.reshape(flat, [len(labels) for labels in coords.values()]), coords, parameter.dims)
            values[parameter.name] = array / array.sum(parameter.dims[-1]) if parameter.link == "simplex" else array
        return values

    def list_parameters(self, variant: Variant) -> list[Parameter]:
        """Return the parameters that the variant's `predict` receives."""
        response_names = {
            each.name for name in self.model.responses for each in self.model.list_response_parameters(name).values()
        }
        return [each for each in (*self.model.parameters, *variant.parameters) if each.name not in response_names]

    def evaluate_at_seed(self, variant: Variant, seed: int = 0) -> dict[str, xr.DataArray]:
        """Return `evaluate_variant` at `draw_parameters`. Several checks read it, so it is computed once."""
        key = id(variant.listener), repr(variant.parameters), tuple(variant.fixed.items()), seed
        if key not in self._predictions:
            self._predictions[key] = variant, self.evaluate_variant(variant, self.draw_parameters(variant, seed))
        return self._predictions[key][1]

    def evaluate_variant(self, variant: Variant, parameters: Mapping[str, xr.DataArray]) -> dict[str, xr.DataArray]:
        """Return the prediction that each response reads, by response name."""
        assert variant.listener
        with convert_user_errors(variant.listener, "predict"), np.errstate(all="ignore"):
            results = variant.listener(NamedValues(self.arrays), NamedValues(parameters))
        if not isinstance(results, Mapping):
            raise InputError(f"predict must return a dict of arrays by name, got {type(results).__name__}.")
        predictions = {}
        for name, response in self.model.responses.items():
            subject = f"The response '{name}' reads the prediction '{response.prediction}'"
            if response.prediction not in results:
                raise InputError(
                    f"{subject}, which predict does not return. {suggest_name(response.prediction, results)}"
                )
            prediction = predictions[name] = xr.DataArray(results[response.prediction])
            if response.over and response.over not in prediction.dims:
                raise InputError(f"{subject} over '{response.over}', but its dimensions are {list(prediction.dims)}.")
            for dim, size in prediction.sizes.items():
                if size != self.dataset.sizes.get(dim):
                    raise InputError(
                        f"{subject}, whose dimension '{dim}' of length {size} is not one of the design's:"
                        f" {dict(self.dataset.sizes)}."
                    )
        return predictions

    @cached_property
    def context_dims(self) -> dict[str, list[str]]:
        """For each response, the dimensions that its trials name. One that has labels of another comes first."""
        contexts = {}
        for name, prediction in self.evaluate_at_seed(self.model.list_variants()[FULL_VARIANT]).items():
            parent_dims = [parent for dim in prediction.dims for parent in self.list_parent_dims(str(dim))]
            dims = dict.fromkeys([*parent_dims, *(dim for dim in self.coords if dim in prediction.dims)])
            contexts[name] = [dim for dim in dims if dim != self.model.responses[name].over]
            for column in (name, *contexts[name], *self.model.responses[name].when):
                if column in RESERVED_COLUMNS or column != normalize_column_name(column) or not column.isidentifier():
                    raise InputError(
                        f"'{column}' names a column, so it must be a lower-case identifier other than"
                        f" {', '.join(RESERVED_COLUMNS)}. Rename it in the model, and map your own name in `columns`."
                    )
        return contexts

    def list_condition_columns(self, response_names: Iterable[str]) -> list[str]:
        """Return the columns that define a condition of these responses."""
        responses = self.model.responses
        return list(
            dict.fromkeys(
                column for name in response_names for column in (*responses[name].when, *self.context_dims[name])
            )
        )

    def list_parent_dims(self, dim: str) -> list[str]:
        """Return the dimensions, such as `item`, that the labels of `dim` depend on."""
        return [str(parent) for parent in getattr(self.dataset.get(f"{dim}_label"), "dims", ()) if parent != dim]

    def get_options(self, dim: str, indices: Mapping[str, np.ndarray], trial_count: int) -> np.ndarray:
        """Return the labels of `dim` as label × trial. `indices` has each trial's index in its parent dimensions."""
        if parent_dims := self.list_parent_dims(dim):
            labels = self.dataset[f"{dim}_label"].transpose(*parent_dims, dim).to_numpy().astype(object)
            return labels[tuple(indices[parent] for parent in parent_dims)].T
        return np.broadcast_to(np.array(self.coords[dim], object)[:, None], (len(self.coords[dim]), trial_count))

    def index_cells(self, dim: str, cells: Sequence[str], indices: Mapping[str, np.ndarray]) -> np.ndarray:
        """Return the index in `dim` of each cell, apart from letter case and spacing, or else `UNKNOWN`."""
        options, result = self.get_options(dim, indices, len(cells)), np.empty(len(cells), int)
        keys = pd.DataFrame(
            {dim: np.asarray(cells, object), **{parent: indices[parent] for parent in self.list_parent_dims(dim)}}
        )
        for rows in keys.groupby(list(keys.columns)).indices.values():
            result[rows] = _find_label(cells[rows[0]], options[:, rows[0]].tolist())
        return result

    def index_contexts(self, response_name: str, trials: pd.DataFrame) -> dict[str, np.ndarray]:
        """Return each trial's index in each of the response's context dimensions."""
        indices: dict[str, np.ndarray] = {}
        for dim in self.context_dims[response_name]:
            indices[dim] = self.index_cells(dim, trials[dim].astype(str).tolist(), indices)
        return indices


def _find_label(cell: str, labels: list[str]) -> int:
    for normalize in (str, normalize_value, normalize_label):
        if cell and normalize(cell) in (normalized_labels := list(map(normalize, labels))):
            return normalized_labels.index(normalize(cell))
    return UNKNOWN


def _describe_first_cell(is_marked: xr.DataArray) -> str:
    """Return the labels of the first true element, as in "item = a, state = 2"."""
    position = np.unravel_index(is_marked.to_numpy().argmax(), is_marked.shape)
    labels = [
        f"{dim} = {is_marked[dim].to_numpy()[index]}" for dim, index in zip(is_marked.dims, position, strict=True)
    ]
    return ", ".join(labels) or "its only value"
