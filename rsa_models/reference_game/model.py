"""A reference game as a `Model`. Objects and utterances are numbered within each item, so items may differ in size."""

from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models.custom.model import Model
from rsa_models.custom.responses import Choice
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.model.parameter import Parameter
from rsa_models.reference_game.item_table import WORD_SEPARATOR
from rsa_models.reference_game.listener import predict
from rsa_models.reference_game.schema import ReferenceGameStudy
from rsa_models.reference_game.variants import VARIANTS

ALPHA = Parameter("alpha", "log", (0.5, 15), (1.15, 3), "how strongly the speaker prefers informative words")
COST = Parameter("cost", "log", (0.02, 3), None, "the word's cost", dims=("costly_word",))
FIDELITY = Parameter("fidelity", "logit", (0.55, 0.995), None, "a word's value where it is true", dims=("word_class",))
RESPONSES = {
    "object": Choice("listener", over="object", when={"task": "listener"}),
    "utterance": Choice("speaker", over="utterance", when={"task": "speaker"}),
}


def validate_words(study: ReferenceGameStudy, items: pd.DataFrame) -> None:
    """Refuse a word of `costs` or `graded` that no item of the study has."""
    known_words = set(" ".join([*items["utterances"], *items["features"]]).replace(WORD_SEPARATOR, " ").split())
    for key, words in {"costs": list(study.costs), "graded": list(chain(*study.graded.values()))}.items():
        for word in words:
            if word.casefold() not in known_words:
                raise InputError(
                    f"{key}: '{word}' is not a word of any item. {suggest_name(word, sorted(known_words))}"
                )


def build_design(study: ReferenceGameStudy, items: pd.DataFrame | None) -> xr.Dataset:
    """Return the items' truth tables, padded with zeros to the largest item."""
    assert items is not None
    costs = {word.casefold(): cost for word, cost in study.costs.items()}
    class_index = {word.casefold(): index for index, words in enumerate(study.graded.values()) for word in words}
    costly_words = [word for word, cost in costs.items() if cost == "latent"]
    groups = dict(list(items.groupby("item", sort=False)))
    shape = len(groups), max(map(len, groups.values())), items["utterances"].str.split().str.len().max()
    object_labels, utterance_labels = np.full(shape[:2], "", object), np.full(shape[::2], "", object)
    meaning, salience, fixed_cost = np.zeros(shape), np.zeros(shape[:2]), np.zeros(shape[::2])
    true_count, false_count = np.zeros((2, *shape, len(study.graded)))
    word_count = np.zeros((*shape[::2], len(costly_words)))

    for item_index, objects in enumerate(groups.values()):
        present = item_index, slice(len(objects))
        object_labels[present], salience[present] = objects["object"], objects["prior"] / objects["prior"].sum()
        feature_sets = [set(cell.split()) for cell in objects["features"]]
        for utterance_index, utterance in enumerate(objects["utterances"].iloc[0].split()):
            utterance_labels[item_index, utterance_index] = utterance
            meaning[*present, utterance_index] = 1
            for word in utterance.split(WORD_SEPARATOR):
                is_true = np.array([word in features for features in feature_sets])
                if word in class_index:
                    true_count[*present, utterance_index, class_index[word]] += is_true
                    false_count[*present, utterance_index, class_index[word]] += ~is_true
                else:
                    meaning[*present, utterance_index] *= is_true
                if word in costly_words:
                    word_count[item_index, utterance_index, costly_words.index(word)] += 1
                else:
                    fixed_cost[item_index, utterance_index] += float(costs.get(word, 0))

    dims = "item", "object", "utterance"
    design = xr.Dataset(
        {
            "meaning": (dims, meaning),
            "salience": (dims[:2], salience),
            "fixed_cost": (dims[::2], fixed_cost),
            "object_label": (dims[:2], object_labels),
            "utterance_label": (dims[::2], utterance_labels),
        },
        {
            "item": list(groups),
            **{
                dim: [f"{dim} {index + 1}" for index in range(size)]
                for dim, size in zip(dims[1:], shape[1:], strict=True)
            },
        },
    )
    if study.graded:
        design = design.assign_coords(word_class=list(study.graded))
        design = design.assign(
            true_count=((*dims, "word_class"), true_count), false_count=((*dims, "word_class"), false_count)
        )
    if costly_words:
        design = design.assign_coords(costly_word=costly_words).assign(
            word_count=((*dims[::2], "costly_word"), word_count)
        )
    return design


def build_model(study: ReferenceGameStudy) -> Model:
    has_latent_costs = "latent" in study.costs.values()
    parameters = [ALPHA, *[COST] * has_latent_costs, *[FIDELITY] * bool(study.graded)]
    return Model(partial(build_design, study), predict, parameters, RESPONSES, VARIANTS)
