"""The likelihood of a study's trials under a `Model`."""

from collections.abc import Mapping
from dataclasses import replace
from operator import itemgetter

import numpy as np
import pandas as pd

from rsa_models.arrays import Array, Arrays
from rsa_models.config.schema import Prior, Study
from rsa_models.custom.design import Design
from rsa_models.custom.graph import PredictionGraph
from rsa_models.custom.questions import ResponseTrials, list_response_trials
from rsa_models.custom.validation import TOLERANCE, find_impossible_trials, probe_predictions
from rsa_models.dataset import find_anonymous_trials
from rsa_models.exceptions import InputError
from rsa_models.model.assembly import configure_parameter, get_configured_constants
from rsa_models.model.family import FULL_VARIANT
from rsa_models.model.parameter import Parameter, format_block_name
from rsa_models.model.trial_model import ScoredResponse, TrialModel, Values
from rsa_models.model.variant import Variant
from rsa_models.responses.partial import PartialResponse

IMPOSSIBLE_NOTE = "'full' gives this response a probability of 0, so only a lapse explains it"


class _VariantPredictor:
    """One variant's prediction for each response."""

    def __init__(
        self,
        study: Study,
        design: Design,
        variant: Variant,
        all_response_trials: list[ResponseTrials],
        unit_index: np.ndarray,
    ) -> None:
        self._components = {each.name: each.list_components(design.coords) for each in design.list_parameters(variant)}
        self._fixed_names = set(variant.fixed)
        all_components = [each for components in self._components.values() for each in components]
        variant = replace(variant, fixed={**get_configured_constants(study, all_components), **variant.fixed})

        def is_varying(component: Parameter) -> bool:
            is_free = component.name not in variant.fixed
            return is_free and bool(
                configure_parameter(study, component, variant).ratio or component.name in study.effects
            )

        self._varying_names = {
            name for name, components in self._components.items() if any(map(is_varying, components))
        }
        self._graphs, self._fallbacks = [], []
        for response_trials in all_response_trials:
            is_ruled_out = (probe_predictions(design, variant, response_trials).sum(axis=1) < TOLERANCE).any()
            is_present = response_trials.question.options != ""
            self._fallbacks.append(
                is_present / is_present.sum(axis=0) if response_trials.spec.has_options and is_ruled_out else None
            )
            self._graphs.append(
                PredictionGraph(
                    design, variant, response_trials, self._varying_names, unit_index[response_trials.trials.index]
                )
            )

    def _gather_parameter(self, xp: Arrays, values: Values, name: str) -> Array:
        components, is_varying = self._components[name], name in self._varying_names
        block_name = format_block_name(components)
        if (
            len(components) > 1
            and block_name in values
            and self._fixed_names.isdisjoint(each.name for each in components)
        ):
            block = values[block_name]
            if block.ndim == 1 + is_varying:
                return block
        members = [values[each.name] if is_varying else values[each.name][0] for each in components]
        return xp.stack(members) if components[0].is_component else members[0]

    def predict_responses(self, xp: Arrays, values: Values) -> list[Array]:
        parameters = {name: self._gather_parameter(xp, values, name) for name in self._components}
        predictions = []
        for graph, fallback in zip(self._graphs, self._fallbacks, strict=True):
            prediction = graph.compute_prediction(xp, parameters)
            if fallback is not None:  # Where a variant rules a condition out, its prediction is uniform.
                prediction = prediction + xp.convert_constant(fallback) * (prediction.sum(axis=0) < TOLERANCE)
            predictions.append(prediction)
        return predictions


