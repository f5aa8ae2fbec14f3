"""How often a within-participant effect is claimed on simulated studies in which its mean is 0."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from rsa_models import registry
from rsa_models.custom.family import TEMPLATE_DIRECTORY
from rsa_models.dataset import Dataset
from rsa_models.inference.multimodal import sample_until_trusted
from rsa_models.inference.posterior import Posterior
from rsa_models.model import estimates
from rsa_models.studies import build_study

STUDY_COUNT = 100
PARTICIPANT_COUNT = 20
TRIALS_PER_CONDITION = 30
TRUE_ALPHA = 1.0
INTERCEPT_SD, SLOPE_SD = 0.4, 1.2  # Between participants, in log alpha.


def simulate_trials(rng: np.random.Generator) -> pd.DataFrame:
    """Simulate choices after "some" in the model of `init --model custom`, from its closed form."""
    participant_index, condition_index, _ = np.indices((PARTICIPANT_COUNT, 2, TRIALS_PER_CONDITION)).reshape(3, -1)
    intercepts, slopes = rng.normal(0, [[INTERCEPT_SD], [SLOPE_SD]], (2, PARTICIPANT_COUNT))[:, participant_index]
    alpha = TRUE_ALPHA * np.exp(intercepts + slopes * (condition_index - 0.5))
    is_all = rng.random(len(alpha)) < 1 / (3 + 2 * 3**alpha)
    answers = np.where(is_all, 3, rng.integers(1, 3, len(alpha))).astype(str)
    columns = {"participant": participant_index.astype(str), "load": np.array(["high", "low"])[condition_index]}
    return pd.DataFrame({**columns, "utterance": "some", "answer": answers, "simulated": "yes"})


def measure_false_positives() -> Iterator[dict]:
    """Yield the number of simulated studies whose 95% interval excludes 0, with and without the random slope."""
    study = build_study({"model": str(TEMPLATE_DIRECTORY / "model.py"), "effects": {"alpha": "~ load"}})
    for has_slope in (True, False):
        claimed_count = trusted_count = 0
        for seed in range(STUDY_COUNT):
            model_spec = registry.build_model(study, Dataset(simulate_trials(np.random.default_rng(seed))), "full")
            if not has_slope:
                model_spec = replace(model_spec, population=replace(model_spec.population, random_effects=()))
            sample = sample_until_trusted(Posterior(model_spec), cores=2)
            effect = estimates.tabulate_contrasts(model_spec.population, sample.draws).iloc[0]
            claimed_count += not effect["lower"] < 0 < effect["upper"]
            trusted_count += sample.trusted
        yield {
            "random slope": has_slope,
            "simulated studies": STUDY_COUNT,
            "trusted": trusted_count,
            "claimed": claimed_count,
        }
