"""NumPyro's NUTS, in double precision, with a chain on each device."""

import os
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.infer import MCMC, NUTS

from benchmarks.peers import choice_studies

type PeerData = dict[str, Any]
type Values = dict[str, jax.Array]  # Each parameter on its natural scale, for each participant.

MAX_PARTICIPANTS_WITH_FUSIONS = 100  # JAX 0.12's YNNPACK fusions can halve the time, but leak up to 0.5 GB a second.


def _compute_bin_probability(edges: tuple[np.ndarray, np.ndarray], location: jax.Array, scale: jax.Array) -> jax.Array:
    lower, upper = ((edge - location) / scale for edge in edges)
    return (upper / jnp.sqrt(2 + upper**2) - lower / jnp.sqrt(2 + lower**2)) / 2


def _add_common_ground(data: PeerData, values: Values) -> None:
    mean, concentration, u = values["redundancy_mean"], values["redundancy_concentration"], values["uncooperativeness"]
    a, b, participant = mean * concentration, (1 - mean) * concentration, data["participant_index"]
    draft_weights, moments = jnp.stack([(1 - u) ** 2, u * (1 - u), u**2]), jnp.stack([b * (b + 1), a * b, a * (a + 1)])
    weights = jnp.einsum("mp,jp->pmj", draft_weights, moments)
    sums = jnp.einsum("pf,ifk->pik", weights.reshape(-1, 9), data["table"])[participant, data["item_index"]]
    for pad, axes, pads in [("blind_spot", slice(2), slice(1)), ("referent", slice(2, 6), slice(1, 3))]:
        gain, noise, lapse, commitment = (
            values[f"{pad}_{name}"][participant, None] for name in ("gain", "noise", "lapse", "commitment")
        )
        belief = sums[:, axes] / sums[:, 6:]
        edges = data["lower_edge"][:, axes], data["upper_edge"][:, axes]
        graded, lower_end, upper_end = (
            _compute_bin_probability(edges, 0.5 + gain * (target - 0.5), noise + 0.01) for target in (belief, 0, 1)
        )
        committed = lower_end + ((1 - lapse) * belief + lapse / 2) * (upper_end - lower_end)
        graded_pad, committed_pad = graded[:, ::2] * graded[:, 1::2], committed[:, ::2] * committed[:, 1::2]
        uncommitted = (1 - lapse) * graded_pad + lapse * data["is_untouched"][:, pads]
        numpyro.factor(pad, jnp.log((1 - commitment) * uncommitted + commitment * committed_pad).sum())


def _add_implicature(data: PeerData, values: Values) -> None:
    participant, word, access = data["participant_index"], data["word_index"], data["access_index"]
    weight = jnp.exp(-values["alpha"][:, None] * np.log(data["truth"].sum(axis=1)))[:, None, None] * data["is_known"]
    word_probability = weight / (weight @ data["is_same_scale"] + 1 - data["is_known"])
    speaker = jnp.einsum("paow,aos->paws", word_probability, data["observation_probabilities"])
    prior = jnp.exp(dist.Binomial(3, values["base_rate"][:, None]).log_prob(np.arange(4)))[participant]
    k = values["knowledge"][participant, None]
    joint = prior * (k * speaker[participant, 2, word] + (1 - k) * speaker[participant, access, word])
    no_probability = (access < 2)[:, None] * (1 - k)
    for name, belief, precision_name, lapse_name in [
        ("bet", joint / joint.sum(axis=1, keepdims=True), "precision", "lapse"),
        ("prior_bet", prior, "prior_precision", "readout_lapse"),
        ("knowledge_bet", jnp.hstack([1 - no_probability, no_probability]), "knowledge_precision", "readout_lapse"),
    ]:
        precision, lapse = values[precision_name][participant, None], values[lapse_name][participant, None]
        mean = (1 - lapse) * belief + lapse / belief.shape[1]
        numpyro.sample(name, dist.DirichletMultinomial(precision * mean, 100), obs=data[name])


def _add_population(data: PeerData) -> Values:
    terms, values = numpyro.sample("population", dist.Normal(data["prior_mean"], data["prior_sd"])), {}
    for index, name in enumerate(data["names"]):
        link_value = terms[index] + jnp.zeros(data["participant_count"])
        if index < len(data["is_centred"]):
            spread = jnp.exp(terms[len(data["names"]) + index])
            if data["is_centred"][index]:
                link_value = numpyro.sample(name, dist.Normal(link_value, spread))
            else:
                link_value += spread * numpyro.sample(name, dist.Normal(jnp.zeros(data["participant_count"])))
        values[name] = data["floor"][index] + 1 / (jnp.exp(-link_value) + data["inverse_ceiling"][index])
    return values


def _add_count_model(data: PeerData) -> None:
    terms = numpyro.sample("population", dist.Normal(data["prior_mean"], data["prior_sd"]))
    raw_prior = dist.Normal(*choice_studies.compute_raw_prior(jnp, data, terms))
    raw = numpyro.sample("raw", raw_prior.expand((len(data["is_centred"]), data["participant_count"])))
    numpyro.factor("answers", choice_studies.compute_log_likelihood(jnp, data, terms, raw))


def _add_model(data: PeerData) -> None:
    if data["model"] in choice_studies.STUDIES:
        _add_count_model(data)
    elif data["model"] == "implicature":
        _add_implicature(data, _add_population(data))
    else:
        _add_common_ground(data, _add_population(data))


def prepare_sampler(data: PeerData, draw_count: int, chain_count: int) -> Callable[[int], np.ndarray]:
    if data["participant_count"] > MAX_PARTICIPANTS_WITH_FUSIONS:
        os.environ["XLA_FLAGS"] = "--xla_cpu_experimental_ynn_fusion_type="
    numpyro.set_host_device_count(chain_count)
    numpyro.enable_x64()
    numpyro.enable_validation(False)

    def run_chain(key: jax.Array) -> jax.Array:
        kernel = NUTS(lambda: _add_model(data))
        mcmc = MCMC(kernel, num_warmup=400, num_samples=draw_count, progress_bar=False)
        mcmc.run(key)
        return mcmc.get_samples()["population"]

    def split_seed(seed: int) -> jax.Array:
        return jax.random.split(jax.random.key(seed), chain_count)

    # `MCMC.run` alone would compile again inside each timed run.
    compiled = jax.pmap(run_chain).lower(split_seed(0)).compile()
    return lambda seed: np.asarray(compiled(split_seed(seed)))
