"""The report's section on the analyses of Rubio-Fernández & Jara-Ettinger (2018), for any study of that kind."""

from collections.abc import Mapping

import pandas as pd

from rsa_models.common_ground import correlations, figures, published
from rsa_models.common_ground.gallery import plot_item_gallery
from rsa_models.common_ground.items import classify_items
from rsa_models.common_ground.layout import Layout
from rsa_models.common_ground.schema import CommonGroundStudy
from rsa_models.content import ReportPart
from rsa_models.dataset import Dataset
from rsa_models.model.findings import Findings

ITEMS_PER_GALLERY = 14
MAX_GALLERY_COUNT = 4

type Predictions = Mapping[str, pd.DataFrame]  # Item × output, by variant name.


def analyse_study(study: CommonGroundStudy, data: Dataset) -> ReportPart:
    """Repeat the published analyses on `data`. They use fixed parameters, and need no fit."""
    trials = data.trials
    layout = Layout.from_items(data.items[data.items["item"].isin(trials["item"])])
    items = classify_items(layout).set_index("item")
    published_values = published.STATISTICS if _has_published_design(items) else None
    findings = Findings(data.simulated, published.PAPER_NAME, published_values)
    _describe_variants(findings.part)

    positions = correlations.compute_pad_positions(trials, layout)
    item_means = positions.groupby(trials["item"]).mean().loc[items.index]
    grid_predictions = correlations.predict_items(layout, "grid")
    exact_predictions = correlations.predict_items(layout, "exact")
    axes_by_inference = correlations.group_pad_axes(layout)

    participant_correlations = {}
    for inference, axes in axes_by_inference.items():
        _report_correlations(findings, inference, "", item_means[axes], grid_predictions, study.seed)
        _report_correlations(findings, inference, "_exact", item_means[axes], exact_predictions, study.seed)
        for variant_name, prediction in grid_predictions.items():
            name = f"r_{inference}_{variant_name}"
            participant_correlations[name] = correlations.correlate_participants(trials, positions[axes], prediction)
            findings.add_statistic(f"median_person_{name}", participant_correlations[name].dropna().median())
    findings.part.add_figure(
        "figure_2",
        figures.plot_predictions(item_means, grid_predictions, axes_by_inference),
        "Each variant's predictions (grid) against the participants' item means, with a linear fit, as in Figure 2 "
        f"of {published.PAPER_NAME}.",
    )
    findings.part.add_table(
        "person_correlations",
        pd.DataFrame(participant_correlations).rename_axis("participant").reset_index(),
        "Each participant's responses against the two variants. Blank where the responses never vary.",
        collapsed=True,
    )

    items = items.join(correlations.tabulate_item_errors(item_means[axes_by_inference["blind_spot"]], grid_predictions))
    items["mean_redundancy"] = exact_predictions["full"]["mean_redundancy"]
    _report_items(findings.part, items, layout, data.items, positions.set_index(trials["item"]), grid_predictions)
    with findings.skip_if_unsupported("The posterior over the speaker's redundancy"):
        _report_redundancy_posterior(findings.part, items, layout)
    return findings.finish_part()


def _has_published_design(items: pd.DataFrame) -> bool:
    published_counts = {conditions: len(overlaps) for conditions, overlaps in published.OVERLAPS_BY_CONDITIONS.items()}
    return items["conditions"].value_counts().to_dict() == published_counts


def _describe_variants(part: ReportPart) -> None:
    full, lesioned = published.VARIANT_PARAMETERS["full"], published.VARIANT_PARAMETERS["lesioned"]
    part.add_text(
        f"These analyses fit nothing. As in {published.PAPER_NAME}, the full variant has "
        f"u = {full.uncooperativeness} and Beta{full.redundancy}, and the lesioned one has "
        f"u = {lesioned.uncooperativeness} and Beta{lesioned.redundancy}. Statistics ending in _exact integrate "
        "redundancy exactly; the others use the grid of the authors' program."
    )


def _report_correlations(
    findings: Findings,
    inference: str,
    method_suffix: str,
    item_means: pd.DataFrame,
    predictions: Predictions,
    seed: int,
) -> None:
    analysis_name = f"The {inference.replace('_', '-')} correlations{method_suffix.replace('_', ', ')}"
    with findings.skip_if_unsupported(analysis_name):
        table = correlations.bootstrap_correlations(item_means, predictions, seed)
        for row_name, estimate, lower, upper in table.itertuples():
            values = {"": estimate, "_lower": lower, "_upper": upper}
            findings.add_statistics(values, prefix=f"r_{inference}_{row_name}{method_suffix}")


def _report_items(
    part: ReportPart,
    items: pd.DataFrame,
    layout: Layout,
    displays: pd.DataFrame,
    positions: pd.DataFrame,
    predictions: Predictions,
) -> None:
    ranked_items = items.sort_values("miss_lesioned", ascending=False, kind="stable")
    part.add_table(
        "items",
        ranked_items.reset_index(),
        "Items, by the lesioned variant's miss, largest first. Conditions are Unique, Redundant, Contrastive and "
        "Ambiguous. A miss is the distance from the participants' mean on the blind-spot pad.",
        collapsed=True,
    )
    start_indices = range(0, len(ranked_items), ITEMS_PER_GALLERY)[:MAX_GALLERY_COUNT]
    for gallery_number, start in enumerate(start_indices, start=1):
        gallery_items = ranked_items.iloc[start : start + ITEMS_PER_GALLERY]
        part.add_figure(
            f"items_{gallery_number}",
            plot_item_gallery(gallery_items, displays, layout, positions, predictions),
            f"Items {start + 1} to {start + len(gallery_items)} of {len(ranked_items)}, by the lesioned variant's "
            "miss: the displays, and under them each pad.",
        )


def _report_redundancy_posterior(part: ReportPart, items: pd.DataFrame, layout: Layout) -> None:
    bin_names = [f"r_up_to_{tenths / 10:g}" for tenths in range(1, 11)]
    masses = pd.DataFrame(correlations.compute_redundancy_posterior(layout, len(bin_names)), items.index, bin_names)
    part.add_table(
        "redundancy_posterior",
        masses.reset_index(),
        "The posterior over the speaker's redundancy, by tenths.",
        collapsed=True,
    )
    part.add_figure(
        "redundancy_posterior",
        figures.plot_redundancy_posterior(masses, items),
        "What each item's instructions reveal about the speaker's redundancy r (full variant, exact). Dots are the "
        "listener's expected r.",
    )
