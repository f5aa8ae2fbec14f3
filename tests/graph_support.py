"""Evaluating a PyMC model's log-density and gradient, with and without the package's kernels."""

import numpy as np
import pytensor
import pytensor.tensor as pt

from rsa_models.compilation.ops import Tensors
from rsa_models.responses.bet_kernel import compute_bet_log_probabilities
from rsa_models.responses.pads import CENTRE_BIN
from rsa_models.responses.slider import compute_bin_probability


class AutomaticTensors(Tensors):
    """Builds the same graph from PyTensor's own operations, so that every gradient is automatic."""

    def contract(self, tables, table_index, weights, weight_index):
        return (tables[table_index] * weights.ravel()[weight_index][:, :, None]).sum(axis=1).T

    def apply_kernel(self, kernel, constants, inputs):
        if kernel is compute_bet_log_probabilities:
            counts_and_steps = constants.eval(mode="FAST_COMPILE")
            return self._compute_bet_log_probability(counts_and_steps[:-1], counts_and_steps[-1], inputs)
        bins, prediction, (gain, noise, lapse, commitment) = (
            constants,
            inputs[:-4],
            (inputs[row] for row in range(-4, 0)),
        )
        graded = compute_bin_probability(self, bins, 0.5 + gain * (prediction - 0.5), noise)
        lower_end, upper_end = (compute_bin_probability(self, bins, 0.5 + gain * end, noise) for end in (-0.5, 0.5))
        upper_weight = (1 - lapse) * prediction + lapse / 2
        committed = upper_weight * upper_end + (1 - upper_weight) * lower_end
        untouched = pt.eq(bins[::2], CENTRE_BIN) & pt.eq(bins[1::2], CENTRE_BIN)
        uncommitted = (1 - lapse) * graded[::2] * graded[1::2] + lapse * untouched
        return pt.log((1 - commitment) * uncommitted + commitment * committed[::2] * committed[1::2]).sum(axis=0)

    def _compute_bet_log_probability(self, counts, steps, concentration):
        """A chain of beta-binomial intervals, less the multinomial coefficient of the rounded counts."""
        total = -pt.gammaln(101.0) + pt.gammaln(counts + 1).sum(axis=0)
        for outcome, count in enumerate(counts[:-1]):
            remainder = counts[outcome:].sum(axis=0)
            candidates = count + np.arange(-26, 27)[:, None]
            weight = np.clip(steps / 2 + 0.5 - np.abs(candidates - steps * np.round(count / steps)), 0, 1)
            weight *= (candidates >= 0) & (candidates <= remainder)
            k = np.clip(candidates, 0, remainder)
            a, b = concentration[outcome], concentration[outcome + 1 :].sum(axis=0)
            log_ways = pt.gammaln(remainder + 1) - pt.gammaln(k + 1) - pt.gammaln(remainder - k + 1)
            log_beta_ratio = pt.special.betaln(k + a, remainder - k + b) - pt.special.betaln(a, b)
            total += pt.log((weight * pt.exp(log_ways + log_beta_ratio)).sum(axis=0))
        return total


def draw_point(model_spec, seed=0):
    population = model_spec.population
    return np.random.default_rng(seed).normal(0, 0.7, len(population.labels) + np.prod(population.participant_shape))


def evaluate_in_python(model, point):
    """Return the log-density and its gradient at a flat point."""
    log_density = model.logp()
    outputs = [log_density, *pt.grad(log_density, model.value_vars)]
    function = pytensor.function(model.value_vars, outputs, mode=pytensor.compile.Mode("py", None))
    terms, offsets = np.split(point, model.value_vars[0].type.shape)
    value, *gradients = function(terms, *(offsets.reshape(each.type.shape) for each in model.value_vars[1:]))
    return value, np.concatenate(gradients, axis=None)
