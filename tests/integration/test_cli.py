"""The commands that need no fit."""

import subprocess
import sys

import pytest
from support import run_command


def test_predict_prints_each_familys_beliefs():
    assert "2,0.586156" in run_command("predict", "implicature", "one", "--access", "2")
    assert "1,0.000000,1.000000" in run_command(
        "predict", "common_ground", "--display", "the star", "red star", "blue circle"
    )


@pytest.mark.parametrize("model", ["implicature", "common_ground"])
def test_init_writes_a_valid_study_and_overwrites_none(tmp_path, model):
    run_command("init", tmp_path, "--model", model)
    assert "simulated trials" in run_command("check", tmp_path)
    assert "exists" in run_command("init", tmp_path, status=1)


def test_help_imports_no_library():
    command = [sys.executable, "-X", "importtime", "-m", "rsa_models", "--help"]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "predict" in process.stdout
    assert not [name for name in ("numpy", "pydantic", "snakemake") if name in process.stderr]


def test_a_directory_without_a_config_is_left_as_it_is(tmp_path):
    assert "rsa-models init" in run_command("run", tmp_path, status=1)
    assert list(tmp_path.iterdir()) == []
