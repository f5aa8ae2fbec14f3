import html
import shutil

import numpy as np
import pandas as pd
import pytest
from support import ROOT, read_table, run_command, write_config

from rsa_models import load_fit


def test_a_family_from_outside_the_package_runs_to_a_report(tmp_path):
    states = np.tile(["partial", "all"], 400)
    acceptance = np.where(states == "all", 0.05 + 0.9 / (1 + 3**1.5), 0.95)  # Simulated with alpha 1.5 and lapse 0.1.
    accepted = np.random.default_rng(0).random(800) < acceptance
    trials = pd.DataFrame({"participant": np.arange(800) // 20, "state": states, "accepted": accepted.astype(int)})
    trials.assign(simulated="yes").to_csv(tmp_path / "responses.csv", index=False)
    shutil.copy(ROOT / "tests/fixtures/endorsement_family.py", tmp_path)
    write_config(tmp_path, {"study": {"model": "endorsement_family.py", "responses": "responses.csv"}})
    run_command("run", tmp_path)

    results = tmp_path / "results/study"
    assert "the data favour 'full' (listeners reject 'some'" in html.unescape((results / "report.html").read_text())
    assert list(read_table(results, "comparison")["verdict"]) == ["best", "worse"]
    alpha = load_fit(results / "fits/all-full.nc").parameters.set_index("parameter").loc["alpha"]
    assert alpha["median"] == pytest.approx(1.5, abs=3 * alpha["sd"])
    assert (
        "answers"
        in load_fit(results / "fits/all-full.nc", model=tmp_path / "endorsement_family.py").idata["observed_data"]
    )
