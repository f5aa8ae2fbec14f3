"""JSON records."""

import json

import pandas as pd
import pytest
from input_samples import SAMPLE, assert_sample_trials, clean_files

from rsa_models import clean


@pytest.mark.parametrize("kind", ["csv", "json"])
def test_jspsych_with_a_file_for_each_participant_and_a_screen_for_each_question(tmp_path, kind):
    for i, row in enumerate(SAMPLE.to_dict("records")):
        trial = {"word": row["word"], "access": row["access"]}
        records = [
            {"stimulus": '<p class="a">Hello,\n"you"</p>', "subject": row["participant"], "response": "Enter"},
            {**trial, "response": {f"Q{s}": str(row[f"bet_{s}"]) for s in range(4)}},
            {**trial, "response": {"knows": row["knowledge"]}},
        ]
        if kind == "json":
            (tmp_path / f"{i}.json").write_text(json.dumps(records))
        else:
            pd.DataFrame(records).map(lambda x: json.dumps(x) if isinstance(x, dict) else x).to_csv(
                tmp_path / f"{i}.csv", index=False
            )
    cleaned = clean(
        tmp_path / f"*.{kind}",
        "implicature",
        columns={"participant": "subject", "bet_*": "response.Q*", "knowledge": "response.knows"},
    )
    assert_sample_trials(cleaned)
    assert list(cleaned.exclusions["file"]) == [f"{i}.{kind}" for i in range(5)]


def test_fields_beside_a_trial_list_hold_for_each_trial(tmp_path):
    documents = [
        json.dumps({"participant": row.pop("participant"), "trials": [row]}) for row in SAMPLE.to_dict("records")
    ]
    assert_sample_trials(clean_files(tmp_path, {"a.json": "\n".join(documents)}, "a.json"))
