"""Scalar implicature: how many of three apples are red? Replace these equations with your own."""

import pandas as pd
import xarray as xr

from rsa_models import Choice, Model, Parameter, Variant, rsa


def build_design(items: pd.DataFrame | None) -> xr.Dataset:
    """Return all that no parameter changes. `items` is the study's items table, if it has one."""
    state = xr.DataArray([0, 1, 2, 3], coords={"state": [0, 1, 2, 3]})
    meaning = xr.Dataset({"none": state == 0, "some": state > 0, "all": state == 3}).to_dataarray("utterance")
    return xr.Dataset({"meaning": meaning, "prior": xr.ones_like(state) / 4})


def predict(design: dict, parameters: dict) -> dict:
    """Return each distribution that a response reads. Arrays broadcast by the names of their dimensions."""
    literal = rsa.normalize(design["meaning"] * design["prior"], "state")
    speaker = rsa.softmax(parameters["alpha"] * rsa.log(literal), "utterance")
    return {"listener": rsa.normalize(speaker * design["prior"], "state")}


def predict_literally(design: dict, parameters: dict) -> dict:
    return {"listener": rsa.normalize(design["meaning"] * design["prior"], "state")}


MODEL = Model(
    build_design=build_design,
    predict=predict,
    # Each interval holds 95% of a prior: `typical` for the median participant, `ratio` for how participants differ.
    parameters=[Parameter("alpha", "log", typical=(0.7, 15), ratio=(1.15, 2.5), meaning="the speaker's rationality")],
    # The responses table has the column `answer`, and one for the listener's other dimension, `utterance`.
    responses={"answer": Choice("listener", over="state")},
    variants={"literal": Variant("listeners take the words literally", predict=predict_literally)},
)
