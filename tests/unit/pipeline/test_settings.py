from support import make_study

from rsa_models.config.schema import Scope, Study
from rsa_models.pipeline.settings import hash_settings, list_keys, restrict_settings


def test_a_key_without_a_scope_reaches_every_stage():
    class ExtendedStudy(Study):
        new_key: int = 0

    keys = list_keys(ExtendedStudy(model="new"), [Scope.FILTERING])
    assert "new_key" in keys and "responses" not in keys


def test_a_stage_sees_defaults_for_the_keys_that_it_does_not_depend_on():
    study = make_study("implicature", knowledge_threshold=60, planning={"rival": "pooled", "simulations": 3})
    restricted = restrict_settings(study, list_keys(study, [Scope.PLANNING]))
    assert restricted == make_study("implicature", planning={"rival": "pooled"})


def test_a_glob_counts_by_its_files_and_not_by_its_directory(tmp_path):
    def hash_responses(directory):
        return hash_settings(make_study("implicature", responses=str(tmp_path / directory / "*.csv")))["responses"]

    for directory in ("first", "second"):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "a.csv").write_text("1")
    assert hash_responses("first") == hash_responses("second")
    (tmp_path / "second/b.csv").write_text("2")
    assert hash_responses("first") != hash_responses("second")
