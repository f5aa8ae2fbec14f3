"""Franke & Degen (2016): literal, exhaustive and Gricean listeners, and the three matching speakers."""

import pandas as pd
import xarray as xr

from rsa_models import Choice, Model, Parameter, Variant, rsa


def build_design(items: pd.DataFrame) -> xr.Dataset:
    table = items.set_index(["condition", "object"]).to_xarray()
    messages = {name: name.removeprefix("m_") for name in items if name.startswith("m_")}
    truth = table[list(messages)].rename(messages).to_dataarray("message")
    # B, the listener who inverts a literal speaker, and its argmax with ties split.
    exhaustive = rsa.normalize(rsa.normalize(truth, "message"), "object")
    best_guess = rsa.normalize((exhaustive == exhaustive.max("object")) * truth, "object")
    heard_message = table["listener_hears"].isel(object=0, drop=True).str.replace("m_", "")
    return xr.Dataset(
        {
            "truth": truth,
            "salience": table["salience"],
            "exhaustive": exhaustive,
            "best_guess": best_guess,
            "is_heard": heard_message == truth["message"],
            "is_meant": table["speaker_means"] == table["object"],
        }
    )


def compute_speaker(listener: xr.DataArray, parameters: dict) -> xr.DataArray:
    """S1 = (1 − 4e) · [listener^lambda, normalised over messages] + e, where `tremble` is 4e."""
    best_response = rsa.softmax(parameters["rationality"] * rsa.log(listener), "message")
    return (1 - parameters["tremble"]) * best_response + parameters["tremble"] / 4


def select_tasks(design: dict, listener: xr.DataArray, speaker: xr.DataArray) -> dict:
    return {
        "listener": (listener * design["is_heard"]).sum("message"),
        "speaker": (speaker * design["is_meant"]).sum("object"),
    }


def predict_gricean(design: dict, parameters: dict) -> dict:
    """The listener R2, and the speaker S1 whom she inverts."""
    speaker = compute_speaker(rsa.normalize(design["truth"], "object"), parameters)
    return select_tasks(design, rsa.normalize(design["salience"] * speaker, "object"), speaker)


def predict_literal(design: dict, parameters: dict) -> dict:
    listener = rsa.softmax(parameters["rationality"] * rsa.normalize(design["truth"], "object"), "object")
    speaker = rsa.softmax(parameters["rationality"] * rsa.normalize(design["truth"], "message"), "message")
    return select_tasks(design, listener, speaker)


def predict_exhaustive(design: dict, parameters: dict) -> dict:
    listener = rsa.softmax(parameters["rationality"] * design["exhaustive"], "object")
    return select_tasks(design, listener, compute_speaker(design["best_guess"], parameters))


MODEL = Model(
    build_design=build_design,
    predict=predict_gricean,
    parameters=[
        Parameter("rationality", "log", typical=(0.5, 12), ratio=(1.15, 3), meaning="lambda"),
        Parameter("tremble", "logit", typical=(0.002, 0.4), meaning="4e: the speaker's chance of a random message"),
    ],
    # The types have their own noise, so there is no lapse.
    responses={
        "object": Choice("listener", over="object", when={"task": "listener"}, lapse=False),
        "message": Choice("speaker", over="message", when={"task": "speaker"}, lapse=False),
    },
    variants={
        "literal": Variant("everybody is literal", predict=predict_literal),
        "exhaustive": Variant("listeners invert a literal speaker; speakers aim at them", predict=predict_exhaustive),
        "types": Variant(
            "each participant is one of three types, with one lambda for all",
            pooled=True,
            mixed_with=("literal", "exhaustive"),
        ),
    },
)
