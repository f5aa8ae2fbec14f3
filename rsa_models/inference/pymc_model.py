"""A hierarchical model as a PyMC model, with an observed variable for each response."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import batched, chain

import numpy as np
import pymc as pm
import xarray as xr

from rsa_models.arrays import Array
from rsa_models.compilation.ops import Tensors
from rsa_models.inference.centring import Centring, Warp, build_initial_centring
from rsa_models.inference.observations import MIXTURE_VARIABLE, ParticipantLayout, build_observed_variables
from rsa_models.model import mixture
from rsa_models.model.draws import State
from rsa_models.model.hierarchical import HierarchicalModel, ResponseInputs
from rsa_models.model.population import Population
from rsa_models.model.trial_model import Response

TRIAL_WEIGHT = "trial_weight"


def _unwarp_participants(xp: Tensors, population: Population, warp: Warp, state: State) -> Array:
    """Return the participants' values, and move their normal prior from the warped values to them."""
    mean = population.compute_participant_means(xp, state.population)
    spread = population.compute_spreads(xp, state.population)
    values, derivative = warp.to_values(xp, state.participants, spread)
    log_prior_ratio = ((state.participants - mean) ** 2 - (values - mean) ** 2) / (2 * spread**2)
    pm.Potential("change of variable", log_prior_ratio + xp.log(derivative))
    return values


def _add_latent_variables(xp: Tensors, population: Population, centring: Centring, warp: Warp | None) -> State:
    register_variable = pm.modelcontext(None).register_rv
    prior = pm.Normal.dist(xp.convert_constant(population.prior_mean), xp.convert_constant(population.prior_sd))
    terms = register_variable(prior, "population", dims=("term",))
    participants = None
    if population.varying:
        coordinates = centring.compute_coordinates(xp, population, terms)
        offset_prior = pm.Normal.dist(coordinates.offset_mean, coordinates.offset_sd)
        offset = register_variable(offset_prior, "offset", dims=("parameter", "participant"))
        participants = coordinates.to_values(offset)
        if warp and warp.curvature.any():
            participants = _unwarp_participants(xp, population, warp, State(terms, participants))
        for row, parameter in enumerate(population.varying):
            value = population.to_reported(row, participants[row], participants.T, xp)
            pm.Deterministic(f"{parameter.name}_participant", value, dims="participant")
    for row, parameter in enumerate(population.parameters):
        pm.Deterministic(parameter.name, population.to_reported(row, terms[row], terms, xp))
    return State(terms, participants)


def _add_observed_variable(
    observed: xr.DataArray,
    inputs: Sequence[ResponseInputs],
    shared_inputs: Sequence[Array],
    compute_logp: Callable[..., Array],
    simulate: Callable[..., np.ndarray],
) -> None:
    """Add a variable whose first dimension indexes the observations.

    `compute_logp` takes the value, and `simulate` a random generator. Both then take `inputs` and `shared_inputs`.
    """
    flat_inputs = [tensor for each in inputs for tensor in (each.prediction, *each.arguments.values())]
    flat_inputs += shared_inputs

    def unflatten_inputs(arrays: Sequence[Array]) -> tuple:
        # PyMC gives every input a leading batch axis of length 1.
        unbatched = (
            array.squeeze(0) if array.ndim > original.ndim else array
            for array, original in zip(arrays, flat_inputs, strict=True)
        )
        restored = [
            ResponseInputs(next(unbatched), {name: next(unbatched) for name in each.arguments}) for each in inputs
        ]
        return restored, *unbatched

    name, dims = str(observed.name), tuple(map(str, observed.dims))
    # The first parameter only gives the variable its shape. The others are whole arrays, with no batch dimension.
    support = f"({','.join(f'support_{axis}' for axis in range(1, observed.ndim))})"
    cores = [f"({','.join(f'input_{index}_{axis}' for axis in range(x.ndim))})" for index, x in enumerate(flat_inputs)]
    pm.CustomDist(
        name,
        np.zeros(observed.shape),
        *flat_inputs,
        logp=lambda value, _, *arrays: compute_logp(value, *unflatten_inputs(arrays)),
        random=lambda _, *arrays, rng, size: simulate(rng, *unflatten_inputs(arrays)),
        signature=f"{','.join([support, *cores])}->{support}",
        dims=dims,
        shape=observed.shape,
        observed=pm.Data(f"{name}_data", observed.to_numpy(), dims=dims, shape=observed.shape),
    )


