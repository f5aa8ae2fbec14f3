"""A finished fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models.arrays import NUMPY
from rsa_models.config.paths import resolve_table
from rsa_models.dataset import Dataset
from rsa_models.inference import trees
from rsa_models.inference.centring import Centring, estimate_centring
from rsa_models.inference.diagnostics import DROPPED_MODES, MODE_SHARES
from rsa_models.inference.loo import MAX_PARETO_K, MAX_SCORED_DRAWS, Scores
from rsa_models.model import estimates
from rsa_models.model.draws import Draws
from rsa_models.model.hierarchical import HierarchicalModel

if TYPE_CHECKING:
    import pymc as pm


@dataclass(frozen=True, repr=False)
class Fit:
    """The posterior of one variant on one data set. `rsa_models.fit` and `rsa_models.load_fit` return one.

    Attributes
    ----------
    attempts : pandas.DataFrame
        The settings and diagnostics of each sampling attempt.
    exclusions : pandas.DataFrame or None
        Each input row that the data set excludes. None for a fit stored in format 1, which kept none.
    """

    model_spec: HierarchicalModel
    draws: Draws
    attempts: pd.DataFrame
    scores: Scores
    exclusions: pd.DataFrame | None = None

    def __repr__(self) -> str:
        verdict = "trusted" if self.trusted else f"UNTRUSTED: {self.attempts['faults'].iloc[-1]}"
        trials = "simulated trials" if self.data.simulated else "trials"
        return f"<Fit of '{self.name}' to {self.model_spec.trial_count} {trials}, {verdict}>"

    @property
    def name(self) -> str:
        """The name of the variant."""
        return self.model_spec.name

    @property
    def data(self) -> Dataset:
        """The cleaned trials and items."""
        return self.model_spec.data

    @property
    def trusted(self) -> bool:
        """Whether the draws pass the diagnostics."""
        return bool(self.attempts["trusted"].iloc[-1])

    @property
    def loo(self) -> pd.DataFrame:
        """Each trial's leave-one-out score `elpd`, its `pareto_k`, and whether it was `refitted`."""
        return self.scores.by_trial

    @property
    def unreliable_loo_count(self) -> int:
        """The number of trials that have a high Pareto k and were not scored by a refit."""
        return int(((self.loo["pareto_k"] > MAX_PARETO_K) & ~self.loo["refitted"]).sum())

    @property
    def has_minor_modes(self) -> bool:
        """Whether a search found further modes of negligible mass, which the draws leave out."""
        return bool(self.attempts.iloc[-1].get(DROPPED_MODES, 0))

    @property
    def mode_shares(self) -> str:
        """Each mode's share of the posterior's mass, as a list of percentages, or "" if the draws are from one."""
        return self.attempts.iloc[-1].get(MODE_SHARES, "")

    @property
    def is_comparable(self) -> bool:
        """Whether a comparison can use this fit."""
        return self.trusted and not self.unreliable_loo_count

    @property
    def parameters(self) -> pd.DataFrame:
        """The estimate of each typical value and spread."""
        return estimates.tabulate_parameters(self.model_spec.population, self.draws)

    @property
    def participants(self) -> pd.DataFrame:
        """The estimate of each participant's values."""
        return estimates.tabulate_participants(self.model_spec.population, self.draws, self.model_spec.participants)

    @property
    def contrasts(self) -> pd.DataFrame:
        """The estimate of each contrast of `effects`."""
        return estimates.tabulate_contrasts(self.model_spec.population, self.draws)

    @property
    def types(self) -> pd.DataFrame:
        """Each participant's probability of each component of a mixture."""
        probabilities = pd.DataFrame(
            self.scores.component_probabilities.T,
            pd.Index(self.model_spec.participants, name="participant"),
            pd.Index(self.model_spec.component_names, name="type"),
        )
        return probabilities.stack().reset_index(name="probability")

    @cached_property
    def _centring(self) -> Centring:
        return estimate_centring(self.model_spec.population, self.draws)

    @cached_property
    def model(self) -> "pm.Model":
        """The PyMC model, whose variables match those of `idata`."""
        from rsa_models.compilation import numba_dispatch  # noqa: F401  (lets PyMC compile the kernels)
        from rsa_models.inference.pymc_model import build_pymc_model

        return build_pymc_model(self.model_spec, centring=self._centring)

    @property
    def idata(self) -> xr.DataTree:
        """A new tree for ArviZ and PyMC, with no group of draws × trials."""
        return trees.build_inference_tree(self.model_spec, self.draws, self._centring)

    def with_log_likelihood(self) -> xr.DataTree:
        """Return `idata` with the log-likelihood of each trial's scored responses, as `arviz.loo` takes it."""
        tree = self.idata
        tree["log_likelihood"] = trees.build_log_likelihood_group(self.model_spec, self.draws)
        return tree

    def with_all_groups(self) -> xr.DataTree:
        """Return `idata`, thinned to 4,000 draws, with the predictive, log-likelihood and log-prior groups.

        Returns
        -------
        xarray.DataTree
            With `posterior_predictive`, `prior_predictive` and `log_likelihood` for the measures `answers`, and
            `log_prior` for the population terms.

        Examples
        --------
        >>> arviz.plot_ppc_dist(fit.with_all_groups(), var_names="answers", kind="ecdf")  # doctest: +SKIP
        """
        model_spec, draws = self.model_spec, self.draws.thin_to(MAX_SCORED_DRAWS)
        rng = np.random.default_rng(model_spec.study.seed)
        tree = trees.build_inference_tree(model_spec, draws, self._centring)
        tree["log_likelihood"] = trees.build_log_likelihood_group(model_spec, draws)
        tree["log_prior"] = trees.build_log_prior_group(model_spec.population, draws)
        tree["posterior_predictive"] = trees.build_predictive_group(model_spec, draws, rng)
        tree["prior_predictive"] = trees.build_predictive_group(model_spec, None, rng)
        return tree

    def get_typical_draws(self) -> dict[str, np.ndarray]:
        """Return each typical value and spread on its natural scale, as chain × draw."""
        return estimates.compute_population_values(self.model_spec.population, self.draws.population)

    def iter_predictions(self, max_draws: int) -> Iterator[np.ndarray]:
        """Yield the variant's prediction, as output × trial, at up to `max_draws` posterior draws."""
        model_spec = self.model_spec
        for state in self.draws.thin_to(max_draws):
            yield model_spec.predict_trials(NUMPY, model_spec.compute_values(NUMPY, state), model_spec.variant)

    def predict(
        self, trials: "pd.DataFrame | str | Path", items: "pd.DataFrame | str | Path | None" = None
    ) -> pd.DataFrame:
        """Predict the variant's beliefs or choice probabilities in new conditions, before response noise and lapses.

        Parameters
        ----------
        trials : pandas.DataFrame or path
            A row for each condition, with the family's condition columns and no responses. A row is for a
            participant of the fit if its `participant` names one, and for a new participant if that is blank or
            absent. A covariate of `effects` that is absent is at its mean.
        items : pandas.DataFrame or path, optional
            An items table to use in place of the fit's.

        Returns
        -------
        pandas.DataFrame
            A row for each condition, `response` and `outcome`, with the posterior `median`, `mean`, `sd` and 95%
            interval (`lower`, `upper`).

        Examples
        --------
        >>> fit.predict(pandas.DataFrame({"word": ["some"], "access": [2]}))  # doctest: +SKIP
        """
        from rsa_models.inference.prediction import predict_conditions

        if isinstance(trials, dict):
            trials = pd.DataFrame(trials)
        item_source = None if items is None else resolve_table(items)
        table = predict_conditions(self.model_spec, self.draws, resolve_table(trials), item_source)
        return table.assign(trusted=self.trusted, **({"simulated": "yes"} if self.data.simulated else {}))

    def save(self, path: str | Path) -> None:
        """Write the fit as a netCDF file, which `rsa_models.load_fit` and ArviZ open.

        Parameters
        ----------
        path : str or pathlib.Path
            The file to create or replace.
        """
        from rsa_models.inference.storage import write_fit

        write_fit(self, Path(path))
