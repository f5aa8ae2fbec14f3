"""Loading a config."""

import pytest
from support import write_config

from rsa_models import InputError
from rsa_models.studies import load_studies


@pytest.mark.parametrize("name", ["../up", "/tmp/x", "a/b", "..", "{x}", "index.html"])
def test_a_study_name_cannot_leave_results(tmp_path, name):
    write_config(tmp_path, {name: {"model": "implicature", "responses": "a.csv"}})
    with pytest.raises(InputError, match="cannot name a folder"):
        load_studies(tmp_path / "config.yaml")


def test_ids_in_a_config_stay_text(tmp_path):
    (tmp_path / "config.yaml").write_text(
        "studies:\n  s: {model: implicature, responses: a, exclude: {participants: [007, no]}}"
    )
    assert load_studies(tmp_path / "config.yaml")["s"].exclude.participants == ["007", "no"]