def _build_response(
    design: Design, response_trials: ResponseTrials, trials: pd.DataFrame, position: int
) -> ScoredResponse:
    spec, question, trial_indices = (
        response_trials.spec,
        response_trials.question,
        response_trials.trials.index.to_numpy(),
    )
    observed, summary = response_trials.encode_responses(), spec.build_summary(question)
    distribution = spec.build_distribution(observed, question)
    partial = PartialResponse(distribution, trial_indices, len(trials))

    def convert_to_columns(simulated: np.ndarray) -> Mapping[str, np.ndarray]:
        columns = trials[response_trials.columns].copy()
        columns.loc[trial_indices] = spec.decode_values(simulated[:, trial_indices], question).T
        return {name: columns[name].to_numpy() for name in response_trials.columns}

    def compute_measures(responses: np.ndarray) -> np.ndarray:
        return partial.expand_to_trials(summary.compute_measures(responses[:, trial_indices]), np.nan)

    return ScoredResponse(
        question.name,
        distribution if len(trial_indices) == len(trials) else partial,
        partial.expand_to_trials(observed),
        arguments={
            argument: each.name for argument, each in design.model.list_response_parameters(question.name).items()
        },
        to_columns=convert_to_columns,
        summary=replace(summary, compute_measures=compute_measures),
        select_prediction=itemgetter(position),
        prediction_labels=question.options,
        trial_indices=trial_indices,
    )


def _build_impossible_trial_notes(study: Study, design: Design, response_trials: ResponseTrials) -> pd.Series:
    """Return a note for each trial that only a lapse explains, and refuse them if there is no lapse."""
    probes = probe_predictions(design, design.model.list_variants()[FULL_VARIANT], response_trials)
    is_impossible = find_impossible_trials(probes, response_trials)
    lapse = design.model.list_response_parameters(response_trials.question.name).get("lapse")
    has_lapse = lapse is not None and study.priors.get(lapse.name, Prior()).fixed != 0
    if is_impossible.any() and not has_lapse:
        position = int(is_impossible.argmax())
        trial = response_trials.trials.iloc[position]
        answer = f"{response_trials.question.name} = {trial[response_trials.columns[0]]}"
        raise InputError(
            f"Row {trial.get('row')} ({response_trials.describe_trial(position)}): the model gives"
            f" {answer} a probability of 0, and {is_impossible.sum() - 1} more. Allow a lapse, or exclude those trials."
        )
    return pd.Series(IMPOSSIBLE_NOTE, response_trials.trials.index[is_impossible], dtype=str)


def _format_conditions(all_response_trials: list[ResponseTrials], trials: pd.DataFrame) -> pd.Series:
    labels: dict[str, pd.Series] = {}
    for response_trials in all_response_trials:
        for column in (*response_trials.spec.when, *response_trials.indices):
            labels.setdefault(column, pd.Series("", trials.index)).update(response_trials.trials[column].astype(str))
    rows = pd.DataFrame(labels, trials.index).to_numpy()
    return pd.Series([", ".join(filter(None, row)) or "all trials" for row in rows], trials.index)


def build_trial_model(study: Study, design: Design, trials: pd.DataFrame, unit_index: np.ndarray) -> TrialModel:
    """Return the likelihood of `trials`. A variant's prediction is a list, with an array for each response."""
    model, all_response_trials = design.model, list_response_trials(design, trials)
    parameters = design.list_parameters(Variant(""))
    for name in model.responses:
        parameters += model.list_response_parameters(name).values()
    if find_anonymous_trials(trials).all():  # No spread between participants is identified.
        parameters = [replace(parameter, ratio=None) for parameter in parameters]
    predictors: dict[int, tuple[Variant, _VariantPredictor]] = {}  # Holding each variant keeps its id unique.

    def predict_responses(xp: Arrays, values: Values, variant: Variant) -> list[Array]:
        if id(variant) not in predictors:
            predictors[id(variant)] = (
                variant,
                _VariantPredictor(study, design, variant, all_response_trials, unit_index),
            )
        return predictors[id(variant)][1].predict_responses(xp, values)

    notes = pd.concat(
        [_build_impossible_trial_notes(study, design, response_trials) for response_trials in all_response_trials]
    )
    has_items = "item" in trials and bool((trials["item"] != "").all())
    return TrialModel(
        parameters,
        predict_responses,
        [
            _build_response(design, response_trials, trials, position)
            for position, response_trials in enumerate(all_response_trials)
        ],
        _format_conditions(all_response_trials, trials),
        holdout_columns=("participant", "item") if has_items else ("participant",),
        notes=notes[~notes.index.duplicated()].sort_index(),
        coords=design.coords,
    )
