"""The examples against values that were computed independently on the same public data."""

import runpy

import numpy as np
import pandas as pd
import pytest
from scipy import optimize
from support import ROOT, broadcast_values, predict_at

from rsa_models import registry
from rsa_models.studies import load_studies

pytestmark = pytest.mark.usefixtures("real_data_directory")


def build_example(directory, variant="full", study_name=None):
    study = load_studies(ROOT / f"examples/{directory}/config.yaml")[study_name or directory]
    data = registry.get_family(study.model).clean_trials(study, study.responses, study.items).data
    return registry.build_model(study, data, variant)


def compute_scores(model_spec, values):
    return model_spec.compute_log_likelihood(broadcast_values(model_spec, values))


def build_component_values(name, labels, values):
    return {f"{name}[{label}]": value for label, value in zip(labels, values, strict=True)}


@pytest.mark.parametrize(
    ("study_name", "rationality", "error", "expected"),
    [("listeners", 1.4076, 0.0035, -1243.77), ("speakers", 2.5207, 0.015, -1778.74)],
)
def test_pooled_reasoning(study_name, rationality, error, expected):
    model_spec = build_example("reasoning-types", "pooled", study_name)
    total = compute_scores(model_spec, {"rationality": rationality, "tremble": 4 * error}).total
    assert total == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("study_name", "rationality", "shares", "expected"),
    [
        ("listeners", 5.858, {"literal": 0.298, "exhaustive": 0.575, "full": 0.127}, -1204.42),
        ("speakers", 3.333, {"literal": 0.104, "full": 0.876, "exhaustive": 0.02}, -1751.95),
    ],
)
def test_three_reasoning_types(study_name, rationality, shares, expected):
    model_spec = build_example("reasoning-types", "types", study_name)
    values = {"rationality": rationality, **build_component_values("share", shares, shares.values())}
    optimum = optimize.minimize_scalar(
        lambda x: -compute_scores(model_spec, values | {"tremble": x}).total, bounds=(1e-9, 0.1)
    )
    assert -optimum.fun == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("variant", "expected"), [("depth_0", 0.7357), ("full", 0.8582), ("depth_2", 0.9282), ("depth_3", 0.9473)]
)
def test_depth_of_recursion(real_data_directory, variant, expected):
    counts = pd.read_csv(real_data_directory / "pragmods/counts.csv")
    model_spec = build_example("recursion-depth", variant)
    assert model_spec.trial_count == 1274
    (prediction,), (response,) = predict_at(model_spec, alpha=1), model_spec.trial_model.responses
    by_item = (
        pd.DataFrame(prediction.T, columns=response.summary.measures).groupby(model_spec.data.trials["item"]).first()
    )
    predicted = by_item.stack().loc[list(zip(counts["item"], counts["object"], strict=True))]
    observed = counts["count"] / counts.groupby("item")["count"].transform("sum")
    assert np.corrcoef(predicted, observed)[0, 1] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("variant", "alpha", "fidelities", "costs", "expected"),
    [
        ("full", 31.4, (0.88, 0.79), (0.03, 0.02), -869.14),
        ("no_cost", 33.72, (0.871, 0.7765), (9, 9), -865.03),
        ("one_fidelity", 23.96, (0.5, 0.92), (0, 2.12), -946.82),
        ("proportional", 11.16, (0.919, 0.874), (1.53, 3.69), -859.06),
    ],
)
def test_graded_meanings(variant, alpha, fidelities, costs, expected):
    values = build_component_values("fidelity", ["color", "size"], fidelities) | build_component_values(
        "cost", ["color", "size"], costs
    )
    total = compute_scores(build_example("graded-meanings", variant), {"alpha": alpha, "lapse": 0, **values}).total
    assert total == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(("wonkiness", "expected"), [(0, 14.53), (0.5, 2.275)])
def test_wonky_worlds_on_xarray_and_in_the_graph(wonkiness, expected):
    model_spec = build_example("wonky-worlds", study_name="counts")
    trials = model_spec.data.trials
    means = np.arange(16) @ predict_at(model_spec, alpha=2, wonkiness=wonkiness)[0]
    errors = (trials["count"] - means).groupby(trials["item"]).mean()
    assert (errors**2).mean() == pytest.approx(expected, abs=0.001)

    model = runpy.run_path(model_spec.study.model)["MODEL"]
    parameters = {"alpha": 2, "wonkiness": wonkiness, "preference": 0, "pull": 0}
    listener = model.predict(model.build_design(model_spec.data.items), parameters)["state"]
    assert listener.sel(utterance="some").dot(listener["state"]).sel(
        item=trials["item"].tolist()
    ).to_numpy() == pytest.approx(means)


def test_politeness(real_data_directory):
    model_spec, meanings = build_example("politeness"), pd.read_csv(real_data_directory / "politeness/semantics.csv")
    values = {"alpha": 4.47, "negation_cost": 2.64, "utterance_lapse": 0}
    values |= build_component_values(
        "meaning", meanings["utterance"] + "," + meanings["state"].astype(str), meanings["textbook"]
    )
    published = {
        "informative": (0.36, 0.02, 0.62, 0.49),
        "social": (0.25, 0.31, 0.44, 0.37),
        "both": (0.36, 0.11, 0.54, 0.36),
    }
    for goal, (*weights, phi) in published.items():
        values |= build_component_values("weight", [f"{goal},{name}" for name in ("inf", "soc", "pres")], weights)
        values[f"phi[{goal}]"] = phi
    response = model_spec.trial_model.responses[0]
    cells = model_spec.trial_model.conditions[response.trial_indices].to_numpy()
    pair = response.observed[:, response.trial_indices], predict_at(model_spec, **values)[0]
    observed, predicted = (np.ravel(pd.DataFrame(each.T).groupby(cells).mean()) for each in pair)
    assert np.corrcoef(observed, predicted)[0, 1] ** 2 == pytest.approx(0.969, abs=0.001)
    assert compute_scores(model_spec, values).by_response[0].sum() == pytest.approx(-2810.0, abs=0.5)
