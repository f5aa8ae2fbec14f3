"""Both listeners by exhaustive enumeration, from the papers' definitions. It imports nothing from the package."""

from itertools import combinations, product
from math import exp, log, prod

import numpy as np
from scipy.special import expit


def compute_implicature_belief(word, access, alpha, prior, meanings, knowledge=0.0, costs=None, textbook=False):
    """Return the belief over states, or None if `word` has probability 0.

    `meanings` maps each word of one scale to its set of states. The speaker observes actual subsets of the objects.
    """
    n_objects = len(prior) - 1
    states = range(n_objects + 1)
    costs = costs or {}

    def compute_softmax(possible_states):
        """P(word) among the words that are true in all of `possible_states`."""
        weights = {
            alternative: exp(-alpha * (log(len(true_states)) + costs.get(alternative, 0)))
            for alternative, true_states in meanings.items()
            if possible_states <= true_states
        }
        return weights.get(word, 0) / sum(weights.values()) if weights else 0

    def list_observations(state, sample_size):
        return [sum(index < state for index in subset) for subset in combinations(range(n_objects), sample_size)]

    def compute_word_given_observation(observation, sample_size):
        belief = {state: prior[state] * list_observations(state, sample_size).count(observation) for state in states}
        if textbook:
            return sum(weight * compute_softmax({state}) for state, weight in belief.items()) / sum(belief.values())
        return compute_softmax({state for state, weight in belief.items() if weight > 0})

    def compute_word_given_state(state, sample_size):
        observations = list_observations(state, sample_size)
        total = sum(
            observations.count(observation) * compute_word_given_observation(observation, sample_size)
            for observation in set(observations)
        )
        return total / len(observations)

    knowing_speaker = np.array([compute_word_given_state(state, n_objects) for state in states])
    observing_speaker = np.array([compute_word_given_state(state, access) for state in states])
    joint = prior * (knowledge * knowing_speaker + (1 - knowledge) * observing_speaker)
    return joint / joint.sum() if joint.any() else None


def compute_utterance_probability(words, target, visible_cells, rates, complements, uncooperativeness):
    *adjectives, noun = target
    drafts = {}
    for mentions in product([False, True], repeat=len(adjectives)):
        mentioned = [adjective for adjective, is_mentioned in zip(adjectives, mentions, strict=True) if is_mentioned]
        drafts[frozenset([noun, *mentioned])] = prod(
            rate if is_mentioned else complement
            for rate, complement, is_mentioned in zip(rates, complements, mentions, strict=True)
        )
    unique_drafts = {
        draft: probability
        for draft, probability in drafts.items()
        if sum(draft <= set(cell) for cell in visible_cells) == 1
    }
    accepted_drafts = unique_drafts or drafts
    redraft_probability = accepted_drafts.get(words, 0) / sum(accepted_drafts.values())
    return uncooperativeness * drafts.get(words, 0) + (1 - uncooperativeness) * redraft_probability


def compute_common_ground_belief(displays, betas, uncooperativeness):
    """Return the blind-spot and referent beliefs, summing over every combination of targets on a grid of logit r."""
    logit_grid = np.linspace(-40, 40, 321 if len(betas) < 3 else 81)
    logits = np.meshgrid(*[logit_grid] * len(betas), sparse=True)
    rates = [expit(values) for values in logits]
    complements = [expit(-values) for values in logits]
    density = prod(rate**a * complement**b for rate, complement, (a, b) in zip(rates, complements, betas, strict=True))

    parsed = [(frozenset(utterance.split()[1:]), [cell.split() for cell in cells]) for utterance, cells in displays]
    cell_count = len(parsed[0][1])
    blind_spot_mass = np.zeros(cell_count)
    referent_mass = np.zeros((len(parsed), cell_count))
    for blind_spot in range(cell_count):
        visible = [index for index in range(cell_count) if index != blind_spot]
        candidates = [[index for index in visible if words <= set(cells[index])] for words, cells in parsed]
        for targets in product(*candidates):
            likelihood = prod(
                compute_utterance_probability(
                    words, cells[target], [cells[index] for index in visible], rates, complements, uncooperativeness
                )
                for (words, cells), target in zip(parsed, targets, strict=True)
            )
            mass = (density * likelihood).sum()
            blind_spot_mass[blind_spot] += mass
            referent_mass[range(len(parsed)), targets] += mass
    evidence = blind_spot_mass.sum()
    return blind_spot_mass / evidence, referent_mass / evidence


def normalize_dict(weights):
    """Scale the values to sum to 1, unless they are all 0."""
    total = sum(weights.values())
    return {key: weight / total if total else 0 for key, weight in weights.items()}
