"""A variant's `predict` as a PyTensor graph that evaluates each distinct participant × context once."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pytensor.tensor as pt
import xarray as xr
from pytensor.graph import graph_replace, rewrite_graph
from pytensor.xtensor import as_xtensor

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.compilation.program import Program, Workspace
from rsa_models.compilation.rewrites import simplify_graph
from rsa_models.custom.design import Design, NamedValues
from rsa_models.custom.questions import ResponseTrials
from rsa_models.custom.user_errors import convert_user_errors
from rsa_models.exceptions import InputError
from rsa_models.model.parameter import Parameter
from rsa_models.model.variant import Variant

ROW = "participant × context"  # The dimension of the distinct combinations. No column can have this name.
MAX_ARRAY_SIZE = 20_000_000
# On a grid of participants × contexts, each term that depends on no participant is computed once. That outweighs
# its unused cells, up to this multiple of the cells that have trials.
MAX_GRID_EXCESS = 2
XTENSOR_ADVICE = (
    "\nThat line runs on xarray, but not on PyTensor, where arrays have no labels. Use arithmetic, .sum, .isel, .rename"
    " and the functions of `rsa`, and put anything else in build_design."
)


def _select_rows(arrays: Mapping[str, xr.DataArray], indices: Mapping[str, np.ndarray]) -> NamedValues[xr.DataArray]:
    indexers = {dim: xr.DataArray(index, dims=ROW) for dim, index in indices.items()}
    return NamedValues({name: array.isel(indexers, missing_dims="ignore") for name, array in arrays.items()})


def is_batch_dim(design: Design, variant: Variant, response_name: str, dim: str) -> bool:
    """Return whether the prediction for one label of `dim` uses no other label, as is usual for `item`."""
    assert variant.listener
    indices = {dim: np.array([len(design.coords[dim]) - 1, 0, 0])}
    expected = _select_rows(design.evaluate_at_seed(variant), indices)[response_name]
    inputs = (_select_rows(arrays, indices) for arrays in (design.arrays, design.draw_parameters(variant, 0)))
    try:
        with np.errstate(all="ignore"):
            actual = variant.listener(*inputs)[design.model.responses[response_name].prediction]
        return np.allclose(actual.transpose(*expected.dims), expected, rtol=1e-9, atol=1e-12, equal_nan=True)
    except Exception:  # The equations name that dimension, as a softmax over utterances does.
        return False


class PredictionGraph:
    """One response's prediction under one variant, as option × trial.

    Parameters
    ----------
    varying_names : collection of str
        The parameters whose values differ between units.
    unit_index : numpy.ndarray
        The unit of each trial that has the response.
    """

    def __init__(
        self,
        design: Design,
        variant: Variant,
        response_trials: ResponseTrials,
        varying_names: Collection[str],
        unit_index: np.ndarray,
    ) -> None:
        self._design, self._variant = design, variant
        self._response_trials, self._varying_names = response_trials, varying_names
        batch_dims = [
            dim for dim in response_trials.indices if is_batch_dim(design, variant, response_trials.question.name, dim)
        ]
        keys = [unit_index * bool(varying_names), *(response_trials.indices[dim] for dim in batch_dims)]
        grid_size = len(np.unique(keys[0])) * np.prod([len(design.coords[dim]) for dim in batch_dims], dtype=float)
        rows, self._row_index = np.unique(keys, axis=1, return_inverse=True)
        if grid_size <= MAX_GRID_EXCESS * rows.shape[1]:
            batch_dims, (rows, self._row_index) = [], np.unique(keys[:1], axis=1, return_inverse=True)
        self._row_units, self._row_indices = rows[0], dict(zip(batch_dims, rows[1:], strict=True))
        self._check_size()
        self._design_values: dict[Array, np.ndarray] = {}
        self._parameter_inputs: dict[str, Array] = {}
        self._workspaces: dict[tuple, Workspace] = {}
        self._output, self._trial_indices = self._trace_prediction()
        self._compare_with_xarray(unit_index)

    def _compare_with_xarray(self, unit_index: np.ndarray) -> None:
        """Refuse equations whose graph differs from their value on xarray, with two sets of values across the units."""
        design, variant, response_trials = self._design, self._variant, self._response_trials
        first, other = (design.draw_parameters(variant, seed) for seed in (0, 1))
        second = first | {name: other[name] for name in self._varying_names}
        uses_second = np.arange(unit_index.max() + 1) % 2 == 1
        inputs = {}
        for name, array in first.items():
            flat_first, flat_second = (
                np.ravel(each[name]) if array.ndim else np.asarray(each[name], float) for each in (first, second)
            )
            is_varying = name in self._varying_names
            inputs[name] = (
                np.where(uses_second, flat_second[..., None], flat_first[..., None]) if is_varying else flat_first
            )
        first_prediction = design.evaluate_at_seed(variant)
        second_prediction = design.evaluate_variant(variant, second) if self._varying_names else first_prediction
        first_expected, second_expected = (
            response_trials.gather_prediction(each[response_trials.question.name])
            for each in (first_prediction, second_prediction)
        )
        expected = np.where(uses_second[unit_index], second_expected, first_expected)
        with convert_user_errors(variant.listener, "predict", XTENSOR_ADVICE):
            is_equal = np.isclose(self.compute_prediction(NUMPY, inputs), expected, rtol=1e-6, atol=1e-9).all(axis=0)
        if not is_equal.all():
            raise InputError(
                f"For {response_trials.describe_trial(int(is_equal.argmin()))}: the prediction"
                f" '{response_trials.spec.prediction}' has"
                " another value in the PyMC model than on xarray. There, arrays have a further dimension for"
                " participants, and align by position. Name the dimensions of every .sum, .mean and .max, and reorder"
                " no dimension."
            )

    def _check_size(self) -> None:
        sizes = {dim: len(labels) for dim, labels in self._design.coords.items() if dim not in self._row_indices}
        prediction_dims = [self._response_trials.spec.over, *self._response_trials.indices]
        dim_sets = [prediction_dims, *(array.dims for array in self._design.arrays.values())]
        size = len(self._row_units) * max(int(np.prod([sizes.get(str(dim), 1) for dim in dims])) for dims in dim_sets)
        if size > MAX_ARRAY_SIZE:
            prediction = self._response_trials.spec.prediction
            raise InputError(
                f"The prediction '{prediction}' needs arrays of {size:,} values, past the limit of"
                f" {MAX_ARRAY_SIZE:,}. Use fewer labels, or share parameters between participants."
            )

    def _build_design_input(self, array: xr.DataArray) -> Array:
        if not array.ndim:
            return as_xtensor(np.float64(array), dims=())
        array = array.transpose(..., ROW, missing_dims="ignore")
        placeholder = pt.tensor(dtype="float64", shape=(None,) * array.ndim)
        self._design_values[placeholder] = np.ascontiguousarray(array)
        return as_xtensor(placeholder, dims=list(map(str, array.dims)))

    def _build_parameter_input(self, parameter: Parameter) -> Array:
        """Its placeholder takes the components flat, and after them the units if it varies."""
        is_varying = parameter.name in self._varying_names
        shape = [len(self._design.coords[dim]) for dim in parameter.dims]
        placeholder = pt.tensor(dtype="float64", shape=(None,) * (bool(shape) + is_varying))
        self._parameter_inputs[parameter.name] = placeholder
        array = placeholder.reshape((*shape, *[-1] * is_varying)) if len(shape) > 1 else placeholder
        if parameter.link == "simplex":
            array = array / array.sum(axis=len(shape) - 1, keepdims=True)
        # Index every axis at once, so that a batch dimension and the units share the rows.
        index_arrays = [
            xr.DataArray(self._row_indices[dim], dims=ROW)
            if dim in self._row_indices
            else xr.DataArray(np.arange(size), dims=dim)
            for dim, size in zip(parameter.dims, shape, strict=True)
        ]
        if is_varying:
            index_arrays.append(xr.DataArray(self._row_units, dims=ROW))
        if not any(ROW in each.dims for each in index_arrays):
            return as_xtensor(array, dims=parameter.dims)
        indices = [each.transpose(..., ROW) for each in xr.broadcast(*index_arrays)]
        index_inputs = [pt.tensor(dtype="int64", shape=(None,) * each.ndim) for each in indices]
        self._design_values |= {
            key: np.ascontiguousarray(each) for key, each in zip(index_inputs, indices, strict=True)
        }
        return as_xtensor(array[tuple(index_inputs)], dims=list(map(str, indices[0].dims)))

    def _trace_prediction(self) -> tuple[Array, tuple[np.ndarray, ...]]:
        """Return the prediction, and for each of its axes the index of each option on each trial."""
        design, variant, response_trials = self._design, self._variant, self._response_trials
        assert variant.listener
        row_arrays = _select_rows(design.arrays, self._row_indices)
        design_inputs = NamedValues({name: self._build_design_input(array) for name, array in row_arrays.items()})
        parameters = NamedValues(
            {each.name: self._build_parameter_input(each) for each in design.list_parameters(variant)}
        )
        with convert_user_errors(variant.listener, "predict", XTENSOR_ADVICE):
            prediction = as_xtensor(variant.listener(design_inputs, parameters)[response_trials.spec.prediction])
        output: Array = rewrite_graph(prediction.values.astype("float64"), include=("lower_xtensor",), clone=False)
        indices = {ROW: self._row_index, **response_trials.option_indices}
        shape = response_trials.question.options.shape
        return output[None], (np.zeros(shape, int), *(np.broadcast_to(indices[dim], shape) for dim in prediction.dims))

    def _compile_numpy_function(self, inputs: Sequence[np.ndarray]) -> Workspace:
        constants = {key: pt.constant(value, dtype=key.dtype) for key, value in self._design_values.items()}
        output: Array = graph_replace(self._output, constants, strict=False)
        input_shapes = dict(zip(self._parameter_inputs.values(), map(np.shape, inputs), strict=True))
        return Workspace(Program(input_shapes, simplify_graph([output[self._trial_indices]])))

    def compute_prediction(self, xp: Arrays, parameters: Mapping[str, Array]) -> Array:
        """Evaluate the graph. Each parameter has its components flat on one axis, and then its units if it varies."""
        if xp is NUMPY:
            inputs = [parameters[name] for name in self._parameter_inputs]
            shapes = tuple(map(np.shape, inputs))
            if shapes not in self._workspaces:
                self._workspaces[shapes] = self._compile_numpy_function(inputs)
            return self._workspaces[shapes].compute_outputs(*inputs)[0]
        replacements = {key: xp.convert_constant(value) for key, value in self._design_values.items()}
        replacements |= {key: parameters[name] for name, key in self._parameter_inputs.items()}
        output: Array = graph_replace(self._output, replacements, strict=False)
        return output[tuple(map(xp.convert_constant, self._trial_indices))]
