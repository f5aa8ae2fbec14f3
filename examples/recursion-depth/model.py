"""Frank, Emilsson, Peloquin, Goodman & Potts (2016): how deep is the recursion in one-shot reference games?"""

from functools import partial

import pandas as pd
import xarray as xr

from rsa_models import Choice, Model, Parameter, Variant, rsa


def build_design(items: pd.DataFrame) -> xr.Dataset:
    table = items.set_index(["item", "object"]).to_xarray()
    return xr.Dataset({"meaning": table[["hat", "glasses", "mustache"]].to_dataarray("word"), "prior": table["prior"]})


def predict(design: dict, parameters: dict, depth: int = 1) -> dict:
    evidence = design["meaning"]
    for _ in range(depth):
        listener = rsa.normalize(evidence, "object")
        evidence = rsa.softmax(parameters["alpha"] * rsa.log(listener), "word")
    prior = design["prior"] if depth else 1  # It enters the last round, and the literal listener has none.
    return {"listener": rsa.normalize(evidence * prior, "object")}


MODEL = Model(
    build_design=build_design,
    predict=predict,
    parameters=[Parameter("alpha", "log", typical=(0.3, 10), meaning="the speaker's rationality")],
    responses={"object": Choice("listener", over="object")},
    variants={
        f"depth_{depth}": Variant(f"listeners reason {depth} steps", predict=partial(predict, depth=depth))
        for depth in (0, 2, 3)
    },
)
