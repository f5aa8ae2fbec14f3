"""Checking a variant's predictions on xarray, so that a mistake is named in the model's terms before any compile."""

import numpy as np

from rsa_models.arrays import NUMPY
from rsa_models.custom.design import Design
from rsa_models.custom.questions import ResponseTrials
from rsa_models.exceptions import InputError
from rsa_models.model.variant import Variant

PROBE_SEEDS = (0, 1, 2)
TOLERANCE = 1e-6


def probe_predictions(design: Design, variant: Variant, response_trials: ResponseTrials) -> np.ndarray:
    """Return the prediction at arbitrary parameter values, as probe × option × trial, if it is valid.

    A distribution may be all 0, where the variant rules out the trial's condition.
    """
    name, spec = response_trials.question.name, response_trials.spec
    subject = f"the prediction '{spec.prediction}'"
    probes = []
    for seed in PROBE_SEEDS:
        prediction = design.evaluate_at_seed(variant, seed)[name]
        if extra_dims := set(prediction.dims) - {spec.over, *response_trials.indices}:
            raise InputError(f"Unlike in 'full', {subject} has the dimensions {sorted(map(str, extra_dims))}.")
        probes.append(response_trials.gather_prediction(prediction))
    values = np.array(probes, float)
    totals = values.sum(axis=1, keepdims=True)
    faults = {
        "is NaN or infinite. Look for a negative input, or a division by 0": ~np.isfinite(values),
        "is negative": values < -TOLERANCE,
        "gives an absent option a probability above 0": (values > TOLERANCE) & (response_trials.question.options == ""),
    }
    if spec.has_options:
        is_invalid = (np.abs(totals - 1) > TOLERANCE) & (np.abs(totals) > TOLERANCE)
        first_total = totals.ravel()[is_invalid.argmax()]
        faults[f"sums to {first_total:.4g} over '{spec.over}', not to 1. Normalise it over that dimension"] = is_invalid
    faults["is above 1, so it is no probability"] = values > 1 + TOLERANCE
    for description, is_invalid in faults.items():
        if is_invalid.any():
            position = int(np.unravel_index(is_invalid.argmax(), is_invalid.shape)[-1])
            raise InputError(f"For {response_trials.describe_trial(position)}: {subject} {description}.")
    return values


def find_impossible_trials(probes: np.ndarray, response_trials: ResponseTrials) -> np.ndarray:
    """Return which trials have a response that the prediction gives a probability of 0 before any lapse."""
    spec, observed = response_trials.spec, response_trials.encode_responses()
    distribution = spec.build_distribution(observed, response_trials.question)
    arguments = {each.name: np.full(observed.shape[1], np.mean(each.typical)) for each in spec.parameters}
    arguments["lapse"] = np.zeros(observed.shape[1])
    with np.errstate(all="ignore"):
        scores = [distribution.compute_log_likelihood(NUMPY, observed, probe, arguments) for probe in probes]
    return ~np.isfinite(scores).any(axis=0)
