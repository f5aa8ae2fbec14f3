"""The likelihood of a table of means, in which each condition is one trial."""

from dataclasses import replace

import numpy as np

from rsa_models.arrays import Array, Arrays
from rsa_models.dataset import Dataset, get_numbered_columns
from rsa_models.implicature.listener import Situation
from rsa_models.implicature.parameters import MEANS_PARAMETERS, THEORY_PARAMETERS, list_cost_parameters
from rsa_models.implicature.schema import MeansStudy
from rsa_models.implicature.trial_design import build_design, format_condition_labels
from rsa_models.model.trial_model import ScoredResponse, Summary, TrialModel, Values
from rsa_models.model.variant import Variant
from rsa_models.responses.means import MeanBetResponse


def build_trial_model(study: MeansStudy, data: Dataset, unit_index: np.ndarray) -> TrialModel:
    """Return the likelihood of the means in `data`, for a speaker who knows only what she saw."""
    trials = data.trials
    design = build_design(study, trials, unit_index)
    mean_columns = get_numbered_columns(trials, "mean_bet")
    means = trials[mean_columns].to_numpy(float).T
    standard_errors = trials[get_numbered_columns(trials, "se")].to_numpy(float).T

    def predict_belief(xp: Arrays, values: Values, variant: Variant) -> Array:
        assert variant.listener
        no_knowledge = xp.convert_constant(np.zeros(design.unit_count))
        return variant.listener(Situation(xp, design, {**values, "knowledge": no_knowledge}))

    measures = [f"state {state}" for state in range(len(means))]
    response = ScoredResponse(
        "mean_bet",
        MeanBetResponse(standard_errors, is_ruled_out=1 - design.truth),
        observed=100 * means / means.sum(axis=0),
        arguments={parameter.name: parameter.name for parameter in MEANS_PARAMETERS},
        to_columns=lambda bets: dict(zip(mean_columns, bets, strict=True)),
        summary=Summary("answers", measures, "mean share of the bet on the state", lambda bets: bets / 100),
    )
    shared_parameters = [replace(parameter, ratio=None) for parameter in THEORY_PARAMETERS]
    parameters = [*shared_parameters, *list_cost_parameters(design), *MEANS_PARAMETERS]
    return TrialModel(parameters, predict_belief, [response], format_condition_labels(trials))
