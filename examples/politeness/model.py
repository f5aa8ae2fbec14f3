"""Yoon, Tessler, Goodman & Frank (2020): a speaker who wants to inform, to be kind, and to seem both."""

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models import Choice, Endorsement, Model, Parameter, Variant, rsa

GOALS = ["informative", "social", "both"]
UTILITIES = ["inf", "soc", "pres"]
ADJECTIVES = ["terrible", "bad", "good", "amazing"]


def build_design(items: pd.DataFrame | None) -> xr.Dataset:
    utterances = [f"{polarity}_{adjective}" for polarity in ("yes", "not") for adjective in ADJECTIVES]
    is_negated = xr.DataArray([name.startswith("not") for name in utterances], {"utterance": utterances})
    coords = {"state": range(4), "phi_grid": np.arange(40) / 40, "goal": GOALS, "utility": UTILITIES}
    return xr.Dataset({"is_negated": is_negated}, coords)


def predict(design: dict, parameters: dict) -> dict:
    alpha, state = parameters["alpha"], design["state"]
    log_prior = -rsa.where(design["is_negated"], parameters["negation_cost"], 1.0)
    literal = rsa.normalize(parameters["meaning"], "state")

    def compute_first_speaker(phi: xr.DataArray) -> xr.DataArray:
        utility = phi * rsa.log(literal) + (1 - phi) * (literal * state).sum("state")
        return rsa.softmax(log_prior + alpha * utility, "utterance")

    weights = compute_first_speaker(design["phi_grid"]).sum("phi_grid")
    listener = rsa.normalize(weights, "state")
    goal_probability = compute_first_speaker(parameters["phi"]).sum("state") / weights.sum("state")
    informative, social, presentational = (parameters["weight"].isel(utility=index) for index in range(3))
    utility = (
        informative * rsa.log(listener)
        + social * (listener * state).sum("state")
        + presentational * rsa.log(goal_probability)
    )
    return {"speaker": rsa.softmax(log_prior + alpha * utility, "utterance"), "meaning": parameters["meaning"]}


def remove_utilities(claim: str, *utilities: str) -> Variant:
    return Variant(claim, fixed={f"weight[{goal},{utility}]": 0 for goal in GOALS for utility in utilities})


MODEL = Model(
    build_design=build_design,
    predict=predict,
    parameters=[
        Parameter("alpha", "log", typical=(1, 20), meaning="the speakers' rationality"),
        Parameter("negation_cost", "log", typical=(0.5, 10), meaning="the cost c of a negated form"),
        Parameter("meaning", "logit", typical=(0.002, 0.998), dims=("utterance", "state"), meaning="literal truth"),
        Parameter("phi", "logit", typical=(0.05, 0.95), dims="goal", meaning="the informativeness to convey"),
        Parameter("weight", "simplex", typical=(0.1, 10), dims=("goal", "utility"), meaning="w"),
    ],
    responses={
        "utterance": Choice("speaker", over="utterance"),
        "endorsed": Endorsement("meaning", table="norming"),
    },
    variants={
        "inf_pres": remove_utilities("speakers want to inform and to seem helpful", "soc"),
        "inf_soc": remove_utilities("speakers want to inform and to be kind", "pres"),
        "soc_pres": remove_utilities("speakers want to be kind and to seem helpful", "inf"),
        "inf": remove_utilities("speakers want only to inform", "soc", "pres"),
    },
)
