"""Trials of a `Model` with placeholder responses, for simulation, planning and prediction."""

import numpy as np
import pandas as pd

from rsa_models.cleaning.table import InputTable
from rsa_models.custom.design import Design
from rsa_models.custom.questions import ResponseTrials
from rsa_models.custom.trials import parse_labels, parse_when_columns
from rsa_models.custom.validation import TOLERANCE
from rsa_models.exceptions import InputError
from rsa_models.model.family import FULL_VARIANT

TRIALS_PER_RESPONSE = 16  # For each simulated participant.
MAX_CONDITION_COUNT = 100_000


def _fill_placeholders(design: Design, name: str, trials: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """Return `trials` with a valid value of the response `name`, and the full variant's prediction for them."""
    response_trials = ResponseTrials.from_trials(design, name, trials.assign(participant=""))
    prediction = response_trials.gather_prediction(
        design.evaluate_at_seed(design.model.list_variants()[FULL_VARIANT])[name]
    )
    placeholders = response_trials.spec.build_placeholder(prediction, response_trials.question)
    return trials.assign(**dict(zip(response_trials.columns, placeholders, strict=True))), prediction


def _stack_trials(parts: list[pd.DataFrame]) -> pd.DataFrame:
    trials = pd.concat(parts, ignore_index=True)
    return trials.fillna(dict.fromkeys(trials.select_dtypes(exclude="number").columns, ""))


def list_possible_conditions(design: Design, name: str) -> pd.DataFrame:
    """Return a trial for each condition of the response `name` that the full variant does not rule out."""
    spec, dims = design.model.responses[name], design.context_dims[name]
    sizes = [len(design.coords[dim]) for dim in dims]
    count = int(np.prod(sizes))
    if count > MAX_CONDITION_COUNT:
        raise InputError(f"The response '{name}' has {count:,} conditions, past the limit of {MAX_CONDITION_COUNT:,}.")
    indices = dict(zip(dims, np.indices(sizes).reshape(len(dims), count), strict=True))
    labels = {dim: design.get_options(dim, indices, count)[index, np.arange(count)] for dim, index in indices.items()}
    trials = pd.DataFrame({**{key: str(value) for key, value in spec.when.items()}, **labels}, range(count), dtype=str)
    trials, prediction = _fill_placeholders(design, name, trials[(trials != "").all(axis=1)])
    if any(each.table for each in design.model.responses.values()):
        trials["table"] = spec.table
    return trials[prediction.sum(axis=0) > TOLERANCE] if spec.has_options else trials


def list_candidates(design: Design, names: list[str]) -> pd.DataFrame:
    return _stack_trials([list_possible_conditions(design, name) for name in names]).assign(participant="")


def simulate_design(design: Design, participant_count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Give each participant a random sample of each response's conditions, repeated if they are few."""
    ids, parts = [f"sim{index + 1:03d}" for index in range(participant_count)], []
    for name in design.model.responses:
        conditions = list_possible_conditions(design, name)
        rows = [np.resize(rng.permutation(len(conditions)), TRIALS_PER_RESPONSE) for _ in ids]
        parts.append(conditions.iloc[np.concatenate(rows)].assign(participant=np.repeat(ids, TRIALS_PER_RESPONSE)))
    trials = _stack_trials(parts).sort_values("participant", kind="stable", ignore_index=True)
    return trials[["participant", *trials.columns.drop("participant")]]


def parse_conditions(design: Design, names: list[str], table: InputTable) -> pd.DataFrame:
    """Return a trial for each row of `table`, with each of the responses `names` whose condition the row gives."""
    required_columns = {name: design.list_condition_columns([name]) for name in names}
    available_names = [name for name in names if set(required_columns[name]) <= set(table.cells.columns)]
    if not available_names:
        table.require_columns(*required_columns[names[0]])
    is_applicable = parse_when_columns(table, design, available_names)
    has_response = {
        name: rows & (table.cells[design.context_dims[name]] != "").all(axis=1) for name, rows in is_applicable.items()
    }
    if (is_incomplete := ~pd.DataFrame(has_response).any(axis=1)).any():
        raise InputError(f"{table.format_location(is_incomplete.idxmax())}: a cell of the condition is blank.")
    parts = []
    for name, rows in has_response.items():
        parse_labels(table, design, rows, {dim: dim for dim in design.context_dims[name]})
        parts.append(_fill_placeholders(design, name, table.cells.loc[rows, required_columns[name]])[0])
    return _stack_trials([pd.concat(parts).groupby(level=0).first()])
