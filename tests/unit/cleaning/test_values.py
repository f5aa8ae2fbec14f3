"""Numbers as people type them."""

import numpy as np
import pytest

from rsa_models.cleaning.values import parse_number


@pytest.mark.parametrize(
    ("text", "expected"),
    [("12,5", 12.5), ("$50", 50), ("50 %", 50), ("1,950.5", 1950.5), ("1.950,5", 1950.5), ("1 950", 1950), ("−3", -3)],
)
def test_parse_number(text, expected):
    assert parse_number(text) == expected


@pytest.mark.parametrize("text", ["", "ten", "1,2,3", "1e999", "nan", "1_0"])
def test_parse_number_rejects_other_text(text):
    assert np.isnan(parse_number(text))
