"""The listener of Goodman & Stuhlmüller (2013).

Of N objects, s have a property. The speaker has access to a of them, observes o with the property, and says w.

    P(s)         = Binomial(s; N, base_rate)                 Situation.prior
    P(o | s, a)  = Hypergeometric                            design.compute_observation_probabilities
    Plex(s | w)  = uniform over the states where w is true   Situation.truth, Design.utility
    S(w | o, a)  ∝ exp(alpha · (ln Plex(s | w) − cost))      Situation.choice_probabilities
    S(w | s, a)  = Σ_o S(w | o, a) P(o | s, a)               Situation.speaker
    S_k          = k · S(w | s, N) + (1 − k) · S(w | s, a)   Situation.mix_with_knowing_speaker
    L(s | w, a)  ∝ S_k · P(s)                                Situation.infer
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.exceptions import InputError
from rsa_models.implicature.design import Costs, Design, SpeakerTable
from rsa_models.implicature.lexicon import MAX_OBJECTS, Lexicon, Scales
from rsa_models.ranges import require_range

# These floors keep 0/0 out of values and gradients, and give a word that is never said a uniform belief.
MIN_PRIOR_PROBABILITY = 1e-100
MIN_JOINT_PROBABILITY = 1e-140
MIN_REPORTED_PROBABILITY = 1e-50  # A belief below this is an artefact of the floors, and is reported as 0.
MIN_LOG_WEIGHT = -330.0


@dataclass
class Situation:
    """The terms of the model for every trial at once, each as state × trial.

    A variant's listener is a function of one `Situation`. To evaluate it at chosen parameter values,
    call it on `Situation(NUMPY, design, values)`.

    Parameters
    ----------
    xp
        The array namespace: NumPy for plain predictions, PyTensor inside a PyMC model.
    design
        Each trial's word, access and unit.
    values
        Each parameter's values, one for each unit.
    measured_prior
        P(s) as state × trial, which replaces the binomial prior.
    """

    xp: Arrays
    design: Design
    values: Mapping[str, Array]
    measured_prior: np.ndarray | None = None

    def parameter(self, name: str) -> Array:
        """Return the value of the parameter `name` on each trial."""
        return self.values[name][self.xp.convert_constant(self.design.unit_index)]

    @cached_property
    def prior(self) -> Array:
        """P(s) = Binomial(s; N, base_rate), unless it was measured."""
        xp, design = self.xp, self.design
        if self.measured_prior is not None:
            return xp.convert_constant(self.measured_prior) + MIN_PRIOR_PROBABILITY
        base_rate = self.values["base_rate"]
        log_successes = design.states * xp.log(base_rate)
        log_failures = (design.n_objects - design.states) * xp.log1p(-base_rate)
        binomial = xp.exp(design.log_binomial_coefficients + log_successes + log_failures)
        return (binomial + MIN_PRIOR_PROBABILITY)[:, xp.convert_constant(design.unit_index)]

    @cached_property
    def truth(self) -> Array:
        """1 in the states where the trial's word is true, and 0 elsewhere."""
        return self.xp.convert_constant(self.design.truth)

    @cached_property
    def choice_probabilities(self) -> Array:
        """S(w | o, a) ∝ exp(alpha · (ln Plex(s | w) − cost)) over the words known to be true, as choice × unit."""
        xp, design = self.xp, self.design
        utility = xp.convert_constant(design.utility)
        for cost_name, is_costly_word in design.latent_costs.items():
            utility = utility - xp.convert_constant(is_costly_word) * self.values[cost_name]
        alpha = xp.minimum(self.values["alpha"], xp.convert_constant(design.max_alpha))
        log_weight = alpha * utility
        if design.latent_costs:  # max_alpha does not account for latent costs, so exp() could underflow.
            log_weight = xp.maximum(log_weight, MIN_LOG_WEIGHT)
        weight = xp.exp(log_weight)
        return (xp.convert_constant(design.is_chosen) @ weight) / (xp.convert_constant(design.is_alternative) @ weight)

    @cached_property
    def speaker(self) -> Array:
        """S(w | s, a) = Σ_o S(w | o, a) P(o | s, a)."""
        return self._sum_over_observations(self.design.actual_access_table)

    @cached_property
    def knowing_speaker(self) -> Array:
        """S(w | s, N): the speaker with access to every object."""
        return self._sum_over_observations(self.design.full_access_table)

    @cached_property
    def sampling_speaker(self) -> Array:
        """Σ_o P(o | s, a) Σ_s' P(s' | o, a) S(w | s', N): she samples a state s', and speaks as if she knew it."""
        xp, table = self.xp, self.design.observation_table

        def sum_over_states(values: Array) -> Array:
            return xp.contract(table.state_by_observation, table.table_index, values, table.flat_index)

        word_and_observation = sum_over_states(self.prior * self.knowing_speaker)  # P(w, o | a)
        observation = sum_over_states(self.prior)  # P(o | a)
        word_given_observation = word_and_observation / (observation + MIN_JOINT_PROBABILITY)
        return xp.contract(table.observation_by_state, table.table_index, word_given_observation, table.flat_index)

    def mix_with_knowing_speaker(self, speaker: Array) -> Array:
        """Return k · S(w | s, N) + (1 − k) · `speaker`, where k is the parameter `knowledge`."""
        knowledge = self.parameter("knowledge")
        return knowledge * self.knowing_speaker + (1 - knowledge) * speaker

    def infer(self, speaker: Array) -> Array:
        """Return L(s | w, a) ∝ `speaker` · P(s)."""
        joint = speaker * self.prior + MIN_JOINT_PROBABILITY
        return joint / joint.sum(axis=0)

    def _sum_over_observations(self, table: SpeakerTable) -> Array:
        return self.xp.contract(table.probabilities, table.table_index, self.choice_probabilities, table.choice_index)


