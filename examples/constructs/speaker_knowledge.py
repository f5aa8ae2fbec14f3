"""Partial knowledge: the speaker maximises her expected utility under her belief about the state."""

import pandas as pd
import xarray as xr
from scipy import stats

from rsa_models import Bets, Model, Parameter, rsa

ALPHA = Parameter("alpha", "log", typical=(0.7, 15), ratio=(1.15, 2.5), meaning="the speaker's rationality")


def build_design(items: pd.DataFrame | None) -> xr.Dataset:
    grid = xr.Dataset(coords={"state": range(4), "access": [1, 2, 3], "seen": range(4)})
    state = grid["state"]
    meaning = xr.Dataset({"none": state == 0, "some": state > 0, "all": state == 3, "silence": state >= 0})
    observation = xr.apply_ufunc(stats.hypergeom.pmf, grid["seen"], 3, state, grid["access"])
    return xr.Dataset({"meaning": meaning.to_dataarray("utterance"), "observation": observation})


def predict(design: dict, parameters: dict) -> dict:
    literal = rsa.normalize(design["meaning"], "state")
    belief = rsa.normalize(design["observation"], "state")
    expected_utility = (belief * rsa.log(literal)).sum("state")
    speaker = rsa.softmax(parameters["alpha"] * expected_utility, "utterance")
    return {"listener": rsa.normalize((speaker * design["observation"]).sum("seen"), "state")}


MODEL = Model(build_design, predict, [ALPHA], {"bet": Bets("listener", over="state")})
