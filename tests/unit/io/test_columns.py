"""Patterns in `columns`."""

import pandas as pd
import pytest
import xarray as xr
from model_samples import make_model

from rsa_models import Bets, InputError, clean, rsa

SETTINGS = {
    "columns": {"bet_*": "Q{question}_*"},
    "lookup": {"question": {"4": {"word": "some", "access": 1}, "5": {"word": "all", "access": 1}}},
}


def test_each_question_is_numbered_separately_and_display_order_is_skipped():
    row = {"participant": "a", "Q4_1": 30, "Q4_2": 70, "Q5_1": 10, "Q5_7": 90, "Q4_DO_1": 2, "Q4_DO_2": 1}
    cleaned = clean(pd.DataFrame([row]), "implicature", **SETTINGS)
    assert cleaned.data.trials[["bet_0", "bet_1"]].to_numpy().tolist() == [[30, 70], [10, 90]]
    assert "Q4_DO_1" in cleaned.notes[0]


def test_a_star_takes_the_numbers_of_a_models_own_columns():
    def build_design(_):
        return xr.Dataset(coords={"state": [5, 1, 10]})

    def predict(design, parameters):
        return {"belief": rsa.softmax(parameters["alpha"] * design["state"] / 10, "state")}

    model = make_model(build_design=build_design, predict=predict, responses={"bet": Bets("belief", over="state")})
    row = pd.DataFrame([{"participant": "a", "Q_1": 20, "Q_2": 30, "Q_3": 50}])
    trials = clean(row, model, columns={"bet_*": "Q_*"}).data.trials
    assert trials[["bet_1", "bet_5", "bet_10"]].to_numpy().tolist() == [[20, 30, 50]]
    with pytest.raises(InputError, match="matches 4 columns, but the model has 3"):
        clean(row.assign(Q_4=0), model, columns={"bet_*": "Q_*"})


def test_questions_with_different_column_counts_are_refused():
    row = {"participant": "a", "Q4_1": 30, "Q4_2": 70, "Q5_1": 10, "Q5_2": 90, "Q5_3": 0}
    with pytest.raises(InputError, match="Q5_1 to Q5_3"):
        clean(pd.DataFrame([row]), "implicature", **SETTINGS)
