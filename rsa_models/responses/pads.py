"""A point on a two-dimensional pad, with each axis binned like a slider. A response is one of three kinds.

    committed    with probability `commitment`: as graded, at an end of each axis. The end is drawn from the
                 prediction or, with probability `lapse`, at random.
    untouched    otherwise, with probability `lapse`: the centre
    graded       otherwise: 0.5 + gain · (prediction − 0.5), plus noise

Without the committed kind, a participant who answers in the corners even when unsure is fitted by a large gain and a
large noise together. Only their ratio is then identified, and the sampler diverges on that ridge. Without its lapse,
corners that contradict the prediction would need that large noise too.
"""

import numpy as np
from numba.extending import register_jitable

from rsa_models.arrays import KERNEL_OPTIONS, Array, Arrays
from rsa_models.responses.base import Arguments, ResponseModel
from rsa_models.responses.logarithm import log
from rsa_models.responses.slider import BIN_COUNT, MIN_NOISE, OPEN_BIN_EDGE, simulate_bins

CENTRE_BIN = BIN_COUNT // 2
PAD_ARGUMENTS = ("gain", "noise", "lapse", "commitment")


@register_jitable(forceinline=True, **KERNEL_OPTIONS)
def _compute_upper_end_probability(prediction: Array, lapse: Array) -> Array:
    return (1 - lapse) * prediction + lapse / 2


class PadResponse(ResponseModel):
    """Binned pad positions. The components are x and then y for each pad, and the arguments are `PAD_ARGUMENTS`."""

    def compute_log_likelihood(self, xp: Arrays, observed: Array, prediction: Array, arguments: Arguments) -> Array:
        inputs = xp.concatenate([prediction, *(arguments[name][None] for name in PAD_ARGUMENTS)])
        return xp.apply_kernel(compute_pad_log_probabilities, observed, inputs)

    def simulate_responses(self, prediction: np.ndarray, arguments: Arguments, rng: np.random.Generator) -> np.ndarray:
        def draw_for_each_pad(probability: np.ndarray) -> np.ndarray:
            return (rng.random(prediction[::2].shape) < probability).repeat(2, axis=0)

        upper_end_probability = _compute_upper_end_probability(prediction, arguments["lapse"])
        chosen_ends = rng.random(prediction.shape) < upper_end_probability
        is_committed = draw_for_each_pad(arguments["commitment"])
        target = np.where(is_committed, chosen_ends, prediction)
        touched = simulate_bins(0.5 + arguments["gain"] * (target - 0.5), arguments["noise"], rng)
        is_untouched = ~is_committed & draw_for_each_pad(arguments["lapse"])
        return np.where(is_untouched, CENTRE_BIN, touched)


# A probability, and its derivatives in the prediction, the gain and the noise.
type AxisTerms = tuple[float, float, float, float]


@register_jitable(forceinline=True, **KERNEL_OPTIONS)
def _evaluate_graded_axis(bin_index: float, prediction: float, gain: float, inverse_noise: float) -> AxisTerms:
    """Evaluate `slider.compute_bin_probability` at the stretched prediction."""
    location = 0.5 + gain * (prediction - 0.5)
    lower = ((bin_index / BIN_COUNT if bin_index > 0 else -OPEN_BIN_EDGE) - location) * inverse_noise
    upper = (((bin_index + 1) / BIN_COUNT if bin_index < BIN_COUNT - 1 else OPEN_BIN_EDGE) - location) * inverse_noise
    lower_root, upper_root = np.sqrt(2 + lower * lower), np.sqrt(2 + upper * upper)
    joint_reciprocal = 1 / (lower_root * upper_root)  # One division gives both reciprocals.
    lower_reciprocal, upper_reciprocal = joint_reciprocal * upper_root, joint_reciprocal * lower_root
    lower_density = lower_reciprocal * lower_reciprocal * lower_reciprocal * inverse_noise
    upper_density = upper_reciprocal * upper_reciprocal * upper_reciprocal * inverse_noise
    probability = (upper * upper_reciprocal - lower * lower_reciprocal) / 2
    d_location = lower_density - upper_density
    d_noise = lower * lower_density - upper * upper_density
    return probability, d_location * gain, d_location * (prediction - 0.5), d_noise


