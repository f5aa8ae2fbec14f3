"""The coordinates in which the sampler moves participants' values. They change its speed, not the posterior."""

from typing import NamedTuple

import numpy as np

from rsa_models.arrays import NUMPY, Array, Arrays
from rsa_models.model.draws import MIN_VARIANCE, Draws
from rsa_models.model.population import Population

# The least share of a value's posterior precision that is attributed to its data. With less, a large spread would
# move the value's centre far from its draws.
MIN_DATA_SHARE = 0.2
MAX_ESTIMATION_DRAWS = 1000
LOGIT_CURVATURE = 1 / 60


class Coordinates(NamedTuple):
    """Participants' values as centre + scale · offset, and the normal prior that this implies for the offsets."""

    centre: Array
    scale: Array
    offset_mean: Array
    offset_sd: Array

    def to_values(self, offset: Array) -> Array:
        return self.centre + self.scale * offset

    def to_offsets(self, values: np.ndarray) -> np.ndarray:
        return (values - self.centre) / self.scale


class Centring(NamedTuple):
    """A normal approximation to each participant's log-likelihood in each value x: linear · x − precision · x² / 2.

    The sampler moves the z score of x in the posterior that this approximation implies. Those scores are nearly
    independent of the population terms, however informative the participant's data are. A simplex's weight counts
    from the simplex's baseline, since the data determine only differences.
    """

    precision: np.ndarray  # Varying parameter × participant.
    linear: np.ndarray

    def compute_coordinates(self, xp: Arrays, population: Population, terms: Array) -> Coordinates:
        precision, linear = xp.convert_constant(self.precision), xp.convert_constant(self.linear)
        mean = population.compute_participant_means(xp, terms)
        spread = population.compute_spreads(xp, terms)
        offset_sd = xp.sqrt(1 + precision * spread**2)
        scale = spread / offset_sd
        shift = scale * (linear - precision * (mean - population.compute_simplex_baselines(xp, terms)))
        return Coordinates(mean + scale * shift, scale, -shift, offset_sd)


class Warp(NamedTuple):
    """A change of variable x = y · √(1 + (curvature · spread · y)²) for each participant's log-odds x.

    With a wide spread, a participant's posterior has a steep edge near 0 and a long tail in which the likelihood is
    flat. The tail is shorter in y, and does not stretch with the spread. With a narrow spread, x is nearly y.
    """

    curvature: np.ndarray  # A column with a value for each varying parameter. It is 0 for other links.

    @classmethod
    def from_population(cls, population: Population) -> "Warp":
        return cls(LOGIT_CURVATURE * np.array([each.link == "logit" for each in population.varying])[:, None])

    def to_values(self, xp: Arrays, warped: Array, spread: Array) -> tuple[Array, Array]:
        """Return x and dx/dy."""
        square = (xp.convert_constant(self.curvature) * spread * warped) ** 2
        stretch = xp.sqrt(1 + square)
        return warped * stretch, (1 + 2 * square) / stretch

    def to_warped(self, values: np.ndarray, spread: np.ndarray) -> np.ndarray:
        return values * np.sqrt(2 / (1 + np.hypot(1, 2 * self.curvature * spread * values)))


def build_initial_centring(population: Population) -> Centring:
    """Return the centring for data that are as informative as the prior, and agree with it."""
    precision = np.ones(population.participant_shape) / population.compute_spreads(NUMPY, population.prior_mean) ** 2
    baselines = population.compute_simplex_baselines(NUMPY, population.prior_mean)
    return Centring(
        precision, precision * (population.compute_participant_means(NUMPY, population.prior_mean) - baselines)
    )


def estimate_centring(population: Population, draws: Draws, warp: Warp | None = None) -> Centring:
    """Estimate the centring of the participants' values, or of their warped values, from earlier draws.

    The gradient of a log posterior has mean 0 and covariance −1 with x. The prior's part of that gradient is known,
    and the remainder is the likelihood's.
    """
    states = list(draws.thin_to(MAX_ESTIMATION_DRAWS))
    values = np.array([state.participants for state in states])
    means = np.array([population.compute_participant_means(NUMPY, state.population) for state in states])
    spreads = np.array([population.compute_spreads(NUMPY, state.population) for state in states])
    if warp:
        values = warp.to_warped(values, spreads)
    negative_prior_gradient = (values - means) / spreads**2
    values -= np.reshape(
        [population.compute_simplex_baselines(NUMPY, state.population) for state in states], (len(states), -1, 1)
    )
    prior_share = (negative_prior_gradient * (values - values.mean(axis=0))).mean(axis=0)
    precision = np.maximum(1 - prior_share, MIN_DATA_SHARE) / np.maximum(values.var(axis=0), MIN_VARIANCE)
    return Centring(precision, precision * values.mean(axis=0) + negative_prior_gradient.mean(axis=0))
