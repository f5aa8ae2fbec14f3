"""The listener's inputs for a table of trials: its design, condition labels and measured state priors."""

import numpy as np
import pandas as pd

from rsa_models.dataset import Dataset, get_numbered_columns
from rsa_models.implicature.design import Design
from rsa_models.implicature.lexicon import Lexicon
from rsa_models.implicature.schema import ImplicatureStudy, LexiconStudy


def build_design(study: LexiconStudy, trials: pd.DataFrame, unit_index: np.ndarray | None = None) -> Design:
    """Build the design of `trials`.

    Parameters
    ----------
    study
        The source of the lexicon and the costs.
    trials
        A table with the columns `word`, `access` and `n_objects`.
    unit_index
        Each trial's index into the parameter values. By default all trials share one unit.
    """
    if unit_index is None:
        unit_index = np.zeros(len(trials), int)
    lexicon = Lexicon.build(int(trials["n_objects"].iloc[0]), study.lexicon)
    index_by_word = {word: index for index, word in enumerate(lexicon.words)}
    word_index = trials["word"].map(index_by_word).to_numpy(int)
    return Design(lexicon, word_index, trials["access"].to_numpy(int), unit_index, study.costs)


def format_condition_labels(trials: pd.DataFrame) -> pd.Series:
    """Return a label such as "some, access 2" for each trial."""
    return trials["word"] + ", access " + trials["access"].astype(str)


def convert_bets_to_prior(prior_bets: np.ndarray) -> np.ndarray:
    """Convert bets out of 100, as state × trial, to probabilities that exclude no state."""
    # Goodman & Stuhlmüller (2013) clip their four bets to [1, 99]. More states share the same total floor.
    min_bet = min(1, 4 / len(prior_bets))
    clipped_bets = np.clip(prior_bets, min_bet, 100 - min_bet)
    return clipped_bets / clipped_bets.sum(axis=0)


def has_item_priors(study: ImplicatureStudy, data: Dataset) -> bool:
    """Return whether the state priors come from the items table."""
    return study.state_prior != "binomial" and len(data.items) > 0


def compute_state_priors(study: ImplicatureStudy, data: Dataset) -> np.ndarray | None:
    """Compute each trial's measured prior P(s), from the items table or else from the trial's own prior bets.

    Returns
    -------
    numpy.ndarray or None
        State × trial, or None if the study's prior is binomial.
    """
    if has_item_priors(study, data):
        item_weights = data.items.set_index("item")[get_numbered_columns(data.items, "prior")]
        weights = item_weights.loc[data.trials["item"]].to_numpy(float).T
        return weights / weights.sum(axis=0)
    if study.state_prior == "measured":
        prior_bets = data.trials[get_numbered_columns(data.trials, "prior")]
        return convert_bets_to_prior(prior_bets.to_numpy(float).T)
    return None
