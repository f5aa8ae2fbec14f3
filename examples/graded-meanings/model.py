"""Degen, Hawkins, Graf, Kreiss & Goodman (2020): redundant adjectives from graded meanings."""

import pandas as pd
import xarray as xr

from rsa_models import Choice, Model, Parameter, Variant, rsa

FEATURES = ["size", "color"]


def build_design(items: pd.DataFrame) -> xr.Dataset:
    table = items.set_index(["condition", "object"]).to_xarray()[FEATURES].to_dataarray("feature")
    mentions = xr.DataArray([[1, 0], [0, 1], [1, 1]], {"utterance": [*FEATURES, "size_color"], "feature": FEATURES})
    # Objects with the same two features are alike to the listener, so each display has at most four kinds.
    kinds = xr.DataArray([[1, 1], [1, 0], [0, 1], [0, 0]], {"kind": range(4), "feature": FEATURES})
    object_count = (((table == table["feature"]) == kinds) & table.notnull()).all("feature").sum("object")
    return xr.Dataset({"mentions": mentions, "has_feature": kinds, "object_count": object_count})


def compute_meaning(design: dict, parameters: dict) -> xr.DataArray:
    word_value = rsa.where(design["has_feature"], parameters["fidelity"], 1 - parameters["fidelity"])
    return rsa.exp((design["mentions"] * rsa.log(word_value)).sum("feature"))


def compute_speaker(design: dict, parameters: dict, weight: xr.DataArray) -> dict:
    literal = weight.isel(kind=0) / (weight * design["object_count"]).sum("kind")  # The target is of the first kind.
    cost = (design["mentions"] * parameters["cost"]).sum("feature")
    return {"speaker": rsa.softmax(parameters["alpha"] * rsa.log(literal) - cost, "utterance")}


def predict(design: dict, parameters: dict) -> dict:
    return compute_speaker(design, parameters, rsa.exp(compute_meaning(design, parameters)))


def predict_proportionally(design: dict, parameters: dict) -> dict:
    return compute_speaker(design, parameters, compute_meaning(design, parameters))


def predict_with_one_fidelity(design: dict, parameters: dict) -> dict:
    return predict(design, {**parameters, "fidelity": parameters["fidelity"].isel(feature=0, drop=True)})


MODEL = Model(
    build_design=build_design,
    predict=predict,
    parameters=[
        Parameter("alpha", "log", typical=(2, 60), ratio=(1.1, 2.5), meaning="the speaker's rationality"),
        Parameter("fidelity", "logit", typical=(0.55, 0.99), dims="feature", meaning="a true word's value, x"),
        Parameter("cost", "identity", typical=(-4, 4), ratio=(0.2, 4), dims="feature", meaning="a word's cost"),
    ],
    responses={"response": Choice("speaker", over="utterance")},
    variants={
        "one_fidelity": Variant("size and colour words are equally reliable", predict=predict_with_one_fidelity),
        "no_cost": Variant("words cost nothing", fixed={"cost": 0}),
        "proportional": Variant("the literal listener follows the meaning itself", predict=predict_proportionally),
    },
)