@register_jitable(forceinline=True, **KERNEL_OPTIONS)
def _evaluate_committed_axis(bin_index: float, weight: float, gain: float, inverse_noise: float) -> AxisTerms:
    """Average the graded terms at the two ends, with `weight` on the upper one. The first derivative is in `weight`."""
    lower = _evaluate_graded_axis(bin_index, 0.0, gain, inverse_noise)
    upper = _evaluate_graded_axis(bin_index, 1.0, gain, inverse_noise)
    return (
        lower[0] + weight * (upper[0] - lower[0]),
        upper[0] - lower[0],
        lower[2] + weight * (upper[2] - lower[2]),
        lower[3] + weight * (upper[3] - lower[3]),
    )


@register_jitable(forceinline=True, **KERNEL_OPTIONS)
def _combine_derivatives(
    d_graded: float, graded: AxisTerms, d_committed: float, committed: AxisTerms, prediction: float, lapse: float
) -> tuple[float, float, float, float]:
    """Return one axis's contribution to the derivatives in the prediction, the gain, the noise and the lapse."""
    d_weight = d_committed * committed[1]
    return (
        d_graded * graded[1] + d_weight * (1 - lapse),
        d_graded * graded[2] + d_committed * committed[2],
        d_graded * graded[3] + d_committed * committed[3],
        d_weight * (0.5 - prediction),
    )


def compute_pad_log_probabilities(
    bins: np.ndarray, inputs: np.ndarray, value: np.ndarray, gradient: np.ndarray
) -> None:
    """Write each trial's log-probability, and its gradient in `inputs`: the prediction, and then `PAD_ARGUMENTS`."""
    axis_count, trial_count = bins.shape
    prediction, d_prediction = inputs[:axis_count], gradient[:axis_count]
    gain, noise, lapse, commitment = inputs[-4], inputs[-3], inputs[-2], inputs[-1]
    d_gain, d_noise, d_lapse, d_commitment = gradient[-4], gradient[-3], gradient[-2], gradient[-1]
    value[:], gradient[axis_count:] = 1.0, 0.0
    for x_axis in range(0, axis_count, 2):
        bins_x, bins_y = bins[x_axis], bins[x_axis + 1]
        prediction_x, prediction_y = prediction[x_axis], prediction[x_axis + 1]
        d_prediction_x, d_prediction_y = d_prediction[x_axis], d_prediction[x_axis + 1]
        for t in range(trial_count):
            inverse_noise = 1 / (noise[t] + MIN_NOISE)
            graded_x = _evaluate_graded_axis(bins_x[t], prediction_x[t], gain[t], inverse_noise)
            graded_y = _evaluate_graded_axis(bins_y[t], prediction_y[t], gain[t], inverse_noise)
            weight_x = _compute_upper_end_probability(prediction_x[t], lapse[t])
            weight_y = _compute_upper_end_probability(prediction_y[t], lapse[t])
            committed_x = _evaluate_committed_axis(bins_x[t], weight_x, gain[t], inverse_noise)
            committed_y = _evaluate_committed_axis(bins_y[t], weight_y, gain[t], inverse_noise)

            graded, committed = graded_x[0] * graded_y[0], committed_x[0] * committed_y[0]
            untouched = 1.0 if (bins_x[t] == CENTRE_BIN) & (bins_y[t] == CENTRE_BIN) else 0.0
            uncommitted = (1 - lapse[t]) * graded + lapse[t] * untouched
            probability = (1 - commitment[t]) * uncommitted + commitment[t] * committed
            value[t] *= probability

            inverse_probability = 1 / probability
            d_uncommitted, d_committed = (1 - commitment[t]) * inverse_probability, commitment[t] * inverse_probability
            d_graded = d_uncommitted * (1 - lapse[t])
            d_x = _combine_derivatives(
                d_graded * graded_y[0], graded_x, d_committed * committed_y[0], committed_x, prediction_x[t], lapse[t]
            )
            d_y = _combine_derivatives(
                d_graded * graded_x[0], graded_y, d_committed * committed_x[0], committed_y, prediction_y[t], lapse[t]
            )
            d_prediction_x[t], d_prediction_y[t] = d_x[0], d_y[0]
            d_gain[t] += d_x[1] + d_y[1]
            d_noise[t] += d_x[2] + d_y[2]
            d_lapse[t] += d_x[3] + d_y[3] + d_uncommitted * (untouched - graded)
            d_commitment[t] += (committed - uncommitted) * inverse_probability
    for t in range(trial_count):
        value[t] = log(value[t]) if value[t] > 0 else -np.inf
