from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from model_samples import TRIALS, compute_all_given_some, make_model, predict
from support import ROOT, build_model_spec, build_prior_fit, make_study, simulate_dataset

import rsa_models
from rsa_models import InputError, registry
from rsa_models.cli import main
from rsa_models.model.draws import Draws


def build_family_model(family):
    if family == "implicature_means":
        return build_model_spec(family, str(ROOT / "data/published/goodman-stuhlmueller-2013-figure2.csv"))
    if family == "production":
        trials = pd.DataFrame(
            {"participant": list("aabb"), "condition": ["size", "color"] * 2, "response": "size color"}
        )
        return build_model_spec(family, trials, features=["size", "color"])
    if family == "effects":
        return build_model_spec(
            make_model(), TRIALS.assign(load=list("hlhllh")), effects={"alpha": "~ load + (1 | item)"}
        )
    return registry.build_model(make_study(family), simulate_dataset(family, 4), "full")


@pytest.mark.parametrize(
    "family", ["implicature", "implicature_means", "common_ground", "production", "reference_game", "effects"]
)
def test_a_fits_own_trials_get_its_own_predictions(family):
    fit = build_prior_fit(build_family_model(family))
    table = fit.predict(fit.data.trials)
    for response in fit.model_spec.trial_model.responses:
        expected = np.mean([response.select_prediction(each) for each in fit.iter_predictions(1000)], axis=0).T
        is_present = np.ones(expected.shape, bool) if family != "reference_game" else response.prediction_labels.T != ""
        assert table.loc[table["response"] == response.name, "mean"].to_numpy() == pytest.approx(expected[is_present])


def test_a_new_participant_varies_as_the_population_does():
    fit = build_prior_fit(build_model_spec(make_model(), TRIALS))
    population = fit.model_spec.population
    terms = population.set_terms(population.prior_mean, {"alpha": 2, "alpha_ratio": 1.5})
    draws = Draws(np.tile(terms, (2, 1000, 1)), np.zeros((2, 1000, *population.participant_shape)))
    table = replace(fit, draws=draws).predict(pd.DataFrame({"participant": ["", "b"], "utterance": "some"}))
    new, known = table.query("outcome == '3'")[["lower", "median", "upper"]].to_numpy()
    assert new == pytest.approx(compute_all_given_some(2 * 1.5 ** np.array([1.96, 0, -1.96])), rel=0.2)
    assert known == pytest.approx([compute_all_given_some(1)] * 3)


def test_a_condition_that_the_study_lacks_is_predicted_from_a_stored_fit(tmp_path, capsys):
    trials = simulate_dataset("implicature", 4).trials.query("word == 'some'")
    build_prior_fit(build_model_spec("implicature", trials, "literal")).save(tmp_path / "fit.nc")
    (tmp_path / "conditions.csv").write_text("Word;Access\nall;3\n")
    assert main(["predict", str(tmp_path / "fit.nc"), str(tmp_path / "conditions.csv")]) == 0
    lines = [line.split(",") for line in capsys.readouterr().out.splitlines()]
    table = pd.DataFrame(lines[1:], columns=lines[0])
    assert table["mean"].astype(float).tolist() == pytest.approx([0, 0, 0, 1]) and set(table["simulated"]) == {"yes"}


def test_an_unknown_participant_and_a_missing_model_are_refused(tmp_path):
    fit = build_prior_fit(build_model_spec(make_model(), TRIALS))
    with pytest.raises(InputError, match="'z' is not a participant of this fit"):
        fit.predict(pd.DataFrame({"participant": ["z"], "utterance": "some"}))
    fit.save(tmp_path / "fit.nc")
    with pytest.raises(InputError, match="model=FILE"):
        rsa_models.load_fit(tmp_path / "fit.nc").predict(TRIALS)


def test_a_parameter_that_was_not_fitted_takes_its_prior():
    items = pd.DataFrame({"item": "x", "object": ["a", "b"], "features": ["blue hat", "hat"]})
    trials = pd.DataFrame(
        {"participant": list("pq"), "item": "x", "task": "listener", "utterance": "blue", "object": "a"}
    )
    fit = build_prior_fit(build_model_spec("reference_game", trials, "literal", items, costs={"blue": "latent"}), 500)
    blue = fit.predict(trials.head(1).assign(task="speaker")).set_index("outcome").loc["blue"]
    assert [blue["lower"], blue["upper"]] == pytest.approx(1 / (1 + np.exp([3, 0.02])), abs=0.04)


def test_a_known_participant_keeps_their_group_in_a_pooled_variant():
    trials = TRIALS.assign(group=list("oooonn"))
    fit = build_prior_fit(build_model_spec(make_model(), trials, "pooled", effects={"alpha": "~ group"}))
    assert fit.predict(trials.drop(columns="group"))["mean"].to_numpy() == pytest.approx(fit.predict(trials)["mean"])


def test_a_model_that_changed_since_the_fit_is_refused(tmp_path):
    build_prior_fit(build_model_spec(make_model(), TRIALS)).save(tmp_path / "fit.nc")
    changed = make_model(predict=lambda design, parameters: predict(design, {"alpha": 2 * parameters["alpha"]}))
    with pytest.raises(InputError, match="was fitted with other equations"):
        rsa_models.load_fit(tmp_path / "fit.nc", model=changed)
