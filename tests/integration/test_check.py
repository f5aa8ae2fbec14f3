"""`rsa-models check` on invalid configs."""

import pytest
from support import run_command, simulate_dataset, write_config


@pytest.fixture
def trials():
    return simulate_dataset("implicature", 6).trials.drop(columns="n_objects").astype(object)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"knowlege_threshold": 60}, "Did you mean 'knowledge_threshold'"),
        ({"sampler": {"drawz": 5}}, "Did you mean 'draws'"),
        ({"variants": ["literl"]}, "Did you mean 'literal'"),
        ({"columns": {"particpant": "word"}}, "Did you mean 'participant'"),
        ({"columns": {"word": "wrd"}}, "Did you mean 'word'"),
        ({"priors": {"alpah": {"typical": [1, 2]}}}, "Did you mean 'alpha'"),
        ({"effects": {"alpha": "~ age"}}, "no column for 'age'"),
        ({"responses": "gone.csv"}, "no such file"),
    ],
)
def test_check_names_a_misspelling_and_fails(tmp_path, trials, extra, message):
    trials.to_csv(tmp_path / "a.csv")
    write_config(tmp_path, {"s": {"model": "implicature", "responses": "a.csv"} | extra})
    output = run_command("check", tmp_path, status=1)
    assert message in output
    assert "Traceback" not in output
