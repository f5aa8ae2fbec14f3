"""Cleaning implicature trials."""

import numpy as np
import pandas as pd

from rsa_models.cleaning.bets import fill_blank_bets, parse_bets
from rsa_models.cleaning.joining import join_screens
from rsa_models.cleaning.loading import load_table
from rsa_models.cleaning.optional import select_asked_columns
from rsa_models.cleaning.steps import Cleaned, check_trial_count, finish_cleaning, get_trial_key, open_responses
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.trial_format import TrialFormat
from rsa_models.cleaning.values import build_label_parser
from rsa_models.exceptions import InputError
from rsa_models.implicature.conditions import (
    CONDITION_COLUMNS,
    check_design_size,
    count_objects,
    parse_conditions,
    pivot_states,
)
from rsa_models.implicature.lexicon import Lexicon
from rsa_models.implicature.response_scales import parse_knowledge, parse_sliders
from rsa_models.implicature.schema import ImplicatureStudy

TRIAL_FORMAT = TrialFormat(
    condition_columns=CONDITION_COLUMNS,
    label_columns=("scenario", "item"),
    other_columns=("bet_*", "prior_*", "knowledge", "choice", "state", "bet", "prior", "n_objects"),
)
MIN_TRIALS_PER_ACCESS = 5  # For the check on the direction of knowledge answers.
MIN_TRIALS_FOR_BET_ORDER = 20


def clean_trials(
    study: ImplicatureStudy, source: str | pd.DataFrame, item_source: str | pd.DataFrame | None = None
) -> Cleaned:
    """Read and validate implicature responses.

    Parameters
    ----------
    study
        The study's settings.
    source
        The responses: a path, a glob or a DataFrame.
    item_source
        Each item's measured prior over states, if the study has them.
    """
    items = read_item_priors(study, item_source)
    table = open_responses(study, source, TRIAL_FORMAT)
    if "state" in table.cells and "bet" in table.cells and "bet_0" not in table.cells:
        pivot_states(table, study, TRIAL_FORMAT, ["bet", "prior"], ["knowledge"])
    has_only_choices = "choice" in table.cells and "bet_0" not in table.cells
    response = study.response or ("choice" if has_only_choices else "bets")
    table.require_columns("choice" if response == "choice" else "bet_0")
    if not items.empty:
        table.require_columns("item")
    bet_columns = [] if response == "choice" else table.require_numbered_columns("bet")
    prior_columns = table.require_numbered_columns("prior")
    object_counts = {
        "`n_objects`": study.n_objects,
        "the bet columns": len(bet_columns) - 1,
        "the prior columns": len(prior_columns) - 1,
        "the items file": len(items.columns) - 2,
    }
    n_objects = count_objects(object_counts, table.path)
    parts = [parse_conditions(table, study, n_objects)]

    if study.state_prior == "measured" and items.empty:
        table.require_columns("prior_0")
    else:
        prior_columns = select_asked_columns(table, prior_columns, "prior_*" in study.columns)
    knowledge_columns = select_asked_columns(table, ["knowledge"], "knowledge" in study.columns)
    questions = [names for names in (bet_columns or ["choice"], prior_columns, knowledge_columns) if names]
    join_screens(table, get_trial_key(table, study, TRIAL_FORMAT), questions)
    check_trial_count(table)
    check_design_size(table, n_objects)
    distributions = [names for names in (bet_columns, prior_columns) if names]
    if response != "sliders":
        for names in distributions:
            fill_blank_bets(table, names)
    table.exclude_incomplete_rows([name for question in questions for name in question])

    if not items.empty:
        parts.append(table.parse_cells("item", build_label_parser(items["item"], "in the items file")))
    if knowledge_columns:
        parts.append(parse_knowledge(table, study.knowledge_range))
    if response == "choice":
        choices = table.parse_numbers("choice", 0, n_objects, whole=True)
        table.raise_errors()
        parts.append(choices.astype(int))
    parse_distribution = parse_sliders if response == "sliders" else parse_bets
    parts += [parse_distribution(table, names) for names in distributions]
    values = pd.concat([part.loc[table.cells.index] for part in parts], axis=1)
    cleaned = finish_cleaning(table, values, study, TRIAL_FORMAT, items, is_discrete=response == "choice")
    _check_knowledge_direction(cleaned.data.trials, table)
    _check_bet_order(cleaned.data.trials, bet_columns, study, table)
    return cleaned


def read_item_priors(study: ImplicatureStudy, source: str | pd.DataFrame | None) -> pd.DataFrame:
    """Return each item's measured prior over states, or an empty table if there is no `source`."""
    if source is None:
        return pd.DataFrame()
    table = load_table(source, ["item"], ["prior_*"], study.item_columns, encoding=study.encoding)
    table.require_columns("prior_0")
    priors = pd.DataFrame({name: table.parse_numbers(name, 0) for name in table.require_numbered_columns("prior")})
    table.record_errors(table.cells["item"].duplicated(), "item", "occurs twice.")
    table.record_errors(priors.sum(axis=1) == 0, "item", "has a prior of 0 on every state.")
    table.raise_errors()
    return table.cells[["item"]].join(priors)


def _check_knowledge_direction(trials: pd.DataFrame, table: InputTable) -> None:
    """Refuse knowledge answers that are clearly lower at full access than at partial access."""
    if "knowledge" not in trials:
        return
    has_full_access = trials["access"] == trials["n_objects"]
    full, partial = trials["knowledge"][has_full_access], trials["knowledge"][~has_full_access]
    if min(len(full), len(partial)) < MIN_TRIALS_PER_ACCESS:
        return
    standard_error = np.hypot(full.sem(), partial.sem())
    if partial.mean() - full.mean() > max(20, 3 * standard_error):
        raise InputError(
            f"{table.path}: participants think that the speaker knows less at full access ({full.mean():.0f} of 100)"
            f" than at partial access ({partial.mean():.0f}). Give the codes for 'no' and 'yes' in that order, as in"
            " `knowledge_range: [2, 1]`."
        )


def _check_bet_order(trials: pd.DataFrame, bet_columns: list[str], study: ImplicatureStudy, table: InputTable) -> None:
    """Refuse bets that lie on false states far more often than they would with their columns reversed."""
    if not bet_columns or len(trials) < MIN_TRIALS_FOR_BET_ORDER:
        return
    lexicon = Lexicon.build(len(bet_columns) - 1, study.lexicon)
    is_false = ~lexicon.truth[trials["word"].map(lexicon.words.index)]
    bets = trials[bet_columns].to_numpy()
    false_share = (bets * is_false).sum(axis=1).mean()
    reversed_false_share = (bets[:, ::-1] * is_false).sum(axis=1).mean()
    if false_share > 2 * reversed_false_share + 5:
        raise InputError(
            f"{table.path}: {false_share:.0f}% of the bets lie on states where the word is false, and"
            f" {reversed_false_share:.0f}% would if read backwards. Map the bet columns in the order of the states,"
            " from 0 up."
        )
