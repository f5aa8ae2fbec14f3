"""What makes a job stale. These runs stop at the schedule, which builds every variant and fits none."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT, run_command, simulate_dataset, write_config

from rsa_models.pipeline.records import load_records
from rsa_models.pipeline.staleness import find_stale_jobs
from rsa_models.studies import load_studies

CLEAN, FILTER = "pipeline.prepare.clean_trials", "pipeline.prepare.filter_trials"
SCHEDULE, PROVENANCE = "pipeline.scheduling.schedule_fits", "pipeline.publish.write_provenance"
TARGET = "results/s/provenance.json"
STUDY = {"model": "implicature", "responses": "responses.csv", "own_variants": "variants.py", "variants": ["own"]}
VARIANTS_SOURCE = """
import sys
from pathlib import Path

from rsa_models import Variant
from rsa_models.implicature.listener import full

DIRECTORY = Path(__file__).parent
sys.path.insert(0, str(DIRECTORY))
import helper


def listen(trial):
    return float((DIRECTORY / "read_on_call.txt").read_text()) * full(trial)


VARIANTS = {"own": Variant(helper.CLAIM, listen, fixed={"alpha": float((DIRECTORY / "alpha.txt").read_text())})}
"""


@pytest.fixture(scope="module")
def scheduled_study(tmp_path_factory):
    directory = tmp_path_factory.mktemp("scheduled")
    write_config(directory, {"s": STUDY})
    simulate_dataset("implicature", 6).trials.to_csv(directory / "responses.csv", index=False)
    files = {"variants.py": VARIANTS_SOURCE, "helper.py": "CLAIM = 'own'", "alpha.txt": "2", "read_on_call.txt": "1"}
    for name, text in files.items():
        (directory / name).write_text(text)
    run_command("run", directory, TARGET)
    return directory


@pytest.fixture
def study_copy(scheduled_study, tmp_path):
    return shutil.copytree(scheduled_study, tmp_path / "copy")


def list_stale_jobs(directory):
    return set(find_stale_jobs(directory, "s", load_studies(directory / "config.yaml")["s"]))


def run_snakemake(directory, *options):
    command = [sys.executable, "-m", "snakemake", *options, "-s", ROOT / "Snakefile", "--configfile", "config.yaml"]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["variants.py", "helper.py", "alpha.txt", "read_on_call.txt"])
def test_a_file_that_own_variants_reads_is_a_dependency(study_copy, name):
    assert list_stale_jobs(study_copy) == set()
    with (study_copy / name).open("a") as stream:
        stream.write("\n")
    assert list_stale_jobs(study_copy) == {SCHEDULE, PROVENANCE}


@pytest.mark.parametrize(
    ("settings", "expected_jobs"),
    [
        ({"planning": {"simulations": 3}}, {PROVENANCE}),
        ({"sampler": {"draws": 50}}, {SCHEDULE, PROVENANCE}),
        ({"knowledge_threshold": 60}, {FILTER, SCHEDULE, PROVENANCE}),
        ({"exclude": {"participants": "sim001"}}, {CLEAN, FILTER, SCHEDULE, PROVENANCE}),
    ],
)
def test_a_setting_makes_its_stage_and_the_later_ones_stale(study_copy, settings, expected_jobs):
    write_config(study_copy, {"s": STUDY | settings})
    assert list_stale_jobs(study_copy) == expected_jobs


def test_a_listener_is_a_dependency_of_only_the_jobs_that_use_it(scheduled_study):
    dependencies = {record.name: record.dependencies for record in load_records(scheduled_study / "results/s")}
    users = {name for name, found in dependencies.items() if "implicature/listener.py" in found.package_files}
    assert users == {SCHEDULE, PROVENANCE}
    assert "common_ground/listener.py" not in dependencies[SCHEDULE].package_files
    assert "report/parts.py" not in dependencies[SCHEDULE].package_files
    assert "pandas" in dependencies[CLEAN].libraries and "nutpie" not in dependencies[CLEAN].libraries


def test_editing_the_package_reruns_the_jobs_that_loaded_the_file(study_copy, tmp_path):
    for name in ("rsa_models", "workflow", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "Snakefile", tmp_path)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    assert "Nothing to be done" in run_command("run", study_copy, TARGET, "-n", **options)
    with (tmp_path / "rsa_models/implicature/listener.py").open("a") as source:
        source.write("# edited\n")
    output = run_command("run", study_copy, TARGET, "-n", **options)
    assert "checkpoint schedule:" in output and "rule clean:" not in output


def test_plain_snakemake_moves_a_removed_study_aside(study_copy):
    write_config(study_copy, {"other": STUDY})
    process = run_snakemake(study_copy, "results/other/work/all.parquet")
    assert process.returncode == 0, process.stderr
    assert not (study_copy / TARGET).exists() and not (study_copy / "results/s/tables/trials.csv").exists()
    assert (study_copy / "results/s/stale/tables/trials.csv").exists()


def test_plain_snakemake_moves_results_aside_on_a_config_error_except_in_a_dry_run(study_copy):
    (study_copy / "config.yaml").write_text("studies: {s: {model: implicatur}}")
    assert run_snakemake(study_copy, "-n").returncode == 1
    assert (study_copy / TARGET).exists()
    assert run_snakemake(study_copy).returncode == 1
    assert not (study_copy / TARGET).exists()


def test_a_config_that_is_not_yaml_leaves_nothing_current(study_copy):
    (study_copy / "config.yaml").write_text("studies: {s: [")
    assert "not valid YAML" in run_command("run", study_copy, status=1)
    assert not (study_copy / TARGET).exists()


def test_data_edited_during_a_run_reach_no_provenance(study_copy):
    with (study_copy / "variants.py").open("a") as source:  # The schedule runs this, after the data are cleaned.
        source.write("with (DIRECTORY / 'responses.csv').open('a') as stream:\n    stream.write('\\n')\n")
    assert "changed during the run" in run_command("run", study_copy, TARGET, status=1)
    assert not (study_copy / TARGET).exists() and not (study_copy / "results/s/tables/trials.csv").exists()
