"""Simulated participants who use the response scale as real ones do."""

import numpy as np
import pandas as pd
import pytest
from support import make_study, simulate_dataset

import rsa_models
from benchmarks.coverage import round_bets
from rsa_models import registry
from rsa_models.inference.multimodal import sample_until_trusted
from rsa_models.inference.posterior import Posterior
from rsa_models.model import estimates

PAD_COLUMNS = [f"{pad}_{axis}" for pad in ("blind_spot", "left", "right") for axis in "xy"]


@pytest.mark.parametrize(("bet_step", "is_covered"), [(None, True), (1, False)])
def test_bets_in_25s_recover_alpha_only_if_the_rounding_is_modelled(bet_step, is_covered):
    data = simulate_dataset("implicature", 100, alpha=3.4)
    data.trials[:] = round_bets(data.trials, 25, np.random.default_rng(0))
    model_spec = registry.build_model(make_study("implicature", bet_step=bet_step), data, "full")
    sample = sample_until_trusted(Posterior(model_spec), cores=2)
    alpha = estimates.tabulate_parameters(model_spec.population, sample.draws).set_index("parameter").loc["alpha"]
    assert sample.trusted
    assert (alpha["lower"] < 3.4 < alpha["upper"]) == is_covered


def test_a_small_sample_with_corner_answers_and_untouched_pads_is_compared():
    data, rng = simulate_dataset("common_ground", 20), np.random.default_rng(0)
    trials, participant_index = data.trials.copy(), pd.factorize(data.trials["participant"])[0]
    positions = trials[PAD_COLUMNS].to_numpy().copy()
    uses_corners = participant_index < 5
    positions[uses_corners] = positions[uses_corners] + rng.normal(0, 0.01, positions[uses_corners].shape) > 0.5
    for pad_axes, participants in [(slice(2), (5, 6, 7)), (slice(2, 6), (8, 9))]:
        positions[np.isin(participant_index, participants) & (rng.random(len(trials)) < 0.85), pad_axes] = 0.5
    trials[PAD_COLUMNS] = 0.01 + 0.98 * positions

    fits = [rsa_models.fit(trials, "common_ground", variant, items=data.items) for variant in ("full", "lesioned")]
    assert list(rsa_models.compare(fits)["verdict"]) == ["best", "worse"]
    for fit in fits:
        assert fit.attempts["divergences"].sum() < 40  # 1% of the draws of one attempt.
