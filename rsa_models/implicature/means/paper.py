"""The report's section on least squares and Figure 2 of Goodman & Stuhlmüller (2013), for a study of means."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rsa_models.content import ReportPart
from rsa_models.dataset import Dataset, get_numbered_columns
from rsa_models.implicature import least_squares
from rsa_models.implicature.least_squares import ConditionMeans
from rsa_models.implicature.least_squares_report import report_least_squares
from rsa_models.implicature.published import CAPTION_VALUES, PAPER_NAME, get_published_values
from rsa_models.implicature.schema import MeansStudy
from rsa_models.model.family import FULL_VARIANT
from rsa_models.model.findings import Findings
from rsa_models.model.variant import Variant

MAX_READING_ERROR = 0.5  # In points out of 100: a larger difference is not an error in measuring a figure's bars.


def analyse_study(study: MeansStudy, data: Dataset, variants: Mapping[str, Variant]) -> ReportPart:
    """Fit the study's `variants` to the means in `data`, and the full variant to any model bars there."""
    conditions = data.trials
    findings = Findings(data.simulated, PAPER_NAME, get_published_values(conditions))
    means = conditions[get_numbered_columns(conditions, "mean_bet")].to_numpy()
    standard_errors = conditions[get_numbered_columns(conditions, "se")].to_numpy()
    condition_means = ConditionMeans(conditions, np.arange(len(conditions)), means, standard_errors)
    with findings.skip_if_unsupported("Least squares on the means"):
        report_least_squares(findings, study, condition_means, variants)
    if bar_columns := get_numbered_columns(conditions, "model_bar"):
        with findings.skip_if_unsupported("The model bars in the file"):
            model_bars = replace(condition_means, means=conditions[bar_columns].to_numpy())
            _report_model_bars(findings, study, model_bars, variants[FULL_VARIANT])
    return findings.finish_part()


def _report_model_bars(findings: Findings, study: MeansStudy, model_bars: ConditionMeans, variant: Variant) -> None:
    predict = least_squares.build_predictor(study, model_bars, variant)
    optimum = least_squares.fit_condition_means(predict, model_bars)
    max_error = np.abs(optimum.predicted - model_bars.means).max()
    text = (
        f"The model bars in the file match alpha {optimum.values['alpha']:.2f} and base rate "
        f"{optimum.values['base_rate']:.2f}, all within {max_error:.2f} points."
    )
    if findings.published_values:
        findings.add_statistic("alpha_of_figure", optimum.values["alpha"])
        caption_error = np.abs(predict(CAPTION_VALUES) - model_bars.means).max()
        text += (
            f" At the alpha of {CAPTION_VALUES['alpha']} in the caption of Figure 2 of {PAPER_NAME} they are up to "
            f"{caption_error:.2f} points off"
        )
        text += ", so the figure was not drawn at its caption's value." if caption_error > MAX_READING_ERROR else "."
    findings.part.add_text(text)
