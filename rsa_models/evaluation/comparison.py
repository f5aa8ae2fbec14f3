"""Which variants predict left-out responses best, and which the data rule out."""

import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import arviz_stats as azs
import numpy as np
import pandas as pd
import xarray as xr
from scipy import stats

from rsa_models.exceptions import InputError
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import MAX_PARETO_K, MAX_SCORED_DRAWS

MIN_DIFFERENCE = 4.0  # Below this, the standard error of a difference is itself unreliable (Sivula et al., 2025).
MIN_STANDARD_ERRORS = 2.0
RETAINED_VERDICTS = ("best", "undecided")


class Candidate(NamedTuple):
    """A variant in a comparison."""

    elpd: np.ndarray  # Of each trial.
    is_reliable: bool = True
    mcse: float = 0.0  # The Monte Carlo standard error of the summed elpd.
    parameter_count: int = 0  # The number of population terms.

    @classmethod
    def from_fit(cls, fit: Fit, column: str = "elpd") -> "Candidate":
        mcse = float(np.nan_to_num(fit.scores.mcse))  # A fit of format 1 stored none.
        return cls(
            fit.loo[column].to_numpy(), fit.is_comparable, mcse, len(fit.model_spec.population.hyperparameter_labels)
        )


class Difference(NamedTuple):
    """The difference between two variants' scores."""

    total: float
    standard_error: float  # Over clusters.
    mcse: float
    cluster_count: int

    @property
    def is_decided(self) -> bool:
        """Whether a two-sided t-test at 5% rejects a difference of 0, allowing for the Monte Carlo error."""
        critical_value = max(MIN_STANDARD_ERRORS, stats.t.ppf(0.975, max(1, self.cluster_count - 1)))
        error = np.hypot(self.standard_error, self.mcse)
        return bool(abs(self.total) > critical_value * error and abs(self.total) > MIN_DIFFERENCE)


def compute_difference(first: Candidate, second: Candidate, cluster_index: np.ndarray) -> Difference:
    """Return the score of `first` less that of `second`. Trials of one cluster are not independent."""
    by_cluster = np.bincount(cluster_index, first.elpd - second.elpd)
    standard_error = np.sqrt(len(by_cluster) * by_cluster.var(ddof=1)) if len(by_cluster) > 1 else np.nan
    mcse = 0.0 if first is second else np.hypot(first.mcse, second.mcse)
    return Difference(float(by_cluster.sum()), float(standard_error), float(mcse), len(by_cluster))


def build_elpd_data(elpd: np.ndarray, pareto_k: np.ndarray | None = None) -> azs.ELPDDataLOO:
    """Return trials' scores as the result type of `arviz.loo`."""
    coords = {"trial": np.arange(len(elpd))}
    return azs.ELPDDataLOO(
        elpd=float(elpd.sum()),
        se=float(np.sqrt(len(elpd) * elpd.var())),
        p=np.nan,
        n_samples=MAX_SCORED_DRAWS,
        n_data_points=len(elpd),
        scale="log",
        warning=False,
        good_k=MAX_PARETO_K,
        elpd_i=xr.DataArray(elpd, coords),
        pareto_k=xr.DataArray(np.zeros(len(elpd)) if pareto_k is None else pareto_k, coords, name="pareto_k"),
    )


def rank_variants(candidates: Mapping[str, Candidate], cluster_index: np.ndarray) -> pd.DataFrame:
    """Compare each candidate with the best reliable one. `compare` describes the columns."""
    reliable_names = [name for name, candidate in candidates.items() if candidate.is_reliable]
    best_name = max(reliable_names or candidates, key=lambda name: candidates[name].elpd.sum())
    elpd_data = {name: build_elpd_data(candidate.elpd) for name, candidate in candidates.items()}
    with warnings.catch_warnings(action="ignore"):  # ArviZ's advice concerns its errors over trials, which are unused.
        ranking = azs.compare(elpd_data, method="pseudo-bma", reference=best_name, round_to="none")

    rows = []
    for name, ranked in ranking.iterrows():
        candidate = candidates[str(name)]
        difference = compute_difference(candidate, candidates[best_name], cluster_index)
        if not candidate.is_reliable:
            verdict = "untrusted"
        elif name == best_name:
            verdict = "best"
        else:
            verdict = "worse" if difference.is_decided else "undecided"
        errors = {"dse": difference.standard_error, "mcse": difference.mcse}
        scores = {"elpd": ranked["elpd"], "elpd_diff": ranked["elpd_diff"], **errors}
        rows.append({"variant": name, **scores, "verdict": verdict, "parameter_count": candidate.parameter_count})
    table = pd.DataFrame(rows)
    is_retained = table["verdict"].isin(RETAINED_VERDICTS)
    min_parameter_count = table.loc[is_retained, "parameter_count"].min()
    return table.assign(preferred=is_retained & (table["parameter_count"] == min_parameter_count))


