"""The examples, with default settings, on real data."""

import html

import numpy as np
import pandas as pd
import pytest
from support import ROOT, read_table, run_command, write_config

import rsa_models
from rsa_models.evaluation.evidence import tabulate_evidence
from rsa_models.studies import load_studies


def run_study(config_path, name, study_directory):
    study = load_studies(config_path)[name]
    write_config(study_directory, {name: study.model_dump(mode="json", exclude_defaults=True) | {"model": study.model}})
    run_command("run", study_directory)
    results = study_directory / "results" / name
    diagnostics = read_table(results, "diagnostics")
    assert diagnostics["trusted"].all() and not diagnostics["untreated_k"].any(), diagnostics
    return results, read_table(results, "paper").set_index("statistic")["value"]


def run_example(name, study_directory):
    return run_study(ROOT / f"examples/{name}/config.yaml", name, study_directory)


def read_report(results):
    return html.unescape((results / "report.html").read_text(encoding="utf-8"))


def test_blind_spot(real_data_directory, tmp_path):
    results, statistics = run_example("blind-spot", tmp_path)
    assert list(read_table(results, "exclusions")["row"]) == [145, 205, 206]
    comparison = read_table(results, "comparison").set_index("variant")
    assert len(comparison) == 6
    assert comparison.at["lesioned", "verdict"] == "worse"
    correlations = statistics[
        ["r_blind_spot_full", "r_blind_spot_lesioned", "r_referents_full", "r_referents_lesioned"]
    ]
    assert list(correlations.round(2)) == [0.95, 0.56, 0.99, 0.99]
    interval_ends = [
        f"r_blind_spot_{name}_{end}" for name in ("full", "lesioned", "difference") for end in ("lower", "upper")
    ]
    assert list(statistics[interval_ends]) == pytest.approx([0.92, 0.97, 0.28, 0.75, 0.22, 0.67], abs=0.05)
    spikes = read_table(results, "check_distribution").query("variant == 'full' and bin in (0, 5, 10)")
    assert len(spikes) == 6 and not spikes["misfit"].any()

    assert read_table(results, "sensitivity").query("variant == 'full'")["shift"].abs().max() < 2.5
    assert list(comparison.index[comparison["preferred"]]) == ["full"]
    report = read_report(results)
    assert "uncooperativeness averages" in report and "the typical uncooperativeness" not in report
    assert "no evidence of two kinds" in report and "By response, the lead over 'lesioned'" in report

    # At its fitted values, the lesion's belief about the blind spot is even over the cells that were not named.
    beliefs = np.array(list(rsa_models.load_fit(results / "fits/all-uncooperative.nc").iter_predictions(20)))
    trials = read_table(results, "trials")
    reference = pd.read_csv(real_data_directory / "blind-spot/predictions.csv").query(
        "variant == 'lesioned' and method == 'exact'"
    )
    assert (
        np.abs(beliefs[:, :2] - reference.set_index("item").loc[trials["item"]].iloc[:, 2:4].to_numpy().T).max() < 0.01
    )


def test_colour_size(real_data_directory, tmp_path):
    results, statistics = run_example("colour-size", tmp_path)
    assert read_table(results, "feature_contrasts").set_index("contrast").at["color − size", "lower"] > 0.2
    assert statistics["bits_revealed_size"] > statistics["bits_revealed_color"] > 0


def test_marbles(real_data_directory, tmp_path):
    results, statistics = run_example("marbles", tmp_path)
    assert statistics["slope_on_prior_mean_people"] == pytest.approx(0.184, abs=0.005)
    assert statistics["slope_on_prior_mean_listener"] > 0.6
    assert read_table(results, "check_distribution").query("variant == 'full'")["misfit"].mean() > 0.5
    for page in (results / "report.html", results.parent / "index.html"):
        assert "It fails on these data" in page.read_text(encoding="utf-8")


def test_noisy_sliders_are_not_taken_for_literal_listeners(real_data_directory):
    """The four sliders cover none, up to half, over half and all of the 15 objects."""
    priors = pd.read_csv(real_data_directory / "marbles/priors.csv").set_index("Item").filter(like="X")
    items = priors.T.groupby(np.digitize(range(16), [1, 8, 15])).sum().T.add_prefix("prior_").rename_axis("item")
    sliders = ["slider_none", "slider_up_to_half", "slider_over_half", "slider_all"]
    settings = {
        "items": items.reset_index(),
        "response": "sliders",
        "columns": {"word": "utterance", **{f"bet_{state}": name for state, name in enumerate(sliders)}},
        "constants": {"access": 3},
    }
    path = real_data_directory / "marbles/sliders.csv"
    full, literal = (rsa_models.fit(path, "implicature", variant, **settings) for variant in ("full", "literal"))
    assert full.is_comparable and literal.is_comparable
    assert "only deduces" not in set(tabulate_evidence(full, literal, None)["verdict"])


def test_the_published_means(tmp_path):
    results, statistics = run_study(ROOT / "config/config.yaml", "goodman-stuhlmueller-2013-means", tmp_path)
    least_squares = statistics[[f"least_squares_{name}" for name in ("alpha", "base_rate", "rmse", "r")]]
    assert list(least_squares) == pytest.approx([7.26, 0.667, 7.45, 0.971], rel=1e-3)
    report = read_report(results)
    assert "match alpha 3.17" in report and "not drawn at its caption's value" in report
    verdicts = read_table(results, "comparison").set_index("variant")["verdict"]
    assert (verdicts["full"], verdicts["literal"]) == ("best", "worse")


def test_the_shares_of_three_reasoning_types(real_data_directory):
    """The reference is the posterior under Franke and Degen's priors, by quadrature. Ours are log-normal."""
    study = load_studies(ROOT / "examples/reasoning-types/config.yaml")["listeners"]
    fit = rsa_models.fit(variant="types", **study.model_dump(exclude_defaults=True))
    shares = fit.parameters.set_index("parameter").loc[["share[literal]", "share[exhaustive]", "share[full]"]]
    assert fit.trusted
    assert (np.abs(shares["mean"] - [0.302, 0.560, 0.139]) < np.array([0.070, 0.075, 0.048]) / 2).all()
    assert shares["sd"].to_numpy() == pytest.approx([0.070, 0.075, 0.048], rel=0.2)
