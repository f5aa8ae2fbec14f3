"""The descriptive statistics and planned tests of Goodman & Stuhlmüller (2013), from tables of trials."""

import numpy as np
import pandas as pd

from rsa_models.dataset import Dataset, get_numbered_columns
from rsa_models.exceptions import UnsupportedAnalysisError
from rsa_models.implicature import classical
from rsa_models.implicature.classical import HypothesisTest
from rsa_models.implicature.lexicon import Lexicon
from rsa_models.implicature.schema import ImplicatureStudy
from rsa_models.model.family import Posterior

CONDITION_COLUMNS = ["word", "access"]
VERDICT_PROBABILITY = 0.95
MAX_CONTRAST_DRAWS = 1000
MAX_ITEM_MEAN_DRAWS = 200


def convert_choices_to_bets(trials: pd.DataFrame) -> pd.DataFrame:
    """Return `trials` with bet columns. A chosen state counts as a bet of 100 on it."""
    if "choice" not in trials:
        return trials
    bets = 100 * np.eye(trials["n_objects"].iloc[0] + 1)[trials["choice"]]
    return trials.join(pd.DataFrame(bets, trials.index).add_prefix("bet_"))


def split_experiments(study: ImplicatureStudy, trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Split `trials` as in the two published experiments.

    Returns
    -------
    dict
        The trials with a word that means "some" and those with "numerals", where there are any. The added column
        `exact_state` is the state that an implicature favours.
    """
    lexicon = Lexicon.build(trials["n_objects"].iloc[0], study.lexicon)
    word_index = trials["word"].map(lexicon.words.index).to_numpy(int)
    number = lexicon.number[word_index]
    means_at_least_one = ~lexicon.truth[word_index, 0] & lexicon.truth[word_index, 1:].all(axis=1)
    experiments = {
        "some": trials[means_at_least_one & (number < 0)].assign(exact_state=(lexicon.n_objects + 1) // 2),
        "numerals": trials.assign(exact_state=number)[number > 0],
    }
    return {name: experiment for name, experiment in experiments.items() if len(experiment)}


def summarize_bets(trials: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the mean bets and their standard errors over trials, each as (word, access) × state."""
    bets = trials.set_index(CONDITION_COLUMNS)[get_numbered_columns(trials, "bet")]
    bets.columns = pd.RangeIndex(bets.shape[1], name="state")
    by_condition = bets.groupby(CONDITION_COLUMNS)
    return by_condition.mean(), by_condition.sem()


def summarize_knowledge_bets(trials: pd.DataFrame) -> pd.DataFrame:
    """Return each condition's `mean` knowledge bet, its `se`, and the number of `trials`."""
    if "knowledge" not in trials:
        raise UnsupportedAnalysisError("there is no knowledge column")
    return trials.groupby(CONDITION_COLUMNS)["knowledge"].agg(mean="mean", se="sem", trials="size").reset_index()


def average_knowledge_by_access(experiment_name: str, trials: pd.DataFrame) -> dict[str, float]:
    """Return the mean knowledge bet as published: by access for "some", and by full or partial access otherwise."""
    if experiment_name == "some":
        level = "access_" + trials["access"].astype(str)
    else:
        level = (trials["access"] == trials["n_objects"]).map({True: "full", False: "partial"})
    return trials["knowledge"].groupby(level).mean().to_dict()


def run_scenario_anova(trials: pd.DataFrame) -> dict[str, HypothesisTest]:
    """Test the effect of scenario on bets on the highest state, after that of the condition."""
    if "scenario" not in trials:
        raise UnsupportedAnalysisError("there is no scenario column")
    return classical.run_anova(trials, get_numbered_columns(trials, "bet")[-1], ["access:word", "scenario"])


def run_partial_access_anova(trials: pd.DataFrame) -> dict[str, HypothesisTest]:
    """Test access × state on the bets on the two highest states, at partial access."""
    partial_trials = trials[trials["access"] < trials["n_objects"]]
    bets = partial_trials.melt("access", get_numbered_columns(trials, "bet")[-2:], "state", "bet_on_state")
    return classical.run_anova(bets, "bet_on_state", ["access", "state", "access:state"])


def compare_with_full_access(trials: pd.DataFrame, access: int) -> HypothesisTest:
    """Test whether participants bet less on the highest state at full access than at `access`."""
    n_objects = trials["n_objects"].iloc[0]

    def average_by_participant(level: int) -> np.ndarray:
        return trials[trials["access"] == level].groupby("participant")[f"bet_{n_objects}"].mean().to_numpy()

    return classical.run_welch_t_test(average_by_participant(n_objects), average_by_participant(access))


def compute_condition_beliefs(fit: Posterior) -> dict[tuple[str, int], np.ndarray]:
    """Return the fitted listeners' mean belief in each (word, access) condition, as draw × state."""
    rows_by_condition = fit.data.trials.groupby(CONDITION_COLUMNS).indices
    beliefs = [
        [belief[:, row_index].mean(axis=1) for row_index in rows_by_condition.values()]
        for belief in fit.iter_predictions(MAX_CONTRAST_DRAWS)
    ]
    return dict(zip(rows_by_condition, np.swapaxes(beliefs, 0, 1), strict=True))


def contrast_states(experiment_name: str, trials: pd.DataFrame, belief_draws: np.ndarray | None) -> pd.DataFrame:
    """Test whether participants bet less on each higher state than on the exact one.

    Parameters
    ----------
    experiment_name
        For "some", only the highest state is tested.
    trials
        One condition of an experiment from `split_experiments`.
    belief_draws
        The fitted belief in that condition as draw × state, if there is a trusted fit.

    Returns
    -------
    pandas.DataFrame
        A row for each higher state, indexed by it.
    """
    exact_state = trials["exact_state"].iloc[0]
    bets = trials.groupby("participant")[get_numbered_columns(trials, "bet")].mean().to_numpy()
    higher_states = range(exact_state + 1, bets.shape[1])
    if experiment_name == "some":
        higher_states = higher_states[-1:]

    tests = [classical.run_paired_t_test(bets[:, state] - bets[:, exact_state]) for state in higher_states]
    table = pd.DataFrame(tests, index=higher_states, columns=HypothesisTest._fields).rename(columns={"statistic": "t"})
    table.insert(0, "contrast", [f"{state} below {exact_state}" for state in higher_states])
    table["posterior_probability"] = 1 - table["p"]  # For normal differences under a flat prior.
    table["in_full_model"] = np.nan
    if belief_draws is not None:
        table["in_full_model"] = (belief_draws[:, higher_states] < belief_draws[:, [exact_state]]).mean(axis=0)
    is_lower = table["posterior_probability"] >= VERDICT_PROBABILITY
    return table.assign(verdict="implicature" if is_lower.all() else "partial" if is_lower.any() else "cancelled")


def compute_item_mean_states(data: Dataset, fit: Posterior | None) -> pd.DataFrame:
    """Compute each item's mean state under its prior, in the responses, and in the belief of a fitted listener.

    Returns
    -------
    pandas.DataFrame
        The columns `prior_mean` and `people`, and with a `fit`, the posterior median `listener`.
    """
    trials = convert_choices_to_bets(data.trials)
    bets = trials[get_numbered_columns(trials, "bet")]
    states = np.arange(bets.shape[1])
    prior_weights = data.items.set_index("item")[get_numbered_columns(data.items, "prior")]
    table = (bets @ states / 100).groupby(trials["item"]).mean().to_frame("people")
    table.insert(0, "prior_mean", prior_weights @ states / prior_weights.sum(axis=1))
    if fit:
        trial_draws = np.transpose([states @ belief for belief in fit.iter_predictions(MAX_ITEM_MEAN_DRAWS)])
        item_draws = pd.DataFrame(trial_draws, fit.data.trials["item"]).groupby(level=0).mean()
        table["listener"] = item_draws.median(axis=1)
    return table


def regress_on_prior_mean(mean_states: pd.DataFrame) -> dict[str, float]:
    """Return the slope on `prior_mean` of each other column of `compute_item_mean_states`."""
    prior_mean = mean_states["prior_mean"]
    if np.ptp(prior_mean) < 1e-9:
        raise UnsupportedAnalysisError("the items' priors have the same mean")
    return {name: np.polyfit(prior_mean, mean_states[name], 1)[0] for name in mean_states.columns.drop("prior_mean")}
