"""The pipeline end to end, on a small simulated study with awkward names."""

import base64
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from support import ROOT, read_table, run_command, simulate_dataset, write_config

IDS = ["<script>alert(1)</script>", "=1+1", "$x^$", "a/b", "José"]
EXCLUDED_ID = "jane.doe@example.org"
NAME = "étude 1"
STUDY = {
    "model": "implicature",
    "responses": "mes données.csv",
    "variants": ["full", "literal"],
    "exclude": {"participants": [EXCLUDED_ID]},
}


@pytest.fixture(scope="module")
def finished_study(tmp_path_factory):
    """12 participants × 3 trials, and one who is excluded. The filter empties one participant and one condition."""
    finished_study = tmp_path_factory.mktemp("run") / "Expérience [1]"
    trials = simulate_dataset("implicature", 24).trials.head(36)
    trials.loc[trials["access"] == 1, "knowledge"] = 55
    trials.loc[:2, "knowledge"] = 50
    trials["participant"] = trials["participant"].replace({f"sim{i + 1:03d}": name for i, name in enumerate(IDS)})
    write_config(finished_study, {NAME: STUDY})
    trials = pd.concat([trials, trials.tail(3).assign(participant=EXCLUDED_ID)])
    trials["trial"] = range(39)
    trials.to_csv(finished_study / STUDY["responses"], index=False)
    run_command("run", finished_study)
    return finished_study


@pytest.fixture
def study_copy(finished_study, tmp_path):
    """A copy of the finished study at another path."""
    return shutil.copytree(finished_study, tmp_path / "Copie [2]")


def list_pending_jobs(study_directory):
    """Return the rules and fits that a run would redo."""
    output = run_command("run", study_directory, "-n")
    rules = re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.MULTILINE)
    return {*rules, *re.findall(r"output: .*fits/(.*)\.nc", output)}


def get_fit_times(study_directory):
    return {path.name: path.stat().st_mtime_ns for path in (study_directory / "results" / NAME).glob("fits/*")}


def read_files(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_bytes() for path in directory.rglob("*") if path.is_file()
    }


def list_current_results(study_directory):
    """Return the files of the study that are outside `stale`, `work` and `logs`."""
    names = read_files(study_directory / "results" / NAME)
    return {name for name in names if not name.startswith(("stale/", "work/", "logs/"))}


def drop_last_row(path):
    path.write_text("\n".join(path.read_text(encoding="utf-8").splitlines()[:-1]), encoding="utf-8")


def decode_embedded_files(html):
    return [base64.b64decode(data) for data in re.findall(r"base64,([A-Za-z0-9+/]+=*)", html)]


def test_the_tables_have_the_public_columns(finished_study):
    results = finished_study / "results" / NAME
    for name, columns in {
        "exclusions": "row participant reason",
        "parameters": "data variant parameter mean lower upper simulated",
        "participants": "data variant participant parameter mean lower upper",
        "diagnostics": "data variant max_rhat min_ess divergences trusted",
        "comparison": "data variant elpd elpd_diff dse",
        "paper": "statistic value published",
    }.items():
        assert set(columns.split()) <= set(read_table(results, name))
    assert set(read_table(results, "comparison")["data"]) == {"all", "filtered"}
    assert (
        len(read_table(results, "filtered_trials")) + len(read_table(results, "filter_exclusions"))
        == len(read_table(results, "trials"))
        == 36
    )
    assert "'=1+1" in set(read_table(results, "participants")["participant"])
    assert {path.stem for path in results.glob("figures/*.pdf")} == {
        path.stem for path in results.glob("figures/*.png")
    }


