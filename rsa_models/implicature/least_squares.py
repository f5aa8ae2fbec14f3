"""The two pooled fits of Goodman & Stuhlmüller (2013): to the condition means, and trial by trial."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize
from scipy.special import expit, logit

from rsa_models.arrays import NUMPY
from rsa_models.dataset import get_numbered_columns
from rsa_models.exceptions import UnsupportedAnalysisError
from rsa_models.implicature.listener import Situation, full
from rsa_models.implicature.schema import LexiconStudy
from rsa_models.implicature.trial_design import build_design, convert_bets_to_prior
from rsa_models.model.variant import Variant

type Predictor = Callable[[Mapping[str, float]], np.ndarray]  # From parameter values to bets, as condition × state.

ALPHA_GRID = np.geomspace(0.3, 40, 40)
BASE_RATE_GRID = np.linspace(0.05, 0.95, 37)
MAX_PARAMETER_VALUE = 100  # Each parameter, or the base rate's odds, is fitted between 1 / this and this.
START_GRID_STEP = 4
_INVERSE_LINKS = {"alpha": np.exp, "base_rate": expit, "power": np.exp}


@dataclass(frozen=True)
class ConditionMeans:
    """Mean bets, and the trials that they average."""

    trials: pd.DataFrame  # With `word`, `access` and `n_objects`.
    condition_index: np.ndarray  # Each trial's row of `means`.
    means: np.ndarray  # Condition × state.
    standard_errors: np.ndarray  # Condition × state.
    state_priors: np.ndarray | None = None  # The measured priors as state × trial, or None for the binomial.

    @property
    def conditions(self) -> pd.DataFrame:
        """The `word` and `access` of each row of `means`."""
        return self.trials.groupby(self.condition_index)[["word", "access"]].first()


@dataclass(frozen=True)
class Optimum:
    """The result of a least-squares fit."""

    values: dict[str, float]  # NaN for a parameter that has no effect.
    predicted: np.ndarray
    rmse: float
    correlation: float

    @property
    def statistics(self) -> dict[str, float]:
        """The parameter values and the fit measures, under their names in result tables."""
        return {**self.values, "rmse": self.rmse, "r": self.correlation}


def compute_rmse(predicted: np.ndarray, observed: np.ndarray) -> float:
    """Return the root mean squared error over all entries."""
    return float(np.sqrt(np.mean((predicted - observed) ** 2)))


def build_predictor(study: LexiconStudy, data: ConditionMeans, variant: Variant) -> Predictor:
    """Build the function from `alpha` and `base_rate` to a variant's mean bets, with knowledge = 0.

    With measured priors, each trial is predicted from its own prior before averaging, and `base_rate` has no effect.

    Raises
    ------
    UnsupportedAnalysisError
        If the variant has parameters of its own, or the study has latent costs.
    """
    trials, condition_index = data.trials, data.condition_index
    if data.state_priors is None:  # All trials of a condition then have the same prediction.
        condition_index, first_trial_index = np.unique(condition_index, return_index=True)
        trials = trials.iloc[first_trial_index]
    design = build_design(study, trials)
    if extra_names := [*design.latent_costs, *(parameter.name for parameter in variant.parameters)]:
        raise UnsupportedAnalysisError(f"it fits only alpha and base_rate, and not {', '.join(extra_names)}")
    compute_belief = variant.listener or full

    def predict_means(values: Mapping[str, float]) -> np.ndarray:
        all_values = {"knowledge": 0.0, **values, **variant.fixed}
        unit_values = {name: np.array([value], float) for name, value in all_values.items()}
        belief = compute_belief(Situation(NUMPY, design, unit_values, data.state_priors))
        return _average_by_condition(100 * belief.T, condition_index)

    return predict_means


def compute_rmse_surface(predict: Predictor, data: ConditionMeans, step: int = 1) -> pd.DataFrame:
    """Return the RMSE as base rate × alpha, at every `step`th grid value. Measured priors need only one row."""
    alphas = ALPHA_GRID[::step]
    base_rates = BASE_RATE_GRID[::step] if data.state_priors is None else [0.5]
    rmse = [
        [compute_rmse(predict({"alpha": alpha, "base_rate": base_rate}), data.means) for alpha in alphas]
        for base_rate in base_rates
    ]
    return pd.DataFrame(rmse, index=base_rates, columns=alphas)


def fit_condition_means(predict: Predictor, data: ConditionMeans) -> Optimum:
    """Fit `alpha` and `base_rate` to the means, starting from the best point of a coarse grid."""
    base_rate, alpha = compute_rmse_surface(predict, data, START_GRID_STEP).stack().idxmin()
    return _minimize_squared_error(predict, data.means, {"alpha": np.log(alpha), "base_rate": logit(base_rate)})


def fit_trial_by_trial(study: LexiconStudy, trials: pd.DataFrame) -> tuple[Optimum, pd.Series]:
    """Fit the model that takes each trial's prior bets as P(s) and its knowledge bet as k.

    For all three bets, bet ∝ probability^power. `alpha` and `power` are fitted to the condition means.

    Returns
    -------
    tuple
        The optimum, and each participant's correlation with its predictions.
    """
    if not {"prior_0", "knowledge", "bet_0"} <= set(trials):
        raise UnsupportedAnalysisError("it needs the prior, posterior and knowledge bets of every trial")
    design = build_design(study, trials)
    if design.latent_costs:
        raise UnsupportedAnalysisError(f"it fits only alpha and power, and not {', '.join(design.latent_costs)}")
    bets = trials[get_numbered_columns(trials, "bet")].to_numpy()
    prior_bets = convert_bets_to_prior(trials[get_numbered_columns(trials, "prior")].to_numpy().T)
    relative_prior_bets = prior_bets / prior_bets.max(axis=0)  # A maximum of 1 cannot underflow at a small power.
    knowledge_log_odds = logit(trials["knowledge"].clip(1, 99).to_numpy() / 100)

    def predict_trials(values: Mapping[str, float]) -> np.ndarray:
        power = values["power"]
        knowledge = expit(knowledge_log_odds / power)
        situation = Situation(NUMPY, design, {"alpha": np.array([values["alpha"]])}, relative_prior_bets ** (1 / power))
        # k varies by trial while alpha does not, so one unit's speakers serve every trial.
        speaker = knowledge * situation.knowing_speaker + (1 - knowledge) * situation.speaker
        weights = situation.infer(speaker) ** power
        return 100 * (weights / weights.sum(axis=0)).T

    def predict_means(values: Mapping[str, float]) -> np.ndarray:
        return _average_by_condition(predict_trials(values), design.condition_index)

    means = _average_by_condition(bets, design.condition_index)
    optimum = _minimize_squared_error(predict_means, means, {"alpha": 1.0, "power": 0.0})
    predicted = predict_trials({name: np.nan_to_num(value, nan=1) for name, value in optimum.values.items()})
    pairs = pd.DataFrame({"predicted": predicted.ravel(), "observed": bets.ravel()})
    participants = trials["participant"].to_numpy().repeat(bets.shape[1])
    return optimum, pairs.groupby(participants).corr().xs("predicted", level=1)["observed"]


def _average_by_condition(bets: np.ndarray, condition_index: np.ndarray) -> np.ndarray:
    trial_counts = np.bincount(condition_index)
    totals = np.zeros((len(trial_counts), bets.shape[1]))
    np.add.at(totals, condition_index, bets)
    return totals / trial_counts[:, None]


def _minimize_squared_error(predict: Predictor, means: np.ndarray, start: Mapping[str, float]) -> Optimum:
    """Fit the parameters in `start`, which gives their initial values on the log or logit scale."""

    def apply_inverse_links(point: np.ndarray) -> dict[str, float]:
        return {name: float(_INVERSE_LINKS[name](value)) for name, value in zip(start, point, strict=True)}

    def compute_residuals(point: np.ndarray) -> np.ndarray:
        return (predict(apply_inverse_links(point)) - means).ravel()

    bound = np.log(MAX_PARAMETER_VALUE)
    solution = optimize.least_squares(compute_residuals, list(start.values()), bounds=(-bound, bound))
    values = apply_inverse_links(solution.x)
    predicted = predict(values)
    inert_names = [name for name in values if np.allclose(predict(values | {name: 0.3}), predict(values | {name: 0.6}))]
    with np.errstate(invalid="ignore", divide="ignore"):  # Constant predictions have no correlation.
        correlation = float(np.corrcoef(predicted.ravel(), means.ravel())[0, 1])
    return Optimum(values | dict.fromkeys(inert_names, np.nan), predicted, compute_rmse(predicted, means), correlation)
