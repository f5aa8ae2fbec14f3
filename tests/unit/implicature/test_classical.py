"""The classical tests on small cases with closed-form results."""

import numpy as np
import pandas as pd
import pytest

from rsa_models.exceptions import UnsupportedAnalysisError
from rsa_models.implicature import classical


def test_one_way_anova_matches_closed_form():
    # Means 2, 4 and 9 about 5: between 3·(9 + 1 + 16) = 78 on 2 d.f., within 6 on 6.
    table = pd.DataFrame({"group": np.repeat([1, 2, 3], 3), "bet": [1, 2, 3, 3, 4, 5, 8, 9, 10]})
    result = classical.run_anova(table, "bet", ["group"])["group"]
    assert result == (pytest.approx(39), "2, 6", pytest.approx((1 + 2 * 39 / 6) ** -3))


def test_two_way_anova_allows_three_empty_cells():
    cells = [(1, "one", 0), (2, "one", 0), (2, "two", 0), (3, "one", 0), (3, "two", 4), (3, "three", 2)]
    rows = [(access, word, mean + error) for access, word, mean in cells for error in (-1, 1)]
    table = pd.DataFrame(rows, columns=["access", "word", "bet"])
    results = classical.run_anova(table, "bet", ["access", "word", "access:word"])
    # The error is 12 on 6 d.f. Access: 2·1 + 4·1 + 6·1 = 12.
    # The one interaction contrast is 4, so 2·16/4 = 8. Word has the other 8.
    assert {term: (result.statistic, result.df) for term, result in results.items()} == {
        "access": (pytest.approx(3), "2, 6"),
        "word": (pytest.approx(2), "2, 6"),
        "access:word": (pytest.approx(4), "1, 6"),
    }


def test_paired_t_test_matches_closed_form():
    t_statistic = -2 * np.sqrt(3)  # Mean −2 and s.d. 1. With 2 d.f. the tail probability has a closed form.
    p_value = 0.5 + t_statistic / (2 * np.sqrt(2 + t_statistic**2))
    result = classical.run_paired_t_test(np.array([-1.0, -2, -3]))
    assert result == (pytest.approx(t_statistic), "2", pytest.approx(p_value))


def test_welch_t_test_matches_closed_form():
    # Variances 1 and 4: the standard error is √(5/3), and the d.f. are 25 / (17/2).
    result = classical.run_welch_t_test(np.array([1.0, 2, 3]), np.array([4.0, 6, 8]))
    assert (result.statistic, result.df) == (pytest.approx(-4 / np.sqrt(5 / 3)), "2.9")


def test_t_test_requires_three_participants():
    with pytest.raises(UnsupportedAnalysisError, match="at least 3 participants in a condition, and has 2"):
        classical.run_paired_t_test(np.array([1.0, 2]))