def _add_response(
    xp: Tensors, response: Response, observed: xr.DataArray, inputs: ResponseInputs, weights: Array = 1.0
) -> None:
    def compute_logp(value: Array, inputs: list[ResponseInputs], weights: Array) -> Array:
        return weights * response.distribution.compute_log_likelihood(xp, value.T, *inputs[0])

    def simulate_responses(rng: np.random.Generator, inputs: list[ResponseInputs], weights: np.ndarray) -> np.ndarray:
        return response.distribution.simulate_responses(*inputs[0], rng).T

    _add_observed_variable(observed, [inputs], [xp.as_tensor(weights)], compute_logp, simulate_responses)


def _add_mixture(
    xp: Tensors,
    model_spec: HierarchicalModel,
    observed: xr.DataArray,
    inputs: list[list[ResponseInputs]],
    shares: Array,
    weights: Array,
) -> None:
    responses, layout = model_spec.trial_model.responses, ParticipantLayout.from_model(model_spec)

    def split_components(inputs: list[ResponseInputs]) -> list[list[ResponseInputs]]:
        return [list(batch) for batch in batched(inputs, len(responses))]

    def compute_logp(value: Array, inputs: list[ResponseInputs], shares: Array, weights: Array) -> Array:
        values = layout.split_responses(xp, value)
        scores = [
            sum(
                response.distribution.compute_log_likelihood(xp, response_value, *response_inputs)
                for response, response_value, response_inputs in zip(responses, values, component_inputs, strict=True)
            )
            for component_inputs in split_components(inputs)
        ]
        joint = mixture.compute_joint_log_probabilities(xp, shares, scores, weights, model_spec.participant_index)
        return reduce(xp.logaddexp, joint)

    def simulate_responses(
        rng: np.random.Generator, inputs: list[ResponseInputs], shares: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        return layout.stack_responses(
            model_spec.simulate_scored_responses(split_components(inputs), shares[:, None], rng)
        )

    _add_observed_variable(observed, list(chain(*inputs)), [shares, weights], compute_logp, simulate_responses)


def build_pymc_model(
    model_spec: HierarchicalModel,
    weights: np.ndarray | None = None,
    centring: Centring | None = None,
    warp: Warp | None = None,
) -> pm.Model:
    """Build the PyMC model.

    Parameters
    ----------
    model_spec : HierarchicalModel
        The model.
    weights : numpy.ndarray, optional
        The number of times that each trial's scored responses count, which is 0 if they are held out.
    centring : Centring, optional
        The coordinates of `offset`. By default, those for data as informative as the prior.
    warp : Warp, optional
        A further change of coordinates. PyMC cannot draw from the prior of a model that has one.
    """
    population, trial_model = model_spec.population, model_spec.trial_model
    observed = build_observed_variables(model_spec, trial_model.observed)
    coords = {
        **{str(dim): list(labels.to_numpy()) for dim, labels in observed.coords.items()},
        "term": population.labels,
        "parameter": [parameter.name for parameter in population.varying],
        "participant": list(model_spec.participants),
        "trial": range(model_spec.trial_count),
    }
    xp = Tensors()
    with pm.Model(coords=coords, check_bounds=False) as model:
        state = _add_latent_variables(xp, population, centring or build_initial_centring(population), warp)
        values = model_spec.compute_values(xp, state)
        weights = np.ones(model_spec.trial_count) if weights is None else weights
        trial_weight = pm.Data(TRIAL_WEIGHT, weights, dims="trial", shape=weights.shape)
        inputs = [model_spec.compute_scored_inputs(xp, values, component) for component in model_spec.components]
        if model_spec.is_mixture:
            shares = mixture.compute_shares(xp, values, model_spec.component_names)
            _add_mixture(xp, model_spec, observed[MIXTURE_VARIABLE], inputs, shares, trial_weight)
        else:
            for response, response_inputs in zip(trial_model.responses, inputs[0], strict=True):
                _add_response(xp, response, observed[response.name], response_inputs, trial_weight)
        for readout, readout_inputs in zip(
            trial_model.readouts, model_spec.compute_readout_inputs(xp, values), strict=True
        ):
            _add_response(xp, readout, observed[readout.name], readout_inputs)
    return model
