"""Chains of nutpie's NUTS sampler that can be extended after their draws are inspected."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self

import numpy as np
import nutpie
import pyarrow

from rsa_models.inference.log_density import build_nutpie_model
from rsa_models.inference.posterior import Parameterization, Posterior
from rsa_models.model.draws import Draws, State

SAMPLER_STATS = ("diverging", "energy", "n_steps", "step_size", "depth")
POLL_INTERVAL_MS = 10


@dataclass(frozen=True)
class SamplerSettings:
    chains: int
    draws: int
    tune: int
    target_accept: float
    adaptation: Literal["diag", "draw_diag"] = "diag"
    seed: int = 0
    cores: int = 1


class _Chain:
    """One chain in a background thread. It starts on the first `resume`."""

    def __init__(self, compiled_model: object, settings: SamplerSettings, chain_index: int) -> None:
        self._compiled_model, self._settings = compiled_model, settings
        self._seed = int(np.random.SeedSequence([settings.seed, chain_index]).generate_state(1)[0])
        self._sampler: Any = None  # nutpie does not export the type of a running sampler.
        self._final_trace: tuple | None = None
        self._iteration_counts = [0]  # The callback holds this list and not `self`, to avoid a reference cycle.

    @property
    def iteration_count(self) -> int:
        """The number of finished iterations, tuning included."""
        final_count = self._settings.tune + self._settings.draws
        return min(self._iteration_counts[0], final_count - 1) if self._final_trace is None else final_count

    def resume(self) -> None:
        if self._sampler:
            self._sampler.resume()
            return
        settings, iteration_counts = self._settings, self._iteration_counts

        def record_progress(chains: list[nutpie.ChainProgress]) -> None:
            iteration_counts[0] = chains[0].finished_draws

        self._sampler = nutpie.sample(
            self._compiled_model,
            chains=1,
            cores=1,
            draws=settings.draws,
            tune=settings.tune,
            target_accept=settings.target_accept,
            adaptation=settings.adaptation,
            seed=self._seed,
            return_raw_trace=True,
            blocking=False,
            progress_bar=False,
            progress_callback=record_progress,
            progress_rate=POLL_INTERVAL_MS,
        )

    def wait(self, timeout: float) -> None:
        """Wait up to `timeout` seconds for a running chain to finish. Raise the sampler's error if it failed."""
        with suppress(TimeoutError):
            self._final_trace = self._sampler.wait(timeout=timeout).get_arrow_trace()

    def pause(self) -> None:
        if self._sampler and self._final_trace is None:
            self._sampler.pause()

    def cancel(self) -> None:
        if self._sampler and self._final_trace is None:
            self._sampler.cancel()

    def _get_batches(self, start: int, stop: int) -> list[pyarrow.RecordBatch]:
        """Return these draws' points and statistics. nutpie's conversion to xarray takes longer than a short run."""
        trace = self._final_trace or self._sampler.inspect().get_arrow_trace()
        return [pyarrow.record_batch(batch).slice(self._settings.tune + start, stop - start) for (batch,) in trace]

    def get_draws(self, start: int, stop: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Return the points of these draws, as draw × coordinate, and the sampler's statistics."""
        points, stats = self._get_batches(start, stop)
        columns = {name: stats[name].to_numpy(zero_copy_only=False) for name in SAMPLER_STATS}
        return points["point"].flatten().to_numpy().reshape(stop - start, -1), columns


class ChainSet:
    """The chains of one run, as a context manager. A chain's first n draws do not depend on when it was paused.

    Parameters
    ----------
    posterior : Posterior
        What to sample.
    settings : SamplerSettings
        Its `draws` is the length that the chains can be extended to.
    earlier_draws : Draws, optional
        Draws that set the parameterisation. They do not change the target distribution.
    weights : numpy.ndarray, optional
        0 for each trial that is held out.
    start_at_draws : bool
        Whether each chain starts at a draw of the same chain of `earlier_draws`, and not near the prior's mean.
    """

    def __init__(
        self,
        posterior: Posterior,
        settings: SamplerSettings,
        earlier_draws: Draws | None = None,
        weights: np.ndarray | None = None,
        start_at_draws: bool = False,
    ) -> None:
        population, self.settings = posterior.model_spec.population, settings
        parameterization = Parameterization.from_draws(population, earlier_draws)
        self._compute_state = posterior.create_state_workspace(parameterization).compute_outputs

        def draw_initial_point(chain_index: int, seed: int) -> np.ndarray:
            rng = np.random.default_rng(seed)
            if not (start_at_draws and earlier_draws):
                return parameterization.draw_initial_point(rng)
            earlier_chain_count, earlier_draw_count = earlier_draws.shape
            index = chain_index % earlier_chain_count, rng.integers(earlier_draw_count)
            return parameterization.to_point(State(earlier_draws.population[index], earlier_draws.participants[index]))

        # Single precision halves the size of a fit, and its rounding error is far below the Monte Carlo error.
        participants = np.empty((settings.chains, 0, *population.participant_shape), np.float32)
        self._draws = Draws(np.empty((settings.chains, 0, len(population.labels))), participants)
        self._workspaces = posterior.create_density_workspaces(parameterization, weights, settings.chains)
        self._chains = [
            _Chain(build_nutpie_model(workspace, partial(draw_initial_point, index)), settings, index)
            for index, workspace in enumerate(self._workspaces)
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        for chain in self._chains:
            chain.cancel()
        for workspace in self._workspaces if error_type else ():  # Otherwise such an error counted as a divergence.
            workspace.raise_python_error()

    def extend_to(self, draw_count: int, on_progress: Callable[[float], None] | None = None) -> Draws:
        """Run each chain until it has `draw_count` draws, and return those.

        `on_progress` takes the mean number of finished iterations, tuning included.
        """
        # nutpie counts an iteration before it stores the draw, so wait for one more.
        target = self.settings.tune + min(draw_count + 1, self.settings.draws)
        running: list[_Chain] = []
        while unfinished := [chain for chain in self._chains if chain.iteration_count < target]:
            for chain in set(running) - set(unfinished):
                chain.pause()
            for chain in unfinished[: self.settings.cores]:
                if chain not in running:
                    chain.resume()
            running = unfinished[: self.settings.cores]
            if on_progress:
                on_progress(float(np.mean([min(chain.iteration_count, target) for chain in self._chains])))
            for chain in running:
                chain.wait(POLL_INTERVAL_MS / 1000)
        for chain in running:
            chain.pause()
        self._collect_draws(draw_count)
        return self._draws

    def _collect_draws(self, draw_count: int) -> None:
        """Append the draws that are new since the last call."""
        collected, collected_count = self._draws, self._draws.shape[1]
        padding = [(0, 0), (0, draw_count - collected_count)]
        terms = np.pad(collected.population, [*padding, (0, 0)])
        participants = np.pad(collected.participants, [*padding, (0, 0), (0, 0)])
        new_stats = []
        for chain_index, chain in enumerate(self._chains):
            points, chain_stats = chain.get_draws(collected_count, draw_count)
            new_stats.append(chain_stats)
            for index, point in enumerate(points, collected_count):
                terms[chain_index, index], participants[chain_index, index] = self._compute_state(point)
        stats = {name: np.array([each[name] for each in new_stats]) for name in SAMPLER_STATS}
        stats |= {name: np.hstack([values, stats[name]]) for name, values in collected.stats.items()}
        self._draws = Draws(terms, participants, stats)


def sample_posterior(
    posterior: Posterior,
    settings: SamplerSettings,
    earlier_draws: Draws | None = None,
    weights: np.ndarray | None = None,
) -> Draws:
    """Return `settings.draws` draws of each chain. The arguments are those of `ChainSet`."""
    with ChainSet(posterior, settings, earlier_draws, weights) as chains:
        return chains.extend_to(settings.draws)
