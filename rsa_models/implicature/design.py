"""Tables that depend only on a study's words and access, built once in NumPy.

The speaker depends on an observation only through its *word set*: the words of a scale that it makes certainly
true. A *choice* is one word out of one word set. The softmax is computed once for each distinct choice, and a
trial's S(w | s, a) is a weighted sum of a few choices.
"""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from rsa_models.implicature.lexicon import Lexicon

type Costs = Mapping[str, float | str]

MAX_LOG_WEIGHT_RANGE = 600  # alpha × the range of the utilities; exp() of ± half of this is finite and positive.
NO_CHOICE = -1  # The choice code of a word that is not in the word set. Its probability is 0.


class SpeakerTable(NamedTuple):
    """The arguments of `xp.contract` that sum choice probabilities over observations."""

    probabilities: np.ndarray  # P(word set | s, a) as table × word set × state; one table for each scale and access.
    table_index: np.ndarray  # For each trial.
    choice_index: np.ndarray  # Trial × word set, into a flattened choice × unit array.


class ObservationTable(NamedTuple):
    """The arguments of `xp.contract` that apply P(o | s, a) in either direction."""

    observation_by_state: np.ndarray  # Table × observation × state; one table for each access.
    state_by_observation: np.ndarray  # Table × state × observation.
    table_index: np.ndarray  # For each trial.
    flat_index: np.ndarray  # Trial × state, into a flattened state × trial array.


@cache
def _compute_binomial_coefficients(n_objects: int) -> np.ndarray:
    """Return Pascal's triangle: C(n, k) at [n, k], and 0 where k > n."""
    coefficients = np.zeros((n_objects + 1, n_objects + 1))
    coefficients[:, 0] = 1
    for n in range(1, n_objects + 1):
        coefficients[n, 1:] = coefficients[n - 1, 1:] + coefficients[n - 1, :-1]
    return coefficients


def compute_observation_probabilities(access: int, n_objects: int) -> np.ndarray:
    """Compute the hypergeometric P(o | s, a) = C(s, o) · C(N − s, a − o) / C(N, a).

    Returns
    -------
    numpy.ndarray
        Observation × state, both from 0 to `n_objects`. The rows above `access` are 0.
    """
    binomial = _compute_binomial_coefficients(n_objects)
    states = np.arange(n_objects + 1)
    observations = np.arange(access + 1)[:, None]
    sample_counts = binomial[states, observations] * binomial[n_objects - states, access - observations]
    probabilities = np.zeros((n_objects + 1, n_objects + 1))
    probabilities[: access + 1] = sample_counts / binomial[n_objects, access]
    return probabilities


