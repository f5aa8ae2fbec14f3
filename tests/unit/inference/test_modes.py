import numpy as np
import pytest
from scipy import stats

from rsa_models.inference.bridge_sampling import estimate_log_mass
from rsa_models.inference.modes import find_negligible_modes, group_chains
from rsa_models.inference.multimodal import Mode, compute_share_ess, mix_modes
from rsa_models.model.draws import Draws


@pytest.mark.parametrize("scale", [0.01, 5])
def test_the_mass_of_a_mode_does_not_depend_on_its_width(scale):
    """The mean log-density of the two modes differs by 186, and their masses are equal."""
    distribution, rng = stats.t(8, 3, scale), np.random.default_rng(0)
    fitting_points, points = distribution.rvs((2, 300, 30), rng)
    log_mass = estimate_log_mass(fitting_points, points, lambda x: distribution.logpdf(x).sum(axis=1) - 40, 5, rng)
    assert log_mass == pytest.approx(-40, abs=0.5)


def test_a_mode_is_dropped_only_if_its_estimates_agree_that_it_is_negligible():
    log_masses = np.array([[0, -1], [-5, -6], [-12, -13], [-30, -10]])
    assert list(find_negligible_modes(log_masses, np.zeros(4))) == [False, False, True, False]


def test_a_poorly_sampled_mode_needs_a_larger_gap_to_be_dropped():
    log_masses = np.array([[0, -1], [-50, -51], [-500, -501]])
    assert list(find_negligible_modes(log_masses, np.array([0, 100, 100]))) == [False, False, True]


def test_the_effective_size_of_a_share_is_that_of_a_binomial_count():
    # The log-odds of a share of 0.5 in 400 draws has a variance of 0.01.
    assert compute_share_ess([np.array([0.1, -0.1]), np.zeros(2)]) == pytest.approx(400)


def test_a_small_share_with_a_large_error_is_not_precise():
    assert compute_share_ess([np.zeros(2), np.array([-14, -6])]) == 0


def test_mixed_modes_keep_their_shares_after_thinning():
    def build_mode(share, location):
        return Mode(share, Draws(np.full((4, 900, 1), location), np.zeros((4, 900, 0, 1))))

    draws = mix_modes([build_mode(0.9, 0), build_mode(0.1, 1)], np.random.default_rng(0))
    assert draws.shape == (4, 1000)
    assert draws.population.mean() == 0.1
    assert draws.population[:, :500].mean() == pytest.approx(0.1, abs=0.03)


def test_chains_are_grouped_by_mode():
    draws = np.random.default_rng(0).normal(np.array([[0, 0], [1, 20], [2, -1], [0, 21]])[:, None], 1, (4, 50, 2))
    assert list(group_chains(draws)) == [0, 1, 0, 1]


def test_proposals_of_probability_0_do_not_break_the_estimate():
    rng = np.random.default_rng(0)
    fitting_points, points = np.abs(rng.normal(size=(2, 2000, 1)))
    log_mass = estimate_log_mass(
        fitting_points, points, lambda x: np.where(x > 0, stats.norm.logpdf(x), -1e30)[:, 0], 1, rng
    )
    assert log_mass == pytest.approx(np.log(0.5), abs=0.05)
