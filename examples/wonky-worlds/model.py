"""Degen, Tessler & Goodman (2015): a listener who doubts her prior when an utterance would be odd under it."""

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models import Choice, Estimate, Model, Parameter, Sliders, Variant, rsa

SLIDER_BINS = {"none": (0, 0), "up_to_half": (1, 7), "over_half": (8, 14), "all": (15, 15)}


def build_design(items: pd.DataFrame) -> xr.Dataset:
    state = xr.DataArray(np.arange(16), coords={"state": np.arange(16)})
    meaning = xr.Dataset({"none": state == 0, "some": state > 0, "all": state == 15}).to_dataarray("utterance")
    prior = xr.DataArray(items.filter(like="X").to_numpy(), coords={"item": items["Item"].tolist(), "state": state})
    bins = xr.Dataset({name: (state >= low) & (state <= high) for name, (low, high) in SLIDER_BINS.items()})
    is_wonky = xr.DataArray([0, 1], coords={"world": ["usual", "wonky"]})
    return xr.Dataset({"meaning": meaning, "prior": prior, "is_wonky": is_wonky, "is_in_bin": bins.to_dataarray("bin")})


def predict(design: dict, parameters: dict) -> dict:
    is_wonky, wonkiness = design["is_wonky"], parameters["wonkiness"]
    prior = is_wonky / 16 + (1 - is_wonky) * design["prior"]
    world_prior = is_wonky * wonkiness + (1 - is_wonky) * (1 - wonkiness)
    literal = rsa.normalize(design["meaning"] * prior, "state")
    speaker = rsa.softmax(parameters["alpha"] * rsa.log(literal), "utterance")
    listener = rsa.normalize(speaker * prior * world_prior, ("state", "world"))
    belief = listener.sum("world")

    # A number is chosen by habit, and tilted towards the belief's mean. With no pull, this is one histogram.
    position = (design["state"] - 7.5) / 7.5
    tilt = parameters["pull"] * (belief * position).sum("state")
    number = rsa.softmax(parameters["preference"] + tilt * position, "state")
    return {"state": belief, "number": number, "bin": (belief * design["is_in_bin"]).sum("state")}


MODEL = Model(
    build_design=build_design,
    predict=predict,
    parameters=[
        Parameter("alpha", "log", typical=(0.7, 15), meaning="the speaker's rationality"),
        Parameter("wonkiness", "logit", typical=(0.1, 0.9), meaning="the prior probability of a wonky world"),
        Parameter("preference", "identity", typical=(-4, 4), dims="state", meaning="the habit of naming a number"),
        Parameter("pull", "identity", typical=(-10, 10), meaning="the belief's effect on the number"),
    ],
    responses={
        "count": Estimate("state", over="state"),
        "number": Choice("number", over="state"),
        "slider": Sliders("bin", over="bin"),
    },
    variants={
        "plain": Variant("the world is never wonky", fixed={"wonkiness": 0}),
        "histogram": Variant("one histogram of numbers serves all items", fixed={"pull": 0}),
    },
)
