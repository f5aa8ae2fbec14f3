"""The three bets of an implicature trial: the prior, the listener's belief, and the speaker's knowledge."""

import numpy as np
import pandas as pd

from rsa_models.arrays import Array, Arrays
from rsa_models.dataset import Dataset, get_numbered_columns
from rsa_models.implicature.listener import Situation
from rsa_models.implicature.parameters import RESPONSE_PARAMETERS, THEORY_PARAMETERS, list_cost_parameters
from rsa_models.implicature.schema import ImplicatureStudy
from rsa_models.implicature.trial_design import (
    build_design,
    compute_state_priors,
    format_condition_labels,
    has_item_priors,
)
from rsa_models.model.trial_model import Readout, ScoredResponse, Summary, TrialModel, Values
from rsa_models.model.variant import Variant
from rsa_models.responses import rounding
from rsa_models.responses.base import ResponseModel
from rsa_models.responses.bets import BET_TOTAL, BetResponse, round_to_counts
from rsa_models.responses.choice import CategoricalResponse

MAX_CHECKED_STATES = 7  # With more states, the predictive checks use a response's mean state.
MAX_HISTOGRAM_BINS = 21
UNPRODUCIBLE_NOTE = "a speaker who knows only what she saw never says this; such variants predict an even spread"


def _build_summary(state_count: int) -> Summary:
    def compute_shares(counts: np.ndarray) -> np.ndarray:
        return counts / counts.sum(axis=0)

    def compute_mean_state(counts: np.ndarray) -> np.ndarray:
        return np.linspace(0, 1, state_count)[None] @ compute_shares(counts)

    if state_count <= MAX_CHECKED_STATES:
        measures = [f"state {state}" for state in range(state_count)]
        return Summary("answers", measures, "share of the answer on the state", compute_shares)
    bin_count = min(state_count, MAX_HISTOGRAM_BINS)
    return Summary("answers", ["mean state"], "mean state, as a share of the objects", compute_mean_state, bin_count)


def _determine_steps(
    study: ImplicatureStudy, trials: pd.DataFrame, bets: list[np.ndarray], candidates: tuple[float, ...]
) -> list[np.ndarray]:
    """Return each trial's rounding step for each of `bets`, which share one response format."""
    counts = np.concatenate(bets, axis=1)
    if study.bet_step:
        steps = rounding.limit_steps(counts, study.bet_step)
    else:
        participant_index = np.tile(pd.factorize(trials["participant"])[0], len(bets))
        steps = rounding.infer_steps(counts, participant_index, candidates)
    return np.split(steps, len(bets))


def _build_state_bets(
    study: ImplicatureStudy, trials: pd.DataFrame, stems: list[str]
) -> dict[str, tuple[ResponseModel, np.ndarray]]:
    """Return the response model and the observed counts of each bet over states, by column stem."""
    if not stems:
        return {}
    bets = [round_to_counts(trials[get_numbered_columns(trials, stem)].to_numpy(float).T) for stem in stems]
    steps = _determine_steps(study, trials, bets, rounding.BET_STEPS)
    return {
        stem: (BetResponse(len(counts), bet_steps), counts)
        for stem, counts, bet_steps in zip(stems, bets, steps, strict=True)
    }


def _build_knowledge_bet(study: ImplicatureStudy, trials: pd.DataFrame) -> tuple[ResponseModel, np.ndarray]:
    """Return the response model and the observed (yes, no) of the question whether the speaker knows."""
    yes_bets = trials["knowledge"].to_numpy(float).round()
    counts = np.array([yes_bets, BET_TOTAL - yes_bets])
    if np.isin(yes_bets, (0, BET_TOTAL)).all():
        return CategoricalResponse(2), counts / BET_TOTAL
    (steps,) = _determine_steps(study, trials, [counts], rounding.YES_NO_STEPS)
    return BetResponse(2, steps), counts


def _convert_to_state_columns(stem: str, counts: np.ndarray) -> dict[str, np.ndarray]:
    return {f"{stem}_{state}": row.astype(int) for state, row in enumerate(counts)}


def build_trial_model(study: ImplicatureStudy, data: Dataset, unit_index: np.ndarray) -> TrialModel:
    """Return the likelihood of the trials in `data`."""
    trials = data.trials
    design = build_design(study, trials, unit_index)
    measured_prior = compute_state_priors(study, data)
    state_count = design.n_objects + 1
    has_prior_readout = measured_prior is None and "prior_0" in trials
    bet_stems = [
        stem for stem, is_used in {"bet": "choice" not in trials, "prior": has_prior_readout}.items() if is_used
    ]
    state_bets = _build_state_bets(study, trials, bet_stems)

    def build_situation(xp: Arrays, values: Values) -> Situation:
        if data.filtered:  # The filter keeps trials on which the speaker is taken to know only what she saw.
            values = {**values, "knowledge": xp.convert_constant(np.zeros(design.unit_count))}
        return Situation(xp, design, values, measured_prior)

    def predict_belief(xp: Arrays, values: Values, variant: Variant) -> Array:
        assert variant.listener
        return variant.listener(build_situation(xp, values))

    def predict_knowledge(xp: Arrays, values: Values) -> Array:
        knowledge = build_situation(xp, values).parameter("knowledge")
        no_probability = (1 - xp.convert_constant(design.is_full_access)) * (1 - knowledge)
        return xp.stack([1 - no_probability, no_probability])

    state_labels = np.array([f"state {state}" for state in range(state_count)])
    if "choice" in trials:
        response = ScoredResponse(
            "choice",
            CategoricalResponse(state_count),
            np.eye(state_count)[:, trials["choice"]],
            arguments={"lapse": "lapse"},
            to_columns=lambda one_hot: {"choice": one_hot.argmax(axis=0)},
            summary=_build_summary(state_count),
            prediction_labels=state_labels,
        )
    else:
        response = ScoredResponse(
            "bet",
            *state_bets["bet"],
            arguments={"precision": "precision", "lapse": "lapse"},
            to_columns=lambda counts: _convert_to_state_columns("bet", counts),
            summary=_build_summary(state_count),
            prediction_labels=state_labels,
        )

    readouts = []
    if has_prior_readout:
        readouts.append(
            Readout(
                "prior_bet",
                *state_bets["prior"],
                arguments={"precision": "prior_precision", "lapse": "readout_lapse"},
                to_columns=lambda counts: _convert_to_state_columns("prior", counts),
                predict=lambda xp, values: build_situation(xp, values).prior,
            )
        )
    if "knowledge" in trials and not data.filtered:  # The filter truncates this bet.
        readouts.append(
            Readout(
                "knowledge_bet",
                *_build_knowledge_bet(study, trials),
                arguments={"precision": "knowledge_precision", "lapse": "readout_lapse"},
                to_columns=lambda counts: {"knowledge": (BET_TOTAL * counts[0] // counts.sum(axis=0)).astype(int)},
                predict=predict_knowledge,
            )
        )

    conditions = format_condition_labels(trials)
    if has_item_priors(study, data):
        conditions = conditions + ", " + trials["item"]
    return TrialModel(
        parameters=[*THEORY_PARAMETERS, *list_cost_parameters(design), *RESPONSE_PARAMETERS],
        predict=predict_belief,
        responses=[response],
        conditions=conditions,
        readouts=readouts,
        holdout_columns=("participant", "item") if "item" in trials else ("participant",),
        notes=pd.Series(UNPRODUCIBLE_NOTE, np.flatnonzero(~design.is_producible), dtype=str),
    )
