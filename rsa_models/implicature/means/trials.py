"""Cleaning a table of means: its row for each word, access and state becomes one row a condition."""

import pandas as pd

from rsa_models.cleaning.bets import find_stakes
from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.optional import select_asked_columns
from rsa_models.cleaning.steps import Cleaned, finish_cleaning, open_responses
from rsa_models.cleaning.trial_format import TrialFormat
from rsa_models.implicature.conditions import CONDITION_COLUMNS, count_objects, parse_conditions, pivot_states
from rsa_models.implicature.schema import MeansStudy

STEMS = ("mean_bet", "se", "model_bar")
TRIAL_FORMAT = TrialFormat(CONDITION_COLUMNS, other_columns=("state", *STEMS))
TOTAL_TOLERANCE = 0.02 + 1e-9  # Relative. Means that are read off a figure do not add up exactly.


def clean_trials(study: MeansStudy, source: str | pd.DataFrame) -> Cleaned:
    """Read and validate the condition means in `source`, which is a path, a glob or a DataFrame."""
    constants = study.constants | {"participant": "means"}
    study = study.model_copy(update={"constants": constants, "participant_scope": "study"})
    table = open_responses(study, source, TRIAL_FORMAT)
    table.require_columns("state", "mean_bet", "se")
    pivot_states(table, study, TRIAL_FORMAT, STEMS)
    mean_columns = table.require_numbered_columns("mean_bet")
    n_objects = count_objects({"`n_objects`": study.n_objects, "the states": len(mean_columns) - 1}, table.path)
    conditions = parse_conditions(table, study, n_objects)
    model_columns = select_asked_columns(table, table.require_numbered_columns("model_bar"), is_mapped=False)
    names = [*mean_columns, *table.require_numbered_columns("se"), *model_columns]
    table.exclude_incomplete_rows(names)

    numbers = pd.DataFrame({name: table.parse_numbers(name, 0, 100) for name in names})
    stakes = find_stakes(table, numbers[mean_columns].sum(axis=1), TOTAL_TOLERANCE)
    numbers = numbers.mul(100 / stakes, axis=0)
    totals = numbers[mean_columns].sum(axis=1)
    reasons = "the means add up to " + totals.round(1).astype(str) + ", not 100"
    table.exclude_rows((totals / 100 - 1).abs() > TOTAL_TOLERANCE, ExclusionCode.WRONG_TOTAL, reasons)
    # Conditions replace participants as the independent units of a comparison.
    table.cells["participant"] = table.cells["word"] + "/" + table.cells["access"]
    return finish_cleaning(table, conditions.join(numbers), study, TRIAL_FORMAT)
