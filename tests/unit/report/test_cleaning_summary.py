"""What `check` and the report say about cleaning."""

import pytest
from input_samples import build_trials, clean_files
from support import make_study

from rsa_models import registry
from rsa_models.implicature.filtering import filter_trials
from rsa_models.report.cleaning_summary import build_cleaning_part, build_filter_part, format_check_lines

FAMILY = registry.get_family("implicature")


@pytest.fixture
def cleaned(tmp_path):
    trials = build_trials(prefix="WORKER").rename(columns={"word": "quantifier"})
    trials.loc[0, "bet_1"] = 99
    trials.loc[9:, ["participant", "knowledge"]] = ["worker1", 50]
    files = {"WORKER-a.csv": trials[:6], "WORKER-b.csv": trials[6:], "WORKER-c.csv": ""}
    return clean_files(tmp_path, files, columns={"word": "quantifier"})


def test_check_says_what_it_understood(cleaned):
    lines = format_check_lines(cleaned, FAMILY)
    assert lines[0].startswith("Read 12 rows (comma-separated")
    assert lines[0].endswith("WORKER-a.csv, WORKER-b.csv")
    for expected in [
        "Column word: from quantifier",
        "  2 trials: 1 participant (WORKER1)",
        "Excluded, the answers add up to the wrong total: 1 row",
        "  some/2: 4, some/3: 4, some/1: 3",
    ]:
        assert expected in lines


def test_report_parts_show_ids_only_in_the_participant_column(cleaned):
    filtered = filter_trials(make_study("implicature"), cleaned.data)
    for part in (build_cleaning_part(cleaned, FAMILY), build_filter_part(cleaned.data, filtered)):
        blocks = [block for section in part.blocks.values() for block in section]
        tables = [block.table.drop(columns="participant").to_csv() for block in blocks if hasattr(block, "table")]
        texts = [block.text for block in blocks if hasattr(block, "text")]
        assert tables and texts
        assert "worker" not in " ".join(tables + texts).lower()
