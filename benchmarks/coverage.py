"""Interval coverage on simulated studies whose two groups share one alpha but round their bets differently."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rsa_models import registry
from rsa_models.dataset import Dataset
from rsa_models.inference.multimodal import sample_until_trusted
from rsa_models.inference.posterior import Posterior
from rsa_models.model import estimates
from rsa_models.simulation import simulate_study
from rsa_models.studies import build_study

STUDY_COUNT = 20
PARTICIPANT_COUNT = 100
TRUE_ALPHA = 3.4
GROUP_STEPS = {"fine": [1, 5, 5, 10], "coarse": [10, 20, 25, 25]}  # Each participant draws one of their group's.
BET_COLUMNS = [[f"{stem}_{state}" for state in range(4)] for stem in ("bet", "prior")] + [["knowledge", "complement"]]


def round_bets(trials: pd.DataFrame, steps: np.ndarray | int, rng: np.random.Generator) -> pd.DataFrame:
    """Round each trial's three bets to its step by largest remainders, which is not how the model rounds."""
    trials = trials.assign(complement=100 - trials["knowledge"])
    trial_steps = np.broadcast_to(steps, len(trials))[:, None]
    for columns in BET_COLUMNS:
        exact = trials[columns].to_numpy() / trial_steps
        units = np.floor(exact)
        tie_breaker = 1e-6 * rng.random(exact.shape)
        remainder_rank = np.argsort(np.argsort(units - exact + tie_breaker, axis=1), axis=1)
        missing_count = 100 // trial_steps - units.sum(axis=1, keepdims=True)
        trials[columns] = (trial_steps * (units + (remainder_rank < missing_count))).astype(int)
    return trials.drop(columns="complement")


def simulate_rounded_study(seed: int) -> Dataset:
    rng = np.random.default_rng(seed)
    trials = simulate_study("implicature", "full", PARTICIPANT_COUNT, {"alpha": TRUE_ALPHA}, rng)[0].trials
    participant_index = pd.factorize(trials["participant"])[0]
    groups = np.resize(list(GROUP_STEPS), PARTICIPANT_COUNT)
    steps = np.array([rng.choice(GROUP_STEPS[group]) for group in groups])
    return Dataset(round_bets(trials, steps[participant_index], rng).assign(group=groups[participant_index]))


def measure_coverage() -> Iterator[dict]:
    """Yield a row for each study: the estimates of alpha and of the group effect, whose true value is 0."""
    study = build_study({"model": "implicature", "effects": {"alpha": "~ group"}})
    for seed in range(1, STUDY_COUNT + 1):
        model_spec = registry.build_model(study, simulate_rounded_study(seed), "full")
        sample = sample_until_trusted(Posterior(model_spec), cores=2)
        alpha = estimates.tabulate_parameters(model_spec.population, sample.draws).set_index("parameter").loc["alpha"]
        effect = estimates.tabulate_contrasts(model_spec.population, sample.draws).iloc[0]
        yield {
            "simulated study": seed,
            "trusted": sample.trusted,
            "alpha": alpha["median"],
            "alpha_covered": alpha["lower"] < TRUE_ALPHA < alpha["upper"],
            "effect": effect["median"],
            "effect_covered": effect["lower"] < 0 < effect["upper"],
        }
