from pathlib import Path

from rsa_models.pipeline.publish import format_shared_path


def test_a_shared_path_names_no_home_directory():
    start = Path("/home/alice/study/results/s")
    assert format_shared_path(Path("/home/alice/study/data/a.csv"), start) == "../../data/a.csv"
    assert format_shared_path(Path("/home/bob/a.csv"), start) == ".../a.csv"
