import json
from dataclasses import replace

import h5netcdf
import numpy as np
import pandas as pd
import pytest
from study_samples import STUDY_BUILDERS, build_sample_model, build_unsampled_fit
from support import ROOT, make_study, simulate_dataset

import rsa_models
from rsa_models import InputError, load_fit, registry


def get_log_likelihood(fit):
    return fit.with_log_likelihood()["log_likelihood"]["answers"].to_numpy()


@pytest.mark.parametrize(("name", "variant"), [*((name, "full") for name in STUDY_BUILDERS), ("clicks", "mixture")])
def test_a_stored_fit_opens_whole(tmp_path, name, variant):
    exclusions = pd.DataFrame({"row": [3], "participant": ["007"], "a/b %2F": ["a reason"]})
    fit = replace(build_unsampled_fit(build_sample_model(name, variant)), exclusions=exclusions)
    fit.save(tmp_path / "fit.nc")
    loaded = load_fit(tmp_path / "fit.nc")
    for table in ("parameters", "participants", "contrasts", "loo", "exclusions", "attempts"):
        pd.testing.assert_frame_equal(getattr(loaded, table), getattr(fit, table))
    pd.testing.assert_frame_equal(loaded.data.trials, fit.data.trials)
    assert loaded.scores.mcse == fit.scores.mcse
    assert (get_log_likelihood(loaded) == get_log_likelihood(fit)).all()


def test_opening_a_fit_runs_neither_its_formula_nor_a_file_that_it_names(tmp_path, monkeypatch):
    fit = build_unsampled_fit(build_sample_model("choices"))
    fit.save(tmp_path / "fit.nc")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "code.py").write_text("open('marker', 'w')")
    code_settings = {"effects": {"alpha": "~ I(open('marker', 'w').write('x') + age)"}, "own_variants": "code.py"}
    for model in ("implicature", "code.py"):
        with h5netcdf.File("fit.nc", "a") as file:
            file.attrs["settings"] = json.dumps(json.loads(file.attrs["settings"]) | code_settings | {"model": model})
        loaded = load_fit("fit.nc")
        pd.testing.assert_frame_equal(loaded.contrasts, fit.contrasts)
        if model == "implicature":
            assert np.isfinite(get_log_likelihood(loaded)).all()
    with pytest.raises(InputError, match="model=FILE"):
        loaded.with_log_likelihood()
    assert not (tmp_path / "marker").exists()


def test_an_own_variant_opens_without_its_file_and_stores_no_directory(tmp_path):
    variants_path = ROOT / "tests/fixtures/format-1/variants.py"
    study = make_study("implicature", own_variants=str(variants_path), responses=str(tmp_path / "responses.csv"))
    fit = build_unsampled_fit(registry.build_model(study, simulate_dataset("implicature", 4), "distracted"))
    fit.save(tmp_path / "fit.nc")
    for directory in (ROOT, tmp_path):
        assert str(directory).encode() not in (tmp_path / "fit.nc").read_bytes()

    loaded = load_fit(tmp_path / "fit.nc")
    pd.testing.assert_frame_equal(loaded.parameters, fit.parameters)
    assert "attention" in loaded.idata["posterior"]
    assert rsa_models.compare([loaded])["elpd"].item() == pytest.approx(fit.loo["elpd"].sum())
    with pytest.raises(InputError, match="own_variants=FILE"):
        loaded.with_log_likelihood()
    assert (
        get_log_likelihood(load_fit(tmp_path / "fit.nc", own_variants=variants_path)) == get_log_likelihood(fit)
    ).all()


def test_another_file_or_a_later_format_is_refused(tmp_path):
    (tmp_path / "text.nc").write_text("participant,word")
    with pytest.raises(InputError, match="cannot be read as a stored fit"):
        load_fit(tmp_path / "text.nc")
    build_unsampled_fit(build_sample_model("means")).save(tmp_path / "fit.nc")
    with h5netcdf.File(tmp_path / "fit.nc", "a") as file:
        file.attrs["format_version"] = 99
    with pytest.raises(InputError, match="Upgrade rsa-models"):
        load_fit(tmp_path / "fit.nc")
