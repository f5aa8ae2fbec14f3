"""Parameter values on their link scales: one state, or a posterior's draws."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from rsa_models.arrays import Array

MIN_VARIANCE = 1e-10  # The floor of a variance of draws. That of a stuck chain is 0.


class State(NamedTuple):
    """One value of every latent quantity."""

    population: Array  # The terms that `Population.labels` names.
    participants: Array  # Varying parameter × participant.


@dataclass(frozen=True)
class Draws:
    """Draws from a posterior. Iterating yields each `State`, chain by chain."""

    population: np.ndarray  # Chain × draw × term.
    participants: np.ndarray  # Chain × draw × varying parameter × participant.
    stats: dict[str, np.ndarray] = field(default_factory=dict)  # The sampler's statistics, as chain × draw.

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(state.population[None, None], state.participants[None, None])

    @property
    def shape(self) -> tuple[int, int]:
        """The number of chains, and of draws in each."""
        return self.population.shape[0], self.population.shape[1]

    def thin_to(self, max_draws: int) -> "Draws":
        """Return at most `max_draws` draws in total, evenly spaced along every chain, and at least one a chain."""
        chain_count, draw_count = self.shape
        kept_count = max(1, max_draws // chain_count)
        if kept_count >= draw_count:
            return self
        kept = np.linspace(0, draw_count - 1, kept_count).round().astype(int)
        stats = {name: values[:, kept] for name, values in self.stats.items()}
        return Draws(self.population[:, kept], self.participants[:, kept], stats)

    def select_chains(self, is_selected: np.ndarray) -> "Draws":
        stats = {name: values[is_selected] for name, values in self.stats.items()}
        return Draws(self.population[is_selected], self.participants[is_selected], stats)

    def __iter__(self) -> Iterator[State]:
        for index in np.ndindex(self.shape):
            yield State(self.population[index], self.participants[index].astype(float))


def join_chains(runs: Sequence[Draws]) -> Draws:
    """Return the chains of all `runs`, each thinned to the length of the shortest."""
    draw_count = min(run.shape[1] for run in runs)
    thinned = [run.thin_to(draw_count * run.shape[0]) for run in runs]
    return Draws(
        np.concatenate([run.population for run in thinned]),
        np.concatenate([run.participants for run in thinned]),
        {name: np.concatenate([run.stats[name] for run in thinned]) for name in runs[0].stats},
    )
