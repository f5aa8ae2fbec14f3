"""One variant on one data set: a family's trial model joined to a population model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.config.schema import Study
from rsa_models.dataset import Dataset, find_anonymous_trials
from rsa_models.model import mixture
from rsa_models.model.draws import State
from rsa_models.model.family import FULL_VARIANT, ModelFamily
from rsa_models.model.population import Population
from rsa_models.model.trial_model import Response, TrialModel, Values
from rsa_models.model.variant import Variant


class ResponseInputs(NamedTuple):
    """What a response model takes, for every trial."""

    prediction: Array
    arguments: Mapping[str, Array]


class LogLikelihood(NamedTuple):
    """The log-likelihood at one state. In a mixture, a trial's terms are given its participant's other trials."""

    by_trial: np.ndarray  # Of the scored responses together.
    by_response: np.ndarray  # Scored response × trial.
    total: float  # Of the weighted trials and the readouts.
    component_probabilities: np.ndarray  # Component × participant.


@dataclass(frozen=True)
class HierarchicalModel:
    """A variant as a hierarchical model. `assembly.assemble_model` builds one.

    Parameters
    ----------
    name : str
        The name of the variant.
    components : sequence of Variant
        The variant, followed in a mixture by those that it is mixed with. `fixed` has no group names here.
    constants : mapping of str to float
        The value of each parameter that is not fitted.
    unit_index : numpy.ndarray
        The unit of each trial.
    first_component_name : str
        What a mixture calls its first component.
    build_trial_model : callable
        Called on first use of the likelihood, so that a stored fit's estimates need none of the model's code.
    """

    family: ModelFamily
    study: Study
    data: Dataset
    name: str
    components: Sequence[Variant]
    population: Population
    constants: Mapping[str, float]
    unit_index: np.ndarray
    build_trial_model: Callable[[], TrialModel]
    first_component_name: str = FULL_VARIANT

    @cached_property
    def trial_model(self) -> TrialModel:
        return self.build_trial_model()

    @cached_property
    def participant_index(self) -> np.ndarray:
        """The participant of each trial, as an index into `participants`."""
        return self.population.participant_of_unit[self.unit_index]

    @cached_property
    def cluster_index(self) -> np.ndarray:
        """The independent unit of each trial: its participant or, in a table with a single id, the trial itself."""
        own_index = len(self.participants) + np.arange(self.trial_count)
        return pd.factorize(np.where(find_anonymous_trials(self.data.trials), own_index, self.participant_index))[0]

    @cached_property
    def participants(self) -> pd.Index:
        return pd.factorize(self.data.trials["participant"], sort=True)[1]

    @property
    def trial_count(self) -> int:
        return len(self.unit_index)

    @property
    def variant(self) -> Variant:
        return self.components[0]

    @property
    def is_mixture(self) -> bool:
        return len(self.components) > 1

    @property
    def component_names(self) -> list[str]:
        return [self.first_component_name, *self.variant.other_components]

    def _broadcast_constants(self, xp: Arrays, constants: Mapping[str, float]) -> dict[str, Array]:
        return {name: xp.convert_constant(value * self.population.unit_ones) for name, value in constants.items()}

    def compute_values(self, xp: Arrays, state: State) -> dict[str, Array]:
        """Return every parameter on its natural scale, with one value a unit."""
        return self._broadcast_constants(xp, self.constants) | self.population.compute_values(xp, state)

    def _gather_arguments(self, xp: Arrays, values: Values, response: Response, component: Variant) -> dict[str, Array]:
        values = {**values, **self._broadcast_constants(xp, component.fixed)}
        return {
            argument: values[name][xp.convert_constant(self.unit_index)]
            for argument, name in response.arguments.items()
        }

    def predict_trials(self, xp: Arrays, values: Values, component: Variant) -> Array:
        """Return one component's prediction, as output × trial."""
        return self.trial_model.predict(xp, {**values, **self._broadcast_constants(xp, component.fixed)}, component)

    def compute_scored_inputs(self, xp: Arrays, values: Values, component: Variant) -> list[ResponseInputs]:
        """Return the inputs of each scored response under one component."""
        prediction = self.predict_trials(xp, values, component)
        return [
            ResponseInputs(
                response.select_prediction(prediction), self._gather_arguments(xp, values, response, component)
            )
            for response in self.trial_model.responses
        ]

    def compute_readout_inputs(self, xp: Arrays, values: Values) -> list[ResponseInputs]:
        """Return the inputs of each readout. A lesion changes only the listener, so `predict` sees no fixed value."""
        return [
            ResponseInputs(readout.predict(xp, values), self._gather_arguments(xp, values, readout, self.variant))
            for readout in self.trial_model.readouts
        ]

    def compute_log_likelihood(self, values: Values, weights: np.ndarray | None = None) -> LogLikelihood:
        """Evaluate the likelihood in NumPy. Trials whose weight is 0 are held out."""
        weights = np.ones(self.trial_count) if weights is None else weights
        trial_model = self.trial_model
        readout_total = np.sum(_score_responses(trial_model.readouts, self.compute_readout_inputs(NUMPY, values)))
        response_scores = np.array(
            [
                _score_responses(trial_model.responses, self.compute_scored_inputs(NUMPY, values, component))
                for component in self.components
            ]
        )
        scores = response_scores.sum(axis=1)  # Component × trial.
        if not self.is_mixture:
            return LogLikelihood(
                scores[0], response_scores[0], weights @ scores[0] + readout_total, np.ones((1, len(self.participants)))
            )

        shares = mixture.compute_shares(NUMPY, values, self.component_names)
        joint = np.array(
            mixture.compute_joint_log_probabilities(NUMPY, shares, list(scores), weights, self.participant_index)
        )
        log_membership = mixture.condition_on_other_trials(joint, scores, weights, self.participant_index)
        marginal = np.logaddexp.reduce(joint)
        return LogLikelihood(
            by_trial=np.logaddexp.reduce(log_membership + scores),
            by_response=np.logaddexp.reduce(log_membership[:, None] + response_scores),
            total=marginal.sum() + readout_total,
            component_probabilities=np.exp(joint - marginal),
        )

    def simulate_responses(
        self, state: State, rng: np.random.Generator, weights: np.ndarray | None = None
    ) -> dict[str, np.ndarray]:
        """Simulate every response, by name.

        In a mixture, a participant's component is drawn given the trials of weight 1, or from the shares if there are
        no `weights`.
        """
        values = self.compute_values(NUMPY, state)
        inputs = [self.compute_scored_inputs(NUMPY, values, component) for component in self.components]
        if self.is_mixture and weights is not None:
            probabilities = self.compute_log_likelihood(values, weights).component_probabilities
        else:
            probabilities = mixture.compute_shares(NUMPY, values, self.component_names)[:, None]
        scored = self.simulate_scored_responses(inputs, probabilities, rng)
        readouts = _simulate_each(self.trial_model.readouts, self.compute_readout_inputs(NUMPY, values), rng)
        return dict(zip(self.trial_model.observed, [*scored, *readouts], strict=True))

    def simulate_scored_responses(
        self,
        inputs: Sequence[Sequence[ResponseInputs]],
        component_probabilities: np.ndarray,
        rng: np.random.Generator,
    ) -> list[np.ndarray]:
        """Simulate each scored response, from the `inputs` of each component."""
        by_component = [_simulate_each(self.trial_model.responses, each, rng) for each in inputs]
        if not self.is_mixture:
            return by_component[0]
        component_index = mixture.draw_components(component_probabilities, len(self.participants), rng)
        return [np.choose(component_index[self.participant_index], each) for each in zip(*by_component, strict=True)]

    def simulate_dataset(self, state: State, rng: np.random.Generator) -> Dataset:
        """Return the same design with simulated responses."""
        simulated = self.simulate_responses(state, rng)
        columns: dict[str, np.ndarray] = {}
        for response in self.trial_model.all_responses:
            columns |= response.to_columns(simulated[response.name])
        return replace(self.data, trials=self.data.trials.assign(**columns, simulated="yes"))


def _score_responses(responses: Sequence[Response], inputs: Sequence[ResponseInputs]) -> list[np.ndarray]:
    return [
        response.distribution.compute_log_likelihood(NUMPY, response.observed, *response_inputs)
        for response, response_inputs in zip(responses, inputs, strict=True)
    ]


def _simulate_each(
    responses: Sequence[Response], inputs: Sequence[ResponseInputs], rng: np.random.Generator
) -> list[np.ndarray]:
    return [
        response.distribution.simulate_responses(*response_inputs, rng)
        for response, response_inputs in zip(responses, inputs, strict=True)
    ]
