"""Bets, sliders and knowledge answers."""

import pandas as pd
import pytest
from input_samples import BETS, SAMPLE, assert_sample_trials, build_trials, clean_files

from rsa_models import InputError, clean


def test_proportions_and_other_spellings():
    table = SAMPLE.assign(
        word=["Some", "None", 2, "ONE", " some "], **{name: SAMPLE[name] / 100 for name in [*BETS, "knowledge"]}
    )
    assert_sample_trials(clean(table, "implicature"))


def test_knowledge_as_yes_no_or_a_rating():
    assert list(
        clean(SAMPLE.assign(knowledge=["no", "Yes", "NO", "n", "y"]), "implicature").data.trials["knowledge"]
    ) == [0, 100, 0, 0, 100]
    rated = pd.concat([SAMPLE.assign(knowledge=[1, 7, 4, 1, 7]), SAMPLE.assign(knowledge=4, participant=list("abcde"))])
    assert list(clean(rated, "implicature", knowledge_range=[1, 7]).data.trials["knowledge"][:3]) == [0, 100, 50]
    with pytest.raises(InputError, match="knowledge_range"):
        clean(rated, "implicature")


def test_sliders_are_normalised():
    cleaned = clean(
        SAMPLE.assign(**{name: SAMPLE[name] * [0.5, 1, 0.25, 2, 1] for name in BETS}), "implicature", response="sliders"
    )
    assert_sample_trials(cleaned)


def test_a_blank_bet_is_zero_only_if_the_rest_add_up():
    blanked = SAMPLE.assign(**{name: SAMPLE[name].where(SAMPLE[name] > 0) for name in BETS})
    assert_sample_trials(clean(blanked, "implicature"))
    blanked.loc[0, "bet_1"] = None
    assert clean(blanked, "implicature").exclusions[["row", "code"]].to_numpy().tolist() == [[1, "missing_response"]]


def test_each_file_has_its_own_bet_total(tmp_path):
    proportions = SAMPLE[3:].assign(**{name: SAMPLE[name] / 100 for name in BETS})
    assert_sample_trials(clean_files(tmp_path, {"a.csv": SAMPLE[:3], "b.csv": proportions}))


@pytest.mark.parametrize("other_scale", [[0.1, 0.3, 0.9], [1, 3, 7]])
def test_files_on_different_knowledge_scales_are_refused(tmp_path, other_scale):
    files = {"a.csv": build_trials(), "b.csv": build_trials(4, "q").assign(knowledge=other_scale * 4)}
    with pytest.raises(InputError, match=r"b\.csv.*one scale"):
        clean_files(tmp_path, files)
