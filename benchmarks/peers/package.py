"""This package's sampler behind the peers' interface: the pilot run and then one run, with no extension or retry."""

import os
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks.cases import PeerData, build_case
from rsa_models.inference.posterior import Parameterization, Posterior
from rsa_models.inference.sampling import sample_posterior
from rsa_models.inference.stopping import PILOT_SETTINGS, choose_first_settings


def prepare_sampler(data: PeerData, draw_count: int, chain_count: int) -> Callable[[int], np.ndarray]:
    posterior, cores = Posterior(build_case(data["case"])), os.cpu_count() or 1
    posterior.create_density_workspaces(Parameterization.from_draws(posterior.model_spec.population, None))

    def sample_terms(seed: int) -> np.ndarray:
        pilot_draws = sample_posterior(posterior, replace(PILOT_SETTINGS, seed=seed, cores=cores))
        settings = replace(
            choose_first_settings(pilot_draws), chains=chain_count, draws=draw_count, seed=seed + 1000, cores=cores
        )
        return sample_posterior(posterior, settings, pilot_draws).population

    return sample_terms
