import pandas as pd
import pytest
from model_samples import TRIALS, make_model
from support import build_model_spec, make_study

import rsa_models
from rsa_models import Choice, Endorsement, InputError, Slider
from rsa_models.custom.items import read_items

NORMED_MODEL = make_model(
    responses={"answer": Choice("listener", over="state"), "accepted": Endorsement("listener", table="norming")}
)


def test_labels_match_as_people_type_them_and_a_blank_answer_is_excluded():
    trials = TRIALS.assign(utterance=["Some", "ALL"] * 3, answer=["2.0", "3", "", "3", "NA", "3"])
    cleaned = rsa_models.clean(trials, make_model())
    assert cleaned.data.trials[["utterance", "answer"]].to_numpy().tolist() == [["some", "2"], *[["all", "3"]] * 3]
    assert cleaned.exclusions[["row", "code"]].to_numpy().tolist() == [[3, "missing_response"], [5, "missing_response"]]


def test_none_is_an_answer_where_it_is_a_label():
    model = make_model(responses={"said": Choice("listener", over="utterance")})
    trials = pd.DataFrame({"participant": ["a", "a"], "state": [0, 1], "said": ["None", "some"]})
    assert rsa_models.clean(trials, model).data.trials["said"].tolist() == ["none", "some"]


def test_counts_give_the_trials_that_they_stand_for():
    counts = pd.DataFrame({"utterance": "some", "answer": [0, 1, 2, 3], "n": [0, 2.5, 2.5, 1]})
    settings = {"counts": "n", "constants": {"participant": "anonymous"}}
    model_spec = build_model_spec(make_model(), counts, **settings)
    assert "".join(model_spec.data.trials["answer"]) == "111223"
    assert not model_spec.population.varying
    with pytest.raises(InputError, match=r"row 2: the count 0\.4 is not a whole number"):
        rsa_models.clean(counts.assign(n=[0, 0.4, 1, 1]), make_model(), **settings)


@pytest.mark.parametrize(("scope", "participant_count"), [("study", 3), ("file", 4), (None, None)])
def test_an_id_in_two_tables_needs_its_scope(tmp_path, scope, participant_count):
    (tmp_path / "norming.csv").write_text("participant,utterance,state,ok\na,some,1,yes\na,some,0,no\na,all,3,\n")
    settings = {
        "tables": {"norming": str(tmp_path / "norming.csv")},
        "table_settings": {"norming": {"columns": {"accepted": "ok"}}},
        "participant_scope": scope,
    }
    if not scope:
        with pytest.raises(InputError, match="the id 'a' is in another table too"):
            rsa_models.clean(TRIALS, NORMED_MODEL, **settings)
        return
    model_spec = build_model_spec(NORMED_MODEL, TRIALS, **settings)
    assert len(model_spec.participants) == participant_count
    assert [list(each.trial_indices) for each in model_spec.trial_model.responses] == [[0, 1, 2, 3, 4, 5], [6, 7]]
    assert rsa_models.clean(TRIALS, NORMED_MODEL, **settings).exclusions["file"].tolist() == ["norming.csv"]


def test_items_have_numbers_as_numbers_and_labels_as_text(tmp_path):
    (tmp_path / "items.csv").write_text("My items\n\nItem;Prior;n;kind\n007;0,5;1;a\n8;0,25;2;1\n")
    items = read_items(make_study("reference_game"), str(tmp_path / "items.csv"))
    assert items.to_dict("list") == {"Item": ["007", "8"], "Prior": [0.5, 0.25], "n": [1, 2], "kind": ["a", "1"]}


def test_each_counted_trial_is_its_own_cluster_beside_a_table_with_ids(tmp_path):
    (tmp_path / "norming.csv").write_text(
        "participant,utterance,state,accepted\na,some,1,yes\na,some,0,no\nb,all,3,yes\n"
    )
    counts = pd.DataFrame({"participant": "anonymous", "utterance": "some", "answer": [1, 2], "n": [2, 1]})
    model_spec = build_model_spec(NORMED_MODEL, counts, counts="n", tables={"norming": str(tmp_path / "norming.csv")})
    assert list(model_spec.cluster_index) == [0, 1, 2, 3, 3, 4]


def test_a_row_with_two_responses_has_the_conditions_of_both():
    model = make_model(responses={"accepted": Endorsement("listener"), "answer": Choice("listener", over="state")})
    model_spec = build_model_spec(model, TRIALS.head(2).assign(state=[1, 3], accepted="yes"))
    assert [set(label.split(", ")) for label in model_spec.trial_model.conditions] == [{"1", "some"}, {"3", "all"}]


def test_sliders_on_another_scale_are_refused():
    model = make_model(responses={"position": Slider("listener", range=(0, 100))})
    with pytest.raises(InputError, match=r"reaches only 0\.9"):
        rsa_models.clean(TRIALS.assign(state=3, position=0.9), model)
