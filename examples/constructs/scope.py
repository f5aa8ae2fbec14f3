"""Scope: "every horse didn't jump" is endorsed by a second speaker, who reasons about the pragmatic listener."""

import pandas as pd
import xarray as xr

from rsa_models import Endorsement, Model, Parameter, Variant, rsa

ALPHA = Parameter("alpha", "log", typical=(0.7, 15), ratio=(1.15, 2.5), meaning="the speaker's rationality")


def build_design(items: pd.DataFrame | None) -> xr.Dataset:
    jumped = xr.DataArray([0, 1, 2], {"jumped": [0, 1, 2]})
    readings = xr.Dataset({"surface": jumped == 0, "inverse": jumped < 2}).to_dataarray("scope")
    meaning = xr.Dataset({"every_not": readings, "silence": jumped >= 0}).to_dataarray("utterance")
    is_inverse, is_spoken = meaning["scope"] == "inverse", meaning["utterance"] == "every_not"
    return xr.Dataset({"meaning": meaning, "is_inverse": is_inverse, "is_spoken": is_spoken})


def predict(design: dict, parameters: dict) -> dict:
    scope_prior = rsa.where(design["is_inverse"], parameters["inverse_prior"], 1 - parameters["inverse_prior"])
    log_utterance_prior = parameters["speaking_bias"] * design["is_spoken"]  # This prior is outside alpha.
    literal = rsa.normalize(design["meaning"], "jumped")
    speaker = rsa.softmax(log_utterance_prior + parameters["alpha"] * rsa.log(literal), "utterance")
    listener = rsa.normalize(speaker * scope_prior, ("jumped", "scope")).sum("scope")
    second_speaker = rsa.normalize(listener, "utterance")
    return {"endorsement": (second_speaker * design["is_spoken"]).sum("utterance")}


MODEL = Model(
    build_design=build_design,
    predict=predict,
    parameters=[
        ALPHA,
        Parameter("inverse_prior", "logit", typical=(0.05, 0.95), ratio=(1.3, 8), meaning="prior of inverse scope"),
        Parameter("speaking_bias", "identity", typical=(-3, 3), meaning="log prior odds of speaking"),
    ],
    responses={"endorsed": Endorsement("endorsement")},
    variants={"surface_only": Variant("listeners have only the surface scope", fixed={"inverse_prior": 0})},
)