def compare(fits: Sequence[Fit]) -> pd.DataFrame:
    """Rank fits by their leave-one-out scores.

    Parameters
    ----------
    fits : sequence of Fit
        Fits of different variants to the same trials.

    Returns
    -------
    pandas.DataFrame
        A row for each `variant`, best first. `elpd` is its score, and `elpd_diff` that less the best trusted score.
        `dse` is the standard error of the difference over participants, and `mcse` its Monte Carlo error. `verdict`
        is "best", "undecided", "worse" or "untrusted". `preferred` marks the variants with the lowest
        `parameter_count` among those that are best or undecided.

    Raises
    ------
    InputError
        If the fits differ in their trials, or in the scale on which they score them.

    Examples
    --------
    >>> compare([full, literal])  # doctest: +SKIP
    """
    names = [fit.name for fit in fits]
    if not fits or len(set(names)) < len(names):
        raise InputError(f"fits must be one or more fits of different variants, got {names}.")
    first = fits[0]
    for fit in fits[1:]:
        if not fit.data.trials.equals(first.data.trials) or fit.data.name != first.data.name:
            raise InputError(f"'{first.name}' and '{fit.name}' were not fitted to the same trials.")
        for key in first.model_spec.family.score_scale_keys:
            first_value, value = getattr(first.model_spec.study, key), getattr(fit.model_spec.study, key)
            if first_value != value:
                raise InputError(
                    f"'{first.name}' has {key}={first_value} and '{fit.name}' has {key}={value}, so their scores are"
                    " probabilities of different events. Fit both with the same setting."
                )
    return rank_variants({fit.name: Candidate.from_fit(fit) for fit in fits}, first.model_spec.cluster_index)


def compare_by_response(fits: Mapping[str, Fit], reference_name: str) -> pd.DataFrame:
    """Return each comparable variant's difference from the reference on each scored response, if there are several."""
    reference, rows = fits[reference_name], []
    for name, fit in fits.items():
        if name == reference_name or not fit.is_comparable:
            continue
        for response in fit.model_spec.trial_model.responses:
            column = f"elpd_{response.name}"
            if column not in fit.loo:
                continue
            pair = Candidate.from_fit(fit, column), Candidate.from_fit(reference, column)
            difference = compute_difference(*pair, fit.model_spec.cluster_index)
            verdict = "undecided" if not difference.is_decided else "worse" if difference.total < 0 else "better"
            rows.append((name, response.summary.label, difference.total, difference.standard_error, verdict))
    return pd.DataFrame(rows, columns=["variant", "response", "elpd_diff", "dse", "verdict"])


def is_mixture_supported(mixture: Fit, fits: Mapping[str, Fit]) -> bool:
    """Return whether a mixture beats, decidedly, each of its components fitted alone."""
    first_component = mixture.model_spec.variant

    def is_first_component(fit: Fit) -> bool:
        variant = fit.model_spec.variant
        has_same_population = not variant.mixed_with and variant.pooled == first_component.pooled
        return has_same_population and variant.has_same_prediction(first_component)

    components = [
        next(filter(is_first_component, fits.values()), None),
        *map(fits.get, first_component.other_components),
    ]
    for component in components:
        if component is None or not (component.is_comparable and mixture.is_comparable):
            return False
        pair = Candidate.from_fit(mixture), Candidate.from_fit(component)
        difference = compute_difference(*pair, mixture.model_spec.cluster_index)
        if not (difference.is_decided and difference.total > 0):
            return False
    return True
