"""New implicature conditions, for planning and for prediction."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rsa_models.cleaning.loading import load_table
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import build_label_parser
from rsa_models.dataset import Dataset, get_numbered_columns
from rsa_models.exceptions import InputError
from rsa_models.implicature.conditions import CONDITION_COLUMNS, parse_conditions
from rsa_models.implicature.lexicon import Lexicon
from rsa_models.implicature.schema import ImplicatureStudy
from rsa_models.implicature.trial_design import build_design, has_item_priors
from rsa_models.implicature.trials import read_item_priors
from rsa_models.model.family import TableSource

MAX_ACCESS_LEVELS = 10


def build_candidates(study: ImplicatureStudy, data: Dataset) -> Dataset:
    """Return one trial for each condition in `planning.candidates`, or else for each that a speaker can produce."""
    n_objects = int(data.trials["n_objects"].iloc[0])
    if study.planning.candidates:
        input_table = load_table(study.planning.candidates, CONDITION_COLUMNS, encoding=study.encoding)
        table = parse_conditions(input_table, study, n_objects).drop_duplicates()
    else:
        table = _list_producible_conditions(study, n_objects)
    return data.repeat_first_trial(table[list(CONDITION_COLUMNS)])


def build_conditions(study: ImplicatureStudy, data: Dataset, table: InputTable, items: TableSource | None) -> Dataset:
    """Return a trial for each row of `table`, which needs its `item` or its prior bets if the priors are measured."""
    table.require_columns(*CONDITION_COLUMNS)
    conditions = parse_conditions(table, study, int(data.trials["n_objects"].iloc[0]))
    if items is not None:
        expected_columns = list(data.items.columns)
        data = replace(data, items=read_item_priors(study, items))
        if list(data.items.columns) != expected_columns:
            raise InputError(f"items must have the columns of the fit's own, {expected_columns}, got {[*data.items]}.")
    if has_item_priors(study, data):
        table.require_columns("item")
        conditions["item"] = table.parse_cells("item", build_label_parser(data.items["item"], "in the items file"))
    elif study.state_prior == "measured":
        prior_columns = get_numbered_columns(data.trials, "prior")
        table.require_columns(*prior_columns)
        conditions[prior_columns] = pd.DataFrame({name: table.parse_numbers(name, 0, 100) for name in prior_columns})
    table.raise_errors()
    return data.repeat_first_trial(conditions)


def _list_producible_conditions(study: ImplicatureStudy, n_objects: int) -> pd.DataFrame:
    words = Lexicon.build(n_objects, study.lexicon).words
    access_levels = np.linspace(1, n_objects, min(n_objects, MAX_ACCESS_LEVELS)).round().astype(int)
    table = pd.MultiIndex.from_product([words, access_levels], names=["word", "access"]).to_frame(index=False)
    return table[build_design(study, table.assign(n_objects=n_objects)).is_producible]
