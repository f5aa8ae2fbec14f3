"""A small `Model`, and trials for it."""

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models import Choice, Model, Parameter, rsa

ALPHA = Parameter("alpha", "log", (0.7, 15), (1.15, 2.5))
TRIALS = pd.DataFrame(
    {
        "participant": list("aabbcc"),
        "utterance": ["some", "all"] * 3,
        "answer": [2, 3, 1, 3, 3, 3],
        "item": list("xyyxxy"),
    }
)


def build_design(items):
    state = xr.DataArray(np.arange(4), {"state": np.arange(4)})
    meaning = xr.Dataset({"none": state == 0, "some": state > 0, "all": state == 3}).to_dataarray("utterance")
    return xr.Dataset({"meaning": meaning})


def compute_speaker(design, parameters):
    return rsa.softmax(parameters["alpha"] * rsa.log(rsa.normalize(design["meaning"], "state")), "utterance")


def predict(design, parameters):
    return {"listener": rsa.normalize(compute_speaker(design, parameters), "state")}


def compute_all_given_some(alpha):
    """Return the listener's probability of state 3 after "some", in closed form."""
    return 1 / (3 + 2 * 3**alpha)


def make_model(**fields):
    defaults = {"build_design": build_design, "predict": predict, "parameters": [ALPHA]}
    return Model(**(defaults | {"responses": {"answer": Choice("listener", over="state")}} | fields))
