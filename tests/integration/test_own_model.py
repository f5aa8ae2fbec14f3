"""A `Model`, from the manual's tutorial to its report and its further analyses."""

import html
import shlex
from io import StringIO

import pandas as pd
import pytest
import yaml
from support import read_code_block, read_table, run_command

import rsa_models

PAGE = "own-model.md"


@pytest.fixture(scope="module")
def finished_study(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tutorial")
    for name in ("items.csv", "model.py", "config.yaml"):
        (directory / name).write_text(read_code_block(PAGE, name).partition("\n")[2], encoding="utf-8")
    for line in read_code_block(PAGE, "commands").splitlines()[1:]:
        run_command(*shlex.split(line)[1:], cwd=directory)
    return directory


def test_the_tutorial_recovers_its_simulated_alpha(finished_study):
    results = finished_study / "results/scalars"
    assert read_table(results, "comparison").set_index("variant")["verdict"].to_dict() == {
        "full": "best",
        "literal": "worse",
    }
    alpha = read_table(results, "parameters").query("variant == 'full' and parameter == 'alpha'").iloc[0]
    assert alpha["lower"] < 4 < alpha["upper"]
    assert "Simulated data." in (results / "report.html").read_text(encoding="utf-8")


def test_a_stored_fit_needs_the_models_file_only_to_predict(finished_study):
    path, conditions = finished_study / "results/scalars/fits/all-full.nc", finished_study / "conditions.csv"
    assert "alpha" in set(rsa_models.load_fit(path).parameters["parameter"])
    conditions.write_text("item,utterance\nlikely,all\n")
    assert "model=FILE" in run_command("predict", path, conditions, status=1)
    output = run_command("predict", path, conditions, "--model", finished_study / "model.py")
    assert pd.read_csv(StringIO(output))["mean"].tolist() == [0, 0, 0, 1]


def test_the_named_targets_run_and_an_edit_makes_them_stale(finished_study):
    config = yaml.safe_load((finished_study / "config.yaml").read_text())
    planning = {"participants": [10], "simulations": 5, "rival": "literal"}
    config["studies"]["scalars"] |= {"validation": {"folds": 2, "simulations": 10}, "planning": planning}
    (finished_study / "config.yaml").write_text(yaml.safe_dump(config))
    run_command("run", finished_study, "crossval", "calibration", "plan")
    results = finished_study / "results/scalars"
    assert set(read_table(results, "crossval")["left_out"]) == {"participant", "item"}
    assert read_table(results, "recovery")["coverage_95"].mean() > 0.85
    assert read_table(results, "plan_candidates")["candidate"].iloc[0] in ("some, likely", "likely, some")

    model_path = finished_study / "model.py"
    model_path.write_text(model_path.read_text().replace("speaker * weighted_prior", "speaker * weighted"))
    assert "line 17" in run_command("check", finished_study, status=1)
    assert not (results / "report.html").exists() and not (results / "crossval.html").exists()


def test_a_reference_game_runs_to_a_report_with_its_displays(tmp_path):
    run_command("init", tmp_path, "--model", "reference_game")
    with (tmp_path / "config.yaml").open("a") as config:
        config.write("    variants: [full, literal]\n")
    run_command("run", tmp_path)
    results = tmp_path / "results/my-study"
    report = html.unescape((results / "report.html").read_text(encoding="utf-8"))
    assert "the data favour 'full'" in report and "on the object" in report and "on the utterance" in report
    choices = read_table(results, "choices")
    assert choices["observed"].corr(choices["predicted"]) > 0.95
    assert {"displays_listener.png", "displays_speaker.png"} <= {path.name for path in results.glob("figures/*")}
