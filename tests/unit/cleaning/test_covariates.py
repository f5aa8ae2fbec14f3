"""Covariates as numbers or labels."""

import pytest
from input_samples import SAMPLE

from rsa_models import InputError, clean


def clean_covariate(values, formula="~ x"):
    return clean(SAMPLE.assign(x=values), "implicature", effects={"alpha": formula})


def test_an_ambiguous_thousands_separator_is_refused():
    with pytest.raises(InputError, match="row 2, column x: '1,200' may have a thousands separator"):
        clean_covariate(["950", "1,200", "800", "1", "2"])
    assert clean_covariate(["9,5", "1,200", "8", "1", "2"]).data.trials["x"][1] == 1.2


def test_missing_values_are_not_groups():
    cleaned = clean_covariate(["child", "N/A", "none", "null", "Child"])
    assert list(cleaned.data.trials["x"]) == ["child", "none", "child"]
    assert list(cleaned.exclusions["code"]) == ["missing_covariate"] * 2


def test_a_mix_of_numbers_and_text_must_be_declared_categorical():
    values = ["1", "2", "3+", "3+", "3+"]
    with pytest.raises(InputError, match=r"row 3.*C\(x\)"):
        clean_covariate(values)
    assert list(clean_covariate(values, "~ C(x)").data.trials["x"]) == values
