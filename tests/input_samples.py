"""Small response tables, and assertions on them, that the tests of reading and cleaning share."""

import pandas as pd

from rsa_models import clean

BETS = ["bet_0", "bet_1", "bet_2", "bet_3"]
SAMPLE = pd.DataFrame(
    [
        ["José", "some", 2, 0, 33.5, 66.5, 0, 10],
        ["007", "none", 3, 100, 0, 0, 0, 95],
        ["7", "two", 2, 0, 0, 40, 60, 20],
        ["NA", "one", 1, 0, 20, 30, 50, 0],
        ["None", "some", 3, 0, 10, 90, 0, 100],
    ],
    columns=["participant", "word", "access", *BETS, "knowledge"],
)


def assert_sample_trials(cleaned):
    pd.testing.assert_frame_equal(cleaned.data.trials[SAMPLE.columns], SAMPLE, check_dtype=False)


def build_trials(participant_count=4, prefix="p"):
    """Return three valid trials for each participant, with bets that differ between all rows."""
    rows = [
        [f"{prefix}{number}", "some", access, 0, 10 * access + number, 60 - 10 * access - number, 40, 30 * access]
        for number in range(1, participant_count + 1)
        for access in (1, 2, 3)
    ]
    return pd.DataFrame(rows, columns=SAMPLE.columns)


def clean_files(directory, files, pattern="**/*.csv", **settings):
    """Write each table or text of `files` under its name, and clean them as one implicature study."""
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (directory / name).write_text(text, encoding="utf-8")
    return clean(directory / pattern, "implicature", **settings)
