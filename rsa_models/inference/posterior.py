"""A model's posterior density, and the coordinates in which it is sampled."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pytensor
import pytensor.tensor as pt

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.compilation.ops import Tensors
from rsa_models.compilation.program import Program, Workspace
from rsa_models.compilation.rewrites import simplify_graph
from rsa_models.inference.aggregation import aggregate_trials
from rsa_models.inference.centring import Centring, Warp, build_initial_centring, estimate_centring
from rsa_models.inference.log_density import LogDensity
from rsa_models.inference.pymc_model import TRIAL_WEIGHT, build_pymc_model
from rsa_models.inference.rotation import estimate_axes
from rsa_models.model.draws import Draws, State
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.model.population import Population

MAX_INITIAL_OFFSET = 0.3


@dataclass(frozen=True)
class Parameterization:
    """The map between a `State` and a point of the sampler: the rotated population terms, and then the offsets."""

    population: Population
    axes: Array
    centring: Centring
    warp: Warp

    @classmethod
    def from_draws(cls, population: Population, draws: Draws | None) -> Self:
        """Return the parameterisation estimated from `draws` or, without any, from the prior."""
        warp = Warp.from_population(population)
        if draws is None:
            return cls(
                population, np.eye(population.hyperparameter_terms.stop), build_initial_centring(population), warp
            )
        axes = estimate_axes(draws.population[..., population.hyperparameter_terms])
        return cls(population, axes, estimate_centring(population, draws, warp), warp)

    @property
    def arrays(self) -> list[Array]:
        """`axes` and the arrays of `centring`, which are inputs of the compiled programs."""
        return [self.axes, *self.centring]

    def _build_point(self, terms: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        hyperparameters, scores = np.split(terms, [len(self.axes)])
        return np.concatenate([np.linalg.solve(self.axes, hyperparameters), scores, offsets], axis=None)

    def to_point(self, state: State) -> np.ndarray:
        warped = self.warp.to_warped(state.participants, self.population.compute_spreads(NUMPY, state.population))
        coordinates = self.centring.compute_coordinates(NUMPY, self.population, state.population)
        return self._build_point(state.population, coordinates.to_offsets(warped))

    def to_state(self, point: Array, xp: Arrays = NUMPY) -> State:
        population, term_count = self.population, len(self.population.labels)
        hyperparameter_count = population.hyperparameter_terms.stop
        hyperparameters = xp.convert_constant(self.axes) @ point[:hyperparameter_count]
        terms = xp.concatenate([hyperparameters, point[hyperparameter_count:term_count]])
        offsets = point[term_count:].reshape(population.participant_shape)
        warped = self.centring.compute_coordinates(xp, population, terms).to_values(offsets)
        return State(terms, self.warp.to_values(xp, warped, population.compute_spreads(xp, terms))[0])

    def draw_initial_point(self, rng: np.random.Generator) -> np.ndarray:
        """Draw a point near the prior's mean."""
        population = self.population
        jitter = np.minimum(population.prior_sd, 1) * rng.uniform(-1, 1, len(population.labels))
        offsets = rng.uniform(-MAX_INITIAL_OFFSET, MAX_INITIAL_OFFSET, population.participant_shape)
        return self._build_point(population.prior_mean + jitter, offsets)


class Posterior:
    """A model's posterior density, which is differentiated once for all its runs.

    Attributes
    ----------
    aggregation : Aggregation
        The model's distinct trials.
    """

    def __init__(self, model_spec: HierarchicalModel) -> None:
        self.model_spec, self.aggregation = model_spec, aggregate_trials(model_spec)
        population = model_spec.population
        initial = Parameterization.from_draws(population, None)
        axes, *centring = variables = [pytensor.shared(array, shape=array.shape) for array in initial.arrays]
        symbolic = replace(initial, axes=axes, centring=Centring(*centring))
        self._model = build_pymc_model(self.aggregation.model_spec, centring=symbolic.centring, warp=symbolic.warp)
        self._log_density = LogDensity(self._model, axes, variables)

        # In NumPy, `to_state` costs a third as much as sampling a small model.
        point = pt.tensor(dtype="float64", shape=(population.coordinate_count,))
        input_shapes = {variable: variable.type.shape for variable in (point, *variables)}
        self._state_program = Program(input_shapes, simplify_graph(symbolic.to_state(point, Tensors())))

    def _compile_weighted_program(self, weights: np.ndarray | None) -> Program:
        self._model[TRIAL_WEIGHT].set_value(self.aggregation.count_trials(weights))
        return self._log_density.compile_program()

    @cached_property
    def _unweighted_program(self) -> Program:
        return self._compile_weighted_program(None)

    def create_density_workspaces(
        self, parameterization: Parameterization, weights: np.ndarray | None = None, count: int = 1
    ) -> list[Workspace]:
        """Return workspaces for the log-density of a point and its gradient, without the trials whose weight is 0."""
        program = self._unweighted_program if weights is None else self._compile_weighted_program(weights)
        return [Workspace(program, parameterization.arrays) for _ in range(count)]

    def create_state_workspace(self, parameterization: Parameterization) -> Workspace:
        """Return a workspace for `parameterization.to_state`."""
        return Workspace(self._state_program, parameterization.arrays)
