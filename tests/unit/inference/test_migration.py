"""Fits of format 1, saved by release 0.1.0 beside the values that it gave. All but the means are simulated."""

import json
import shutil

import h5netcdf
import numpy as np
import pandas as pd
import pytest
from support import ROOT

from rsa_models import InputError, load_fit
from rsa_models.inference.safe_formulas import is_safe_formula

FIXTURE_DIRECTORY = ROOT / "tests/fixtures/format-1"
FIXTURE_NAMES = sorted(path.stem for path in FIXTURE_DIRECTORY.glob("*.nc"))
OWN_VARIANTS = {"implicature-own-variant": FIXTURE_DIRECTORY / "variants.py"}


def assert_same_estimates(fit, expected, tables=("parameters", "participants", "contrasts")):
    for name in tables:
        expected_table = pd.DataFrame(expected[name])
        if len(expected_table):
            pd.testing.assert_frame_equal(getattr(fit, name)[expected_table.columns], expected_table, rtol=1e-9)
    assert list(fit.loo["elpd"]) == expected["elpd"]


def read_expected(name):
    return json.loads((FIXTURE_DIRECTORY / f"{name}.json").read_text())


@pytest.mark.parametrize("name", FIXTURE_NAMES)
def test_estimates_scores_priors_and_log_likelihood_are_unchanged(name, tmp_path):
    expected, own_variants = read_expected(name), OWN_VARIANTS.get(name)
    migrated = load_fit(FIXTURE_DIRECTORY / f"{name}.nc", own_variants=own_variants)
    migrated.save(tmp_path / "again.nc")
    for fit in (migrated, load_fit(tmp_path / "again.nc", own_variants=own_variants)):
        assert_same_estimates(fit, expected)
        assert fit.model_spec.population.prior_mean == pytest.approx(expected["prior_mean"])
        assert fit.model_spec.population.prior_sd == pytest.approx(expected["prior_sd"])
        log_likelihood = fit.with_log_likelihood()["log_likelihood"]["answers"].to_numpy()
        assert log_likelihood[0, 0] == pytest.approx(expected["first_draw_log_likelihood"], rel=1e-9)
        assert log_likelihood.sum(axis=-1) == pytest.approx(np.array(expected["draw_log_likelihood"]), rel=1e-9)


def test_an_own_variant_opens_without_its_file(tmp_path):
    fit = load_fit(FIXTURE_DIRECTORY / "implicature-own-variant.nc")
    assert_same_estimates(fit, read_expected("implicature-own-variant"))
    for use_fit in (fit.with_log_likelihood, lambda: fit.save(tmp_path / "again.nc")):
        with pytest.raises(InputError, match="own_variants=FILE"):
            use_fit()


def test_a_formula_that_calls_python_runs_only_if_the_caller_repeats_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FIXTURE_DIRECTORY / "implicature-effects.nc", "fit.nc")
    formula = "~ C(group, levels=__import__('pathlib').Path('marker').touch())"
    with h5netcdf.File("fit.nc", "a") as file:
        settings = json.loads(file.attrs["settings"])
        settings["effects"]["alpha"] = formula
        file.attrs["settings"] = json.dumps(settings)

    fit = load_fit("fit.nc")
    assert_same_estimates(fit, read_expected("implicature-effects"), ["parameters", "participants"])
    with pytest.raises(InputError, match="Pass `effects="):
        fit.with_log_likelihood()
    assert not (tmp_path / "marker").exists()
    assert_same_estimates(load_fit("fit.nc", effects={"alpha": formula}), read_expected("implicature-effects"))
    assert (tmp_path / "marker").exists()


@pytest.mark.parametrize(
    ("formula", "is_safe"),
    [
        ("~ `' +{print(4.5)}+ '` + I(age == '`+{print(4.5)}+`')", False),
        ("~ age * C(group, contr.sum) + np.log(age + 1) + poly(age, degree=2) + I(access == 3)", True),
        ("~ I(open('x'))", False),
        ("~ age.to_csv('x')", False),
        ("~ np.load('x')", False),
        ("~ scale(age, center=[x for x in age])", False),
        ("~ {age.__class__}", False),
    ],
)
def test_only_arithmetic_formulas_are_safe(formula, is_safe):
    assert is_safe_formula(formula) == is_safe
