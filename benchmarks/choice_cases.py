"""The data of the studies of choices, as the plain arrays that a peer starts from."""

from typing import Any

import numpy as np
import pandas as pd

from rsa_models.custom.design import Design
from rsa_models.custom.questions import ResponseTrials, list_response_trials
from rsa_models.model.hierarchical import HierarchicalModel

type PeerData = dict[str, Any]

# For each example, the design's arrays that its peers read, and the order of their dimensions.
DESIGN_ARRAYS = {
    "reasoning-types": {
        "truth": ("condition", "object", "message"),
        "is_heard": ("condition", "message"),
        "salience": ("condition", "object"),
    },
    "graded-meanings": {
        "has_feature": ("kind", "feature"),
        "mentions": ("utterance", "feature"),
        "object_count": ("condition", "kind"),
    },
    "politeness": {},
}
CONTEXT_DIMS = {"reasoning-types": ["condition"], "graded-meanings": ["condition"], "politeness": ["goal", "state"]}


def _build_design(model_spec: HierarchicalModel) -> tuple[Design, list[ResponseTrials]]:
    design = model_spec.family.build_design(model_spec.study, model_spec.data.items)
    return design, list_response_trials(design, model_spec.data.trials)


def export_counts(case: str, model_spec: HierarchicalModel) -> PeerData:
    """Return the choices as participant × context × option counts. Those who only gave norms are left out."""
    design, (choices, *norms) = _build_design(model_spec)
    participant_index, participants = pd.factorize(choices.trials["participant"])
    one_hot = choices.encode_responses().T
    counts = np.zeros((len(participants), *(len(design.coords[dim]) for dim in CONTEXT_DIMS[case]), one_hot.shape[1]))
    np.add.at(counts, (participant_index, *(choices.indices[dim] for dim in CONTEXT_DIMS[case])), one_hot)
    data = {name: design.arrays[name].transpose(*dims).to_numpy() for name, dims in DESIGN_ARRAYS[case].items()}
    for norm in norms:
        data["choice_index"] = counts.argmax(axis=-1).reshape(len(counts), -1)
        (is_endorsed,) = norm.encode_responses()
        for name, weights in {"yes_counts": is_endorsed, "no_counts": 1 - is_endorsed}.items():
            data[name] = np.zeros(counts.shape[-2:])
            np.add.at(data[name], (norm.indices["state"], norm.indices["utterance"]), weights)
    return data | {"model": case.replace("-", "_"), "counts": counts, "participant_count": len(participants)}


def export_reference_game(model_spec: HierarchicalModel) -> PeerData:
    design, all_response_trials = _build_design(model_spec)
    indices = np.zeros((3, model_spec.trial_count), int)
    for response_trials in all_response_trials:
        named = {
            **response_trials.indices,
            response_trials.spec.over: response_trials.encode_responses().argmax(axis=0),
        }
        indices[:, response_trials.trials.index] = [named[dim] for dim in ("item", "object", "utterance")]
    return {
        **dict(zip(("item_index", "object_index", "utterance_index"), indices, strict=True)),
        "is_listener": (model_spec.data.trials["task"] == "listener").to_numpy(),
        "meaning": design.arrays["meaning"].to_numpy(),
        "salience": design.arrays["salience"].to_numpy(),
    }