class _WordSets:
    """The distinct word sets of a design, numbered in order of first use."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._index_by_members: dict[bytes, int] = {}
        # At [word, s]: the number of states below s in which the word is false.
        self._false_state_counts = np.pad(np.cumsum(~lexicon.truth, axis=1), [(0, 0), (1, 0)])

    @property
    def members(self) -> np.ndarray:
        """Word set × word, True for the set's words."""
        return np.array([np.frombuffer(members, bool) for members in self._index_by_members])

    def tabulate_conditions(self, word_index: np.ndarray, access: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the tables of P(word set | s, a), each condition's table index, and its choice codes.

        A choice code is word set index × word count + word index, or `NO_CHOICE`.
        """
        state_count = self._lexicon.n_objects + 1
        word_count = len(self._lexicon.words)
        table_codes, table_index = np.unique(
            self._lexicon.scale[word_index] * state_count + access, return_inverse=True
        )
        tables = [
            self._group_observations(word_index[table_index == index], int(code % state_count))
            for index, code in enumerate(table_codes)
        ]

        max_set_count = max(1, *map(len, tables))
        probabilities = np.zeros((len(tables), max_set_count, state_count))
        set_index = np.full((len(tables), max_set_count), NO_CHOICE)
        for index, probabilities_by_set in enumerate(tables):
            if probabilities_by_set:
                probabilities[index, : len(probabilities_by_set)] = list(probabilities_by_set.values())
                set_index[index, : len(probabilities_by_set)] = list(probabilities_by_set)

        condition_sets = set_index[table_index]
        condition_words = word_index[:, None]
        is_choice = (condition_sets != NO_CHOICE) & self.members[condition_sets, condition_words]
        choice_codes = np.where(is_choice, condition_sets * word_count + condition_words, NO_CHOICE)
        return probabilities, table_index, choice_codes

    def _group_observations(self, word_index: np.ndarray, access: int) -> dict[int, np.ndarray]:
        """Return P(word set | s, a) by set index, for the sets with one of these words, which share a scale."""
        lexicon = self._lexicon
        # Observing o leaves the states from o to o + N − a possible.
        lowest_state = np.arange(access + 1)
        highest_state = lowest_state + lexicon.n_objects - access
        is_certain = self._false_state_counts[:, highest_state + 1] == self._false_state_counts[:, lowest_state]
        is_on_scale = lexicon.scale == lexicon.scale[word_index[0]]
        members_by_observation = is_certain.T & is_on_scale

        observation_probabilities = compute_observation_probabilities(access, lexicon.n_objects)
        probabilities_by_set: dict[int, np.ndarray] = {}
        for observation in np.flatnonzero(members_by_observation[:, word_index].any(axis=1)):
            members = members_by_observation[observation].tobytes()
            index = self._index_by_members.setdefault(members, len(self._index_by_members))
            probabilities_by_set[index] = probabilities_by_set.get(index, 0) + observation_probabilities[observation]
        return probabilities_by_set


class Design:
    """Each trial's word and access, and the tables that the listener needs for them.

    Parameters
    ----------
    lexicon
        The words and their meanings.
    word_index, access
        Each trial's word, as an index into `lexicon.words`, and its access.
    unit_index
        Each trial's unit: the index of the parameter values that apply to it.
    costs
        A number, or "latent", for each word that has a cost.
    """

    def __init__(
        self, lexicon: Lexicon, word_index: np.ndarray, access: np.ndarray, unit_index: np.ndarray, costs: Costs
    ) -> None:
        self.n_objects = lexicon.n_objects
        self.unit_index = unit_index
        self.unit_count = int(unit_index.max()) + 1
        self._access = access

        state_count = self.n_objects + 1
        self.states = np.arange(state_count, dtype=float)[:, None]
        self.log_binomial_coefficients = np.log(_compute_binomial_coefficients(self.n_objects)[-1])[:, None]
        self.truth = lexicon.truth[word_index].T.astype(float)
        self.is_full_access = (access == self.n_objects).astype(float)
        self.is_numeral = (lexicon.number[word_index] >= 0).astype(float)
        self.is_exact_state = (self.states == lexicon.number[word_index]).astype(float)

        condition_codes, self.condition_index = np.unique(word_index * state_count + access, return_inverse=True)
        condition_words, condition_access = np.divmod(condition_codes, state_count)
        alternative_words = self._build_choices(lexicon, condition_words, condition_access)
        self._build_utility(lexicon, alternative_words, costs)

    def _build_choices(self, lexicon: Lexicon, word_index: np.ndarray, access: np.ndarray) -> np.ndarray:
        """Set the speaker's tables for these conditions, and return the indices of the words in any word set."""
        word_sets = _WordSets(lexicon)
        full_probabilities, full_index, full_codes = word_sets.tabulate_conditions(
            word_index, np.full_like(access, self.n_objects)
        )
        actual_probabilities, actual_index, actual_codes = word_sets.tabulate_conditions(word_index, access)
        choice_codes = np.union1d(full_codes, actual_codes)

        def index_by_trial(probabilities: np.ndarray, table_index: np.ndarray, codes: np.ndarray) -> SpeakerTable:
            choice_index = np.searchsorted(choice_codes, codes)[self.condition_index]
            flat_index = choice_index * self.unit_count + self.unit_index[:, None]
            return SpeakerTable(probabilities, table_index[self.condition_index], flat_index)

        self.full_access_table = index_by_trial(full_probabilities, full_index, full_codes)
        self.actual_access_table = index_by_trial(actual_probabilities, actual_index, actual_codes)
        # Whether a speaker who knows only what she observed ever says each trial's word.
        self.is_producible = (actual_codes != NO_CHOICE).any(axis=1)[self.condition_index]

        members = word_sets.members
        alternative_words = np.flatnonzero(members.any(axis=0))
        set_index, chosen_word = np.divmod(choice_codes, len(lexicon.words))
        is_choice = choice_codes != NO_CHOICE
        # Choice × word masks: the numerator and the denominator of the softmax.
        self.is_chosen = ((chosen_word[:, None] == alternative_words) & is_choice[:, None]).astype(float)
        self.is_alternative = members[:, alternative_words][set_index].astype(float)
        return alternative_words

    def _build_utility(self, lexicon: Lexicon, word_index: np.ndarray, costs: Costs) -> None:
        """Set utility = ln Plex(s | w) − cost as word × 1, and a word mask for each latent cost."""
        fixed_costs = np.zeros(len(lexicon.words))
        self.latent_costs: dict[str, np.ndarray] = {}
        for word, cost in costs.items():
            index = lexicon.get_word_index(word)
            if cost == "latent":
                suffix = lexicon.words[index].replace(" ", "_").replace("/", "_")
                self.latent_costs[f"cost_{suffix}"] = (word_index == index)[:, None].astype(float)
            else:
                fixed_costs[index] = float(cost)

        true_state_count = lexicon.truth[word_index].sum(axis=1)
        utility = -np.log(true_state_count) - fixed_costs[word_index]
        # A softmax is invariant to a shift, and centring keeps exp() in range up to max_alpha.
        self.utility = (utility - (utility.max() + utility.min()) / 2)[:, None]
        self.max_alpha = np.array([MAX_LOG_WEIGHT_RANGE / max(np.ptp(utility), 1e-9)])

    @cached_property
    def observation_table(self) -> ObservationTable:
        """P(o | s, a) for each access in the design."""
        access_levels, table_index = np.unique(self._access, return_inverse=True)
        tables = np.array([compute_observation_probabilities(int(access), self.n_objects) for access in access_levels])
        trial_count = len(self.unit_index)
        flat_index = np.arange(self.n_objects + 1) * trial_count + np.arange(trial_count)[:, None]
        return ObservationTable(tables, tables.transpose(0, 2, 1).copy(), table_index, flat_index)
