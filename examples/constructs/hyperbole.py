"""Hyperbole: the speaker answers a question under discussion, which may be about her affect and not the price."""

import pandas as pd
import xarray as xr

from rsa_models import Choice, Model, Parameter, Slider, Variant, rsa

ALPHA = Parameter("alpha", "log", typical=(0.7, 15), ratio=(1.15, 2.5), meaning="the speaker's rationality")


def build_design(items: pd.DataFrame | None) -> xr.Dataset:
    prices = [50, 500, 10000]
    grid = xr.Dataset(coords={"price": prices, "annoyed": [0, 1], "utterance": prices})
    price, annoyed = grid["price"], grid["annoyed"]
    annoyance = xr.DataArray([0.3, 0.8, 0.99], {"price": prices})
    prior = xr.DataArray([0.85, 0.14, 0.01], {"price": prices}) * xr.where(annoyed, annoyance, 1 - annoyance)
    is_about_affect = xr.DataArray([0, 1], {"qud": ["price", "affect"]})
    return xr.Dataset({"meaning": price == grid["utterance"], "prior": prior, "is_about_affect": is_about_affect})


def predict(design: dict, parameters: dict) -> dict:
    literal = rsa.normalize(design["meaning"] * design["prior"], ("price", "annoyed"))
    # The literal listener's mass on the states that give the same answer to the question.
    answer = rsa.where(design["is_about_affect"], literal.sum("price"), literal.sum("annoyed"))
    speaker = rsa.softmax(parameters["alpha"] * rsa.log(answer), "utterance")
    qud_prior = rsa.where(design["is_about_affect"], parameters["affect_prior"], 1 - parameters["affect_prior"])
    listener = rsa.normalize(speaker * design["prior"] * qud_prior, ("price", "annoyed", "qud")).sum("qud")
    return {"price": listener.sum("annoyed"), "annoyed": (listener.sum("price") * design["annoyed"]).sum("annoyed")}


MODEL = Model(
    build_design=build_design,
    predict=predict,
    parameters=[ALPHA, Parameter("affect_prior", "logit", typical=(0.05, 0.95), meaning="prior of the affect QUD")],
    responses={"guess": Choice("price", over="price"), "annoyance": Slider("annoyed", range=(0, 100))},
    variants={"literal": Variant("the question is always about the price", fixed={"affect_prior": 0})},
)
