"""The same sweep in memo."""

import sys
from typing import Any

import jax
import jax.numpy as jnp
from memo import memo

S, O, W = jnp.arange(4), jnp.arange(3), jnp.arange(4)  # word 0 is silence  # noqa: E741
OBSERVATION_PROBABILITIES = jnp.array([[1, 1 / 3, 0, 0], [0, 2 / 3, 2 / 3, 0], [0, 0, 1 / 3, 1]])


@jax.jit
def compute_prior(s: Any) -> Any:
    return jnp.array([1, 3, 3, 1])[s] * 0.62**s * 0.38 ** (3 - s)


@jax.jit
def get_observation_probability(o: Any, s: Any) -> Any:
    return OBSERVATION_PROBABILITIES[o, s]


@jax.jit
def compute_word_weight(w: Any, o: Any, alpha: Any) -> Any:
    return jnp.where(w == 0, o == 0, (w <= o) * (4.0 - w) ** -alpha)


@memo
def listener[w: W, s: S](alpha):
    hearer: thinks[
        speaker : given(s in S, wpp=compute_prior(s)),
        speaker : given(o in O, wpp=get_observation_probability(o, s)),
        speaker : chooses(w in W, wpp=compute_word_weight(w, o, alpha)),
    ]
    hearer: observes[speaker.w] is w
    hearer: knows(s)
    return hearer[Pr[speaker.s == s]]


print(jax.jit(jax.vmap(listener))(jnp.linspace(1, 10, int(sys.argv[1])))[:, 1, 2].mean())