def test_the_report_opens_in_chromium_and_is_honest(finished_study, tmp_path):
    browser = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not browser:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    page = shutil.copy(finished_study / "results" / NAME / "report.html", tmp_path)  # alone, as when it is emailed
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--dump-dom",
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = subprocess.run(
        [browser, *flags, f"--user-data-dir={tmp_path / 'profile'}", f"file://{page}"],
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout
    for text in [
        "Simulated data.",
        "With only 12 participants",
        "leaves no trial of 1 condition (word/access): some/1",
        "<td>P01</td>",
        "<td>P13</td>",
    ]:
        assert text in dom
    assert "<script" not in dom
    assert dom.count("<img") == dom.count('src="data:image/png') > 5


def test_a_second_run_does_nothing_even_after_check(study_copy):
    run_command("check", study_copy)
    assert "Nothing to be done" in run_command("run", study_copy)


def test_a_run_prints_the_answer_and_the_path_and_no_progress_of_snakemake(study_copy):
    report = study_copy / "results" / NAME / "report.html"
    report.unlink()
    output = run_command("run", study_copy)
    assert "With only 12 participants" in output and str(report) in output
    assert not re.search(r"steps \(|Finished job|Select jobs|profile|DAG", output)


def test_shared_files_hold_no_id_and_no_absolute_path(finished_study):
    files = read_files(finished_study / "results")
    key = read_table(finished_study / "results" / NAME, "pseudonyms").set_index("participant")["pseudonym"]
    assert key[IDS[0]] == "P01" and key[EXCLUDED_ID] == "P13"
    for name, content in files.items():
        if name.endswith((".html", ".tex")):
            text = re.sub(r"base64,[^\"]*", "", content.decode())
            assert not re.search(r"alert\(1\)|=1\+1|José|sim0\d\d|jane\.doe", text), name
        if not re.search("/(fits|work|logs)/", name):
            assert str(finished_study.parent).encode() not in content, name
    provenance = json.loads(files[f"{NAME}/provenance.json"])
    responses = (finished_study / STUDY["responses"]).read_bytes()
    assert provenance["sha256"] == {STUDY["responses"]: hashlib.sha256(responses).hexdigest()}


def test_snakemake_knows_every_result_and_restores_a_deleted_one(study_copy):
    summary = run_command("run", study_copy, "--summary")
    results = list_current_results(study_copy)
    assert {name for name in results if f"results/{NAME}/{name}\t" not in summary} == set()
    (study_copy / "results" / NAME / "figures/comparison.pdf").unlink()
    run_command("run", study_copy)
    assert list_current_results(study_copy) == results


def test_a_copy_without_file_dates_or_snakemakes_metadata_refits_nothing(finished_study, tmp_path):
    ignore = shutil.ignore_patterns(".snakemake")
    moved = shutil.copytree(finished_study, tmp_path / "moved", copy_function=shutil.copy, ignore=ignore)
    before = get_fit_times(moved)
    run_command("run", moved)
    assert get_fit_times(moved) == before and len(before) == 4


@pytest.mark.parametrize("typo", [{"variantz": "full"}, {"responses": "missing.csv"}, {"variants": ["ful"]}], ids=str)
def test_a_typo_leaves_nothing_current_and_its_correction_refits_nothing(study_copy, typo):
    results = study_copy / "results" / NAME
    (results / "tables/mine.csv").write_text("the user's own file")
    fit_times, current_results = get_fit_times(study_copy), list_current_results(study_copy)
    write_config(study_copy, {NAME: STUDY | typo})
    assert "Traceback" not in run_command("run", study_copy, status=1)
    remaining = list_current_results(study_copy)
    assert "tables/mine.csv" in remaining
    assert not remaining & {"report.html", "provenance.json", "tables/comparison.csv", "fits/all-full.nc"}
    assert "Out of date" in (results / "stale/report.html").read_text(encoding="utf-8")
    assert "report.html" not in (study_copy / "results/index.html").read_text(encoding="utf-8")

    write_config(study_copy, {NAME: STUDY})
    run_command("run", study_copy)
    assert get_fit_times(study_copy) == fit_times
    assert list_current_results(study_copy) == current_results
    assert "Out of date" not in (results / "report.html").read_text(encoding="utf-8")
    assert "report.html" in (study_copy / "results/index.html").read_text(encoding="utf-8")


def test_a_new_threshold_refits_only_the_filtered_trials(study_copy):
    results = study_copy / "results" / NAME
    before = get_fit_times(study_copy)
    assert (results / "tables/evidence.csv").exists()
    write_config(study_copy, {NAME: STUDY | {"knowledge_threshold": 70.5, "variants": ["full"]}})
    run_command("run", study_copy)
    after = get_fit_times(study_copy)
    assert set(after) == {"all-full.nc", "filtered-full.nc"}
    assert {name for name in after if after[name] != before[name]} == {"filtered-full.nc"}
    assert (results / "stale/fits/all-literal.nc").stat().st_mtime_ns == before["all-literal.nc"]
    assert set(read_table(results, "comparison")["variant"]) == {"full"}
    assert not (results / "tables/evidence.csv").exists()


def test_changed_data_are_noticed_even_with_an_old_date(study_copy):
    path = study_copy / STUDY["responses"]
    drop_last_row(path)
    os.utime(path, (0, 0))
    before = read_files(study_copy / "results")
    assert "clean" in list_pending_jobs(study_copy)
    assert read_files(study_copy / "results") == before


def test_results_without_snakemakes_records_are_not_taken_on_trust(study_copy):
    shutil.rmtree(study_copy / ".snakemake")
    assert "clean" in list_pending_jobs(study_copy)


def test_a_killed_run_resumes_keeps_its_fits_and_gives_the_same_tables(study_copy):
    results = study_copy / "results" / NAME
    before = {path.name: path.read_bytes() for path in results.glob("tables/*.csv")}
    shutil.rmtree(study_copy / "results")
    process = subprocess.Popen(
        [sys.executable, "-m", "rsa_models", "run", study_copy, "--cores", "1"],
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    while len(list(results.glob("logs/fit-*"))) < 2 and process.poll() is None:
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    (finished_fit,) = results.glob("fits/*.nc")
    modification_time = finished_fit.stat().st_mtime_ns
    run_command("run", study_copy)
    assert finished_fit.stat().st_mtime_ns == modification_time
    assert {path.name: path.read_bytes() for path in results.glob("tables/*.csv")} == before


def test_one_studys_failure_does_not_stop_the_others(study_copy):
    pd.read_csv(study_copy / STUDY["responses"]).assign(access=9).to_csv(study_copy / "bad.csv", index=False)
    write_config(study_copy, {"bad": STUDY | {"responses": "bad.csv"}, NAME: STUDY})
    for name in ("report.html", "tables/paper.csv"):
        (study_copy / "results" / NAME / name).unlink()
    output = run_command("run", study_copy, status=1)
    assert (study_copy / "results" / NAME / "tables/paper.csv").exists()
    assert "bad.csv, row 2, column access" in output
    assert "Traceback" not in output
    index = (study_copy / "results/index.html").read_text(encoding="utf-8")
    assert "Not finished" in index and "%C3%A9tude%201/report.html" in index


def test_a_users_own_variant_from_the_docs_joins_the_comparison(study_copy):
    example = re.search(
        r"```python\n(# variants\.py.*?)```", (ROOT / "docs/extending.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    (study_copy / "variants.py").write_text(example)
    write_config(
        study_copy,
        {
            NAME: (
                STUDY
                | {
                    "own_variants": "variants.py",
                    "variants": ["literal", "distracted"],
                    "knowledge_threshold": 99.5,
                }
            )
        },
    )
    run_command("run", study_copy)
    assert "attention" in set(
        read_table(study_copy / "results" / NAME, "parameters").query("variant == 'distracted'")["parameter"]
    )


def test_the_named_targets_and_snakemakes_own_report(study_copy):
    settings = {
        "validation": {"folds": 2, "simulations": 10, "recoveries": 1},
        "planning": {"participants": [12], "simulations": 5, "width": {"base_rate": 0.5}},
    }
    write_config(study_copy, {NAME: STUDY | settings})
    run_command("run", study_copy, "all", "crossval", "thresholds", "calibration", "confusion")
    assert "To reject 'literal'" in run_command("plan", study_copy)
    results = study_copy / "results" / NAME
    assert list(read_table(results, "thresholds")["threshold"]) == ["none", "50", "60", "70", "80", "90"]
    assert read_table(results, "thresholds")["trials"].is_monotonic_decreasing
    assert (
        set(read_table(results, "crossval")["variant"])
        == set(read_table(results, "confusion")["source"])
        == {"full", "literal"}
    )
    assert read_table(results, "recovery")["coverage_95"].mean() > 0.85
    separation = read_table(results, "plan_candidates").set_index("candidate")["separation"]
    assert separation["one, access 3"] > separation["three, access 3"] == pytest.approx(0, abs=1e-9)
    run_command("run", study_copy, "--report", study_copy / "snakemake.html")
    snakemake_report = (study_copy / "snakemake.html").read_text(encoding="utf-8")
    embedded_files = decode_embedded_files(snakemake_report)
    assert (results / "report.html").read_bytes() in embedded_files
    for text in [snakemake_report, *(content.decode(errors="ignore") for content in embedded_files)]:
        assert str(study_copy.parent) not in text and str(ROOT) not in text

    # The pages of the named targets go stale with the data, whichever command notices.
    pages = {f"{page}.html" for page in ("crossval", "thresholds", "calibration", "confusion", "plan")}
    assert pages < list_current_results(study_copy)
    drop_last_row(study_copy / STUDY["responses"])
    run_command("check", study_copy)
    assert list_current_results(study_copy) == {"tables/trials.csv", "tables/exclusions.csv"}