def full(trial: Situation) -> Array:
    """Return the belief L(s | w, a) of the unlesioned listener, as state × trial."""
    return trial.infer(trial.mix_with_knowing_speaker(trial.speaker))


def listener(
    word: str | int,
    access: int,
    alpha: ArrayLike = 3.4,
    base_rate: ArrayLike = 0.62,
    n_objects: int = 3,
    knowledge: ArrayLike = 0.0,
    *,
    lexicon: Scales | None = None,
    costs: Costs | None = None,
    prior: ArrayLike | None = None,
) -> np.ndarray:
    """Compute the listener's belief over states on hearing `word`.

    `alpha`, `base_rate` and `knowledge` may be arrays, which broadcast.

    Parameters
    ----------
    word
        The utterance, such as "some", "two" or 2.
    access
        The number of objects that the speaker observed.
    alpha
        The speaker's rationality, at least 0.
    base_rate
        The probability that one object has the property, in (0, 1).
    n_objects
        The number of objects, N.
    knowledge
        The probability that the speaker knows the state whatever her access, in [0, 1].
    lexicon, costs
        As in a study's config. By default, quantifiers and lower-bound numerals with no costs.
    prior
        One weight for each state, which replaces the binomial prior.

    Returns
    -------
    numpy.ndarray
        The probability of each state from 0 to `n_objects`, on the last axis.

    Raises
    ------
    InputError
        If an argument is out of range, or the speaker never says `word`.

    Examples
    --------
    >>> listener("one", access=2).round(2)
    array([0.  , 0.33, 0.59, 0.09])
    """
    if not 1 <= n_objects <= MAX_OBJECTS:
        raise InputError(f"n_objects must be from 1 to {MAX_OBJECTS}, got {n_objects}.")
    if access not in range(n_objects + 1):
        raise InputError(f"access must be an integer from 0 to {n_objects}, got {access}.")
    alphas, base_rates, knowledges = np.broadcast_arrays(alpha, base_rate, knowledge)
    values = {
        "alpha": require_range("alpha", alphas, 0, np.inf),
        "base_rate": require_range("base_rate", base_rates, 0, 1, is_open=True),
        "knowledge": require_range("knowledge", knowledges, 0, 1),
    }
    measured_prior = None if prior is None else _validate_prior(prior, n_objects)

    # Each combination of parameter values is one unit, with one trial.
    unit_index = np.arange(alphas.size)
    study_lexicon = Lexicon.build(n_objects, lexicon)
    word_index = np.full_like(unit_index, study_lexicon.get_word_index(word))
    design = Design(study_lexicon, word_index, np.full_like(unit_index, access), unit_index, costs or {})
    if not design.is_producible[0] and not values["knowledge"].all():
        raise InputError(
            f"A speaker with access={access} of n_objects={n_objects} never knows that '{word}' is true, so she never "
            "says it. Increase access, or set knowledge > 0."
        )
    if alphas.max() > design.max_alpha[0]:
        raise InputError(f"alpha must be at most {design.max_alpha[0]:.0f} for this lexicon, got {alphas.max():g}.")

    belief = full(Situation(NUMPY, design, values, measured_prior))
    belief = np.where(belief > MIN_REPORTED_PROBABILITY, belief, 0)
    return belief.T.reshape(*alphas.shape, -1)


def _validate_prior(prior: ArrayLike, n_objects: int) -> np.ndarray:
    """Return the weights of `prior` as state × 1."""
    weights = require_range("prior", prior, 0, np.inf)
    if len(weights) != n_objects + 1:
        raise InputError(f"prior must have {n_objects + 1} weights for n_objects={n_objects}, got {len(weights)}.")
    if not weights.any():
        raise InputError(f"prior must have a positive weight, got {weights.tolist()}.")
    return weights[:, None]
