"""Integrals over the speaker's redundancy r ~ Beta(a, b).

An integration rule has nodes, at which an item's tables are evaluated once, and weights, which alone depend on
a and b.
"""

from math import comb, prod
from typing import Literal, Protocol

import numpy as np

from rsa_models.arrays import Array, Arrays

type Method = Literal["exact", "grid"]

NODES_PER_FEATURE = {2: 81, 3: 49}  # By feature count.
MIN_LOG_RATE = -200  # A ratio of draft probabilities needs r > 0 and 1 − r > 0.
ROUNDING_TOLERANCE = 1e-11  # A polynomial's coefficient below this share of its largest is rounding error.


class IntegrationRule(Protocol):
    rates: np.ndarray  # r at each node.
    complements: np.ndarray  # 1 − r, stored separately because r rounds to 1 in the tails.

    def compute_coefficients(self, values: np.ndarray) -> np.ndarray:
        """Convert a function's values at the nodes (last axis) to the coefficients that the weights multiply."""

    def compute_weights(self, xp: Arrays, a: Array, b: Array) -> Array:
        """Return the weights under Beta(a, b) as node × unit, up to a factor for each unit."""


class MomentRule:
    """The exact integral of a polynomial of degree n, as Σ_j c_j · E[r^j (1 − r)^(n − j)]."""

    def __init__(self, degree: int) -> None:
        self.degree = degree
        powers = np.arange(degree + 1)
        # Chebyshev nodes and the Bernstein basis keep the interpolation well conditioned.
        self.rates = (1 - np.cos(np.pi * (powers + 0.5) / (degree + 1))) / 2
        self.complements = 1 - self.rates
        self._binomial_coefficients = np.array([comb(degree, power) for power in range(degree + 1)])
        monomials = self.rates ** powers[:, None] * self.complements ** (degree - powers[:, None])
        self._inverse_bernstein_basis = np.linalg.inv(self._binomial_coefficients[:, None] * monomials)

    def compute_coefficients(self, values: np.ndarray) -> np.ndarray:
        coefficients = values @ self._inverse_bernstein_basis
        magnitudes = np.abs(coefficients)
        is_rounding_error = magnitudes < ROUNDING_TOLERANCE * magnitudes.max(axis=-1, keepdims=True)
        return np.where(is_rounding_error, 0, coefficients) * self._binomial_coefficients

    def compute_weights(self, xp: Arrays, a: Array, b: Array) -> Array:
        moments = [
            _compute_rising_factorial(a, power) * _compute_rising_factorial(b, self.degree - power)
            for power in range(self.degree + 1)
        ]
        return xp.stack(moments)


class QuadratureRule:
    """A weighted sum of the Beta density at fixed `logits` of r, each representing an interval of given `widths`."""

    def __init__(self, logits: np.ndarray, widths: np.ndarray) -> None:
        self._log_rates = -np.logaddexp(0, -logits)
        self._log_complements = -np.logaddexp(0, logits)
        self._log_widths = np.log(widths)
        self.rates = np.exp(np.maximum(self._log_rates, MIN_LOG_RATE))
        self.complements = np.exp(np.maximum(self._log_complements, MIN_LOG_RATE))

    def compute_coefficients(self, values: np.ndarray) -> np.ndarray:
        return values

    def compute_weights(self, xp: Arrays, a: Array, b: Array) -> Array:
        # On the logit scale the density is r^a (1 − r)^b. Dividing by its maximum prevents underflow.
        log_density = self._log_rates[:, None] * a + self._log_complements[:, None] * b
        max_log_density = a * xp.log(a / (a + b)) + b * xp.log(b / (a + b))
        return xp.exp(log_density + self._log_widths[:, None] - max_log_density)


def select_integration_rule(method: Method, feature_count: int, degree: int) -> IntegrationRule:
    """Return the rule for one feature's r. With a single feature, the integrand is a polynomial of this `degree`."""
    if method == "grid":
        return build_grid_rule()
    if feature_count == 1:
        return MomentRule(degree)
    return build_tanh_sinh_rule(NODES_PER_FEATURE[feature_count])


def build_grid_rule() -> QuadratureRule:
    """Return the rule of the authors' program: r on 0.1, 0.2 … 0.9, weighted by the density."""
    rates = np.arange(1, 10) / 10
    return QuadratureRule(np.log(rates / (1 - rates)), 1 / (rates * (1 - rates)))


def build_tanh_sinh_rule(node_count: int) -> QuadratureRule:
    """Return a tanh-sinh rule, which converges even where the density is infinite at 0 and 1."""
    steps = np.linspace(-6, 6, node_count)
    return QuadratureRule(2 * np.sinh(steps), np.cosh(steps))


def _compute_rising_factorial(base: Array, factor_count: int) -> Array:
    return prod(base + offset for offset in range(factor_count))
