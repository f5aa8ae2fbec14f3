from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from study_samples import build_sample_model

from rsa_models.inference import multimodal, stopping
from rsa_models.inference.diagnostics import Diagnostics
from rsa_models.inference.modes import ModeSearch
from rsa_models.model.draws import Draws


def build_constant_draws(draw_count, location, divergences=0):
    stats = {"n_steps": np.ones((4, draw_count)), "diverging": np.full((4, draw_count), divergences)}
    return Draws(np.full((4, draw_count, 1), float(location)), np.zeros((4, draw_count, 1, 1)), stats)


@pytest.fixture
def sample_with_diagnostics(monkeypatch):
    """Run the stopping rule on placeholder chains, whose diagnostics are a function of their length."""

    def run_stopping_rule(diagnose, pilot_location=0):
        def extend_to(draw_count, _=None):
            return build_constant_draws(draw_count, 0, diagnose(draw_count).divergences)

        def start_chains(_, settings, *__, **___):
            return nullcontext(SimpleNamespace(extend_to=extend_to, settings=settings))

        monkeypatch.setattr(multimodal, "sample_posterior", lambda *_, **__: build_constant_draws(10, pilot_location))
        monkeypatch.setattr(stopping, "ChainSet", start_chains)
        monkeypatch.setattr(stopping, "diagnose_draws", lambda draws, _: diagnose(draws.shape[1]))
        return multimodal.sample_until_trusted(SimpleNamespace(model_spec=build_sample_model("bets"))).attempts

    return run_stopping_rule


def test_a_failing_fit_is_retried_a_bounded_number_of_times(sample_with_diagnostics):
    attempts = sample_with_diagnostics(lambda _: Diagnostics(1.02, 1.0, 300, 5))
    assert len(attempts) == stopping.MAX_ATTEMPTS
    assert (attempts[["tune", "target_accept"]].diff()[1:] > 0).all(axis=None)


def test_a_short_chain_is_extended_and_not_restarted(sample_with_diagnostics):
    attempts = sample_with_diagnostics(lambda draw_count: Diagnostics(1.0, 1.0, draw_count / 5, 0))
    assert attempts[["attempt", "draws", "trusted"]].to_numpy().tolist() == [[1, 2390, True]]


def test_extension_stops_at_the_limit(sample_with_diagnostics):
    attempts = sample_with_diagnostics(lambda _: Diagnostics(1.02, 1.0, 300, 0))
    assert attempts[["draws", "trusted"]].to_numpy().tolist() == [[stopping.MAX_DRAWS, False]]


def test_a_divergence_ends_an_attempt_early_unless_it_is_the_last(sample_with_diagnostics):
    attempts = sample_with_diagnostics(lambda _: Diagnostics(1.0, 1.0, 500, 5))
    assert list(attempts["draws"]) == [125, 125, 125, 500]


@pytest.mark.parametrize(("kept_location", "is_trusted"), [(0, True), (1, False)])
def test_chains_that_miss_the_pilots_mode_are_trusted_only_if_it_is_negligible(
    sample_with_diagnostics, monkeypatch, kept_location, is_trusted
):
    search = ModeSearch([build_constant_draws(10, kept_location)], 1, 2)
    monkeypatch.setattr(multimodal, "search_modes", lambda *_: search)
    attempts = sample_with_diagnostics(lambda _: Diagnostics(1.0, 1.0, 500, 0), pilot_location=1)
    assert attempts["trusted"].tolist() == (
        [False, True] if is_trusted else [False] * (1 + multimodal.MAX_SEARCH_COUNT)
    )
    assert attempts["dropped_modes"].iloc[-1] == 1
