"""The responses of a common-ground trial: pad positions or clicked cells, and a rating of the speaker's redundancy."""

from operator import itemgetter

import numpy as np
import pandas as pd

from rsa_models.arrays import Array, Arrays
from rsa_models.common_ground.layout import Layout
from rsa_models.common_ground.listener import Listener
from rsa_models.common_ground.parameters import list_feature_suffixes, list_parameters
from rsa_models.common_ground.schema import CommonGroundStudy
from rsa_models.dataset import Dataset
from rsa_models.model.trial_model import ScoredResponse, Summary, TrialModel, Values
from rsa_models.model.variant import Variant
from rsa_models.responses.base import ResponseModel
from rsa_models.responses.choice import CategoricalResponse
from rsa_models.responses.pads import PAD_ARGUMENTS, PadResponse
from rsa_models.responses.slider import SliderResponse, convert_to_bins, convert_to_positions


def _build_binned_response(
    name: str, distribution: ResponseModel, positions: pd.DataFrame, arguments: tuple[str, ...], rows: slice
) -> ScoredResponse:
    columns = list(positions.columns)

    def select_prediction(prediction: Array) -> Array:
        # One rating stands for all features, so it reads their mean.
        return prediction[rows].mean(axis=0, keepdims=True) if name == "rating" else prediction[rows]

    return ScoredResponse(
        name,
        distribution,
        observed=convert_to_bins(positions.to_numpy(float).T),
        arguments={argument: f"{name}_{argument}" for argument in arguments},
        to_columns=lambda bins: dict(zip(columns, convert_to_positions(bins).round(3), strict=True)),
        summary=Summary(name.replace("_", " "), columns, "position", convert_to_positions),
        select_prediction=select_prediction,
    )


def _build_click_response(name: str, clicks: pd.DataFrame, cells: list[str], rows: slice) -> ScoredResponse:
    questions = list(clicks.columns)

    def convert_to_columns(one_hot: np.ndarray) -> dict[str, np.ndarray]:
        cell_index = one_hot.reshape(len(questions), len(cells), -1).argmax(axis=1)
        return dict(zip(questions, np.array(cells)[cell_index], strict=True))

    measures = [f"{question}: {cell}" for question in questions for cell in cells]
    return ScoredResponse(
        name,
        CategoricalResponse(len(cells)),
        observed=np.array([clicks[question] == cell for question in questions for cell in cells], float),
        arguments={"lapse": "lapse"},
        to_columns=convert_to_columns,
        summary=Summary(name.replace("_", " "), measures, "share of clicks on the cell"),
        select_prediction=itemgetter(rows),
    )


def build_trial_model(study: CommonGroundStudy, data: Dataset, unit_index: np.ndarray) -> TrialModel:
    """Return the likelihood of the trials in `data`."""
    trials = data.trials
    layout = Layout.from_items(data.items)
    if "blind_spot" in trials:
        cell_count = len(layout.cells)
        readout = np.eye(len(layout.questions) * cell_count)
        responses = [
            _build_click_response("blind_spot", trials[layout.questions[:1]], layout.cells, slice(cell_count)),
            _build_click_response(
                "referent", trials[layout.questions[1:]], layout.cells, slice(cell_count, len(readout))
            ),
        ]
    else:
        readout = layout.pad_readout
        responses = [
            _build_binned_response(name, PadResponse(), trials[layout.axes[rows]], PAD_ARGUMENTS, rows)
            for name, rows in {"blind_spot": slice(2), "referent": slice(2, len(readout))}.items()
        ]
    is_rated = "redundancy_rating" in trials
    if is_rated:
        ratings, rating_rows = trials[["redundancy_rating"]], slice(len(readout), None)
        responses.append(_build_binned_response("rating", SliderResponse(), ratings, ("noise",), rating_rows))

    listener = Listener(list(layout.items.values()), readout, with_redundancy=is_rated)
    item_index = trials["item"].map({item: index for index, item in enumerate(layout.items)}).to_numpy(int)
    weight_index = listener.build_weight_index(unit_index)

    def predict_beliefs(xp: Arrays, values: Values, variant: Variant) -> Array:
        betas = []
        for suffix in list_feature_suffixes(study):
            mean, concentration = values[f"redundancy_mean{suffix}"], values[f"redundancy_concentration{suffix}"]
            betas.append((mean * concentration, (1 - mean) * concentration))
        return listener.compute_posterior(xp, betas, values["uncooperativeness"], item_index, weight_index)

    return TrialModel(
        list_parameters(study), predict_beliefs, responses, trials["item"], holdout_columns=("participant", "item")
    )
