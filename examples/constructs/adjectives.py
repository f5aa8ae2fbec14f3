"""Gradable adjectives: the listener infers a threshold and a comparison class that the speaker takes as given."""

import pandas as pd
import xarray as xr

from rsa_models import Estimate, Model, Parameter, rsa

ALPHA = Parameter("alpha", "log", typical=(0.7, 15), ratio=(1.15, 2.5), meaning="the speaker's rationality")


def build_design(items: pd.DataFrame | None) -> xr.Dataset:
    height = xr.DataArray([1, 2, 3, 4, 5], {"height": [1, 2, 3, 4, 5]})
    threshold = xr.DataArray([1.5, 2.5, 3.5, 4.5], {"threshold": [1.5, 2.5, 3.5, 4.5]})
    meaning = xr.Dataset({"tall": height > threshold, "short": height < threshold, "silence": height > 0})
    classes = {"comparison": ["people", "players"], "height": height["height"]}
    class_prior = xr.DataArray([[0.1, 0.25, 0.3, 0.25, 0.1], [0.02, 0.08, 0.2, 0.4, 0.3]], classes)
    is_spoken = xr.DataArray([1, 1, 0], {"utterance": list(meaning)})
    return xr.Dataset(
        {"meaning": meaning.to_dataarray("utterance"), "class_prior": class_prior, "is_spoken": is_spoken}
    )


def predict(design: dict, parameters: dict) -> dict:
    # The literal listener has the comparison class's prior. The pragmatic one knows that the referent is a player.
    literal = rsa.normalize(design["meaning"] * design["class_prior"], "height")
    utility = rsa.log(literal) - parameters["cost"] * design["is_spoken"]  # The cost is inside alpha.
    speaker = rsa.softmax(parameters["alpha"] * utility, "utterance")
    player_prior = design["class_prior"].isel(comparison=1, drop=True)
    listener = rsa.normalize(speaker * player_prior, ("height", "threshold", "comparison"))
    return {"listener": listener.sum(("threshold", "comparison"))}


MODEL = Model(
    build_design=build_design,
    predict=predict,
    parameters=[ALPHA, Parameter("cost", "log", typical=(0.1, 4), meaning="the cost of speaking")],
    responses={"estimate": Estimate("listener", over="height")},
)
