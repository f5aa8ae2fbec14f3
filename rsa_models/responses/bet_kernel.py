"""The log-probability of rounded Dirichlet-multinomial bets and its gradient, as a numba kernel."""

import numpy as np
from numba.extending import register_jitable

from rsa_models.arrays import KERNEL_OPTIONS
from rsa_models.responses.logarithm import log


@register_jitable(forceinline=True, **KERNEL_OPTIONS)
def _evaluate_stirling_series(x: float) -> tuple[float, float, float]:
    """Return ln Γ(x + 6) up to a constant, the product x(x + 1)…(x + 5) = Γ(x + 6) / Γ(x), and digamma(x)."""
    outer_pair = x * (x + 5)
    product = outer_pair * (outer_pair + 4) * (outer_pair + 6)
    product_derivative = (2 * x + 5) * (outer_pair * (3 * outer_pair + 20) + 24)
    shifted = x + 6
    joint_reciprocal = 1 / (shifted * product)  # One division gives both reciprocals.
    reciprocal = joint_reciprocal * product
    log_shifted = log(shifted)
    w = reciprocal * reciprocal
    gamma_series = 1 / 12 - w * (1 / 360 - w * (1 / 1260 - w * (1 / 1680 - w * (1 / 1188 - w * 691 / 360360))))
    digamma_series = 1 / 12 - w * (1 / 120 - w * (1 / 252 - w * (1 / 240 - w * (1 / 132 - w * 691 / 32760))))
    log_gamma = (shifted - 0.5) * log_shifted - shifted + reciprocal * gamma_series
    digamma = log_shifted - reciprocal / 2 - w * digamma_series - product_derivative * joint_reciprocal * shifted
    return log_gamma, product, digamma


@register_jitable(forceinline=True, **KERNEL_OPTIONS)
def _compute_log_rising_factorial(concentration: float, count: float) -> tuple[float, float]:
    """Return ln Γ(concentration + count) − ln Γ(concentration), and its derivative in `concentration`."""
    upper, upper_product, upper_digamma = _evaluate_stirling_series(concentration + count)
    lower, lower_product, lower_digamma = _evaluate_stirling_series(concentration)
    value = upper - lower + log(lower_product / upper_product)
    return (value, upper_digamma - lower_digamma) if count > 0 else (0.0, 0.0)


@register_jitable(forceinline=True, **KERNEL_OPTIONS)
def _sum_rounding_interval(count: float, total: float, a: float, b: float, step: float) -> tuple[float, float, float]:
    """Return P(the count rounds to `count`) / P(`count`) under BetaBinomial(total, a, b), and d ln / da and d ln / db.

    Each term follows from its neighbour by the ratio of successive beta-binomial probabilities.
    """
    centre = step * np.rint(count / step)
    ratio_sum, a_sum, b_sum = 1.0, 0.0, 0.0
    for direction in range(2):
        # Stepping down from `count` is stepping up in the other outcome's count.
        is_upward = direction == 0
        own_count, own_shape, other_shape = (count, a, b) if is_upward else (total - count, b, a)
        distance_to_edge = step / 2 + (centre - count if is_upward else count - centre) - 0.5
        ratio, own_gradient, other_gradient, own_sum, other_sum = 1.0, 0.0, 0.0, 0.0, 0.0
        while distance_to_edge > 1e-9 and own_count < total:
            own_term = own_count + own_shape
            other_term = total - own_count - 1 + other_shape
            reciprocal = 1 / (own_term * other_term * (own_count + 1))
            ratio *= (total - own_count) * own_term * own_term * reciprocal
            own_gradient += other_term * (own_count + 1) * reciprocal
            other_gradient -= own_term * (own_count + 1) * reciprocal
            weighted_ratio = min(distance_to_edge, 1.0) * ratio
            ratio_sum += weighted_ratio
            own_sum += weighted_ratio * own_gradient
            other_sum += weighted_ratio * other_gradient
            own_count += 1
            distance_to_edge -= 1
        a_sum += own_sum if is_upward else other_sum
        b_sum += other_sum if is_upward else own_sum
    return ratio_sum, a_sum / ratio_sum, b_sum / ratio_sum


@register_jitable(**KERNEL_OPTIONS)
def _add_rounding_terms(
    counts: np.ndarray, steps: np.ndarray, concentration: np.ndarray, value: np.ndarray, gradient: np.ndarray
) -> None:
    """Add to `value` and `gradient` the other counts that would have been rounded to `counts`."""
    outcome_count, trial_count = counts.shape
    b_gradients = np.zeros(outcome_count)
    for trial in range(trial_count):
        if steps[trial] <= 1:
            continue
        total, b = counts[outcome_count - 1, trial], concentration[outcome_count - 1, trial]
        for outcome in range(outcome_count - 2, -1, -1):
            count, a = counts[outcome, trial], concentration[outcome, trial]
            total += count
            ratio_sum, a_gradient, b_gradients[outcome] = _sum_rounding_interval(count, total, a, b, steps[trial])
            value[trial] += log(ratio_sum)
            gradient[outcome, trial] += a_gradient
            b += a
        # An outcome's concentration is part of b for every earlier outcome.
        earlier_b_gradient = 0.0
        for outcome in range(1, outcome_count):
            earlier_b_gradient += b_gradients[outcome - 1]
            gradient[outcome, trial] += earlier_b_gradient


def compute_bet_log_probabilities(
    counts_and_steps: np.ndarray, concentration: np.ndarray, value: np.ndarray, gradient: np.ndarray
) -> None:
    """Write each trial's log-probability without the multinomial coefficient, and its gradient in `concentration`.

    `concentration` is outcome × trial. `counts_and_steps` has a further row with each trial's rounding step.
    """
    counts, steps = counts_and_steps[:-1], counts_and_steps[-1]
    outcome_count, trial_count = counts.shape
    # Append the column sums as the last row, so that one flat, vectorised loop evaluates every gamma function.
    shapes = np.zeros((outcome_count + 1, trial_count))
    totals = np.zeros((outcome_count + 1, trial_count))
    for outcome in range(outcome_count):
        for trial in range(trial_count):
            shapes[outcome, trial] = concentration[outcome, trial]
            totals[outcome, trial] = counts[outcome, trial]
        for trial in range(trial_count):
            shapes[outcome_count, trial] += shapes[outcome, trial]
            totals[outcome_count, trial] += totals[outcome, trial]
    flat_shapes, flat_totals = shapes.ravel(), totals.ravel()
    for index in range(len(flat_shapes)):
        flat_totals[index], flat_shapes[index] = _compute_log_rising_factorial(flat_shapes[index], flat_totals[index])
    log_factorials, derivatives = totals, shapes  # The loop wrote its results in place.

    for trial in range(trial_count):
        value[trial] = -log_factorials[outcome_count, trial]
    for outcome in range(outcome_count):
        for trial in range(trial_count):
            value[trial] += log_factorials[outcome, trial]
            gradient[outcome, trial] = derivatives[outcome, trial] - derivatives[outcome_count, trial]
    _add_rounding_terms(counts, steps, concentration, value, gradient)
