"""The report's table and figures of the least-squares fits, for studies of trials and of means."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rsa_models.exceptions import UnsupportedAnalysisError
from rsa_models.implicature import figures, least_squares
from rsa_models.implicature.least_squares import ConditionMeans
from rsa_models.implicature.published import CAPTION_VALUES, PAPER_NAME
from rsa_models.implicature.schema import LexiconStudy
from rsa_models.model.family import FULL_VARIANT
from rsa_models.model.findings import Findings
from rsa_models.model.variant import Variant


def report_least_squares(
    findings: Findings, study: LexiconStudy, data: ConditionMeans, variants: Mapping[str, Variant]
) -> None:
    """Add to `findings` the fit of each of the study's `variants` that the means distinguish, and Figure 2."""
    if len(data.means) < 2:
        raise UnsupportedAnalysisError(f"it needs at least 2 conditions, and has {len(data.means)}")
    predict_full = least_squares.build_predictor(study, data, variants[FULL_VARIANT])
    full_optimum = least_squares.fit_condition_means(predict_full, data)
    optima = {FULL_VARIANT: full_optimum}
    for name, variant in variants.items():
        if name == FULL_VARIANT or (study.variants and name not in study.variants):
            continue
        with findings.skip_if_unsupported(f"Least squares for the variant '{name}'"):
            optimum = least_squares.fit_condition_means(least_squares.build_predictor(study, data, variant), data)
            if not any(np.allclose(optimum.predicted, other.predicted) for other in optima.values()):
                optima[name] = optimum

    findings.add_statistics(full_optimum.statistics, prefix="least_squares_")
    has_binomial_prior = data.state_priors is None
    caption_values = CAPTION_VALUES if findings.published_values and has_binomial_prior else None
    if caption_values:
        caption_rmse = least_squares.compute_rmse(predict_full(caption_values), data.means)
        findings.add_statistic("rmse_at_published_values", caption_rmse)

    prior_description = "a binomial prior" if has_binomial_prior else "each trial's measured prior"
    findings.part.add_table(
        "least_squares",
        pd.DataFrame([{"variant": name, **optimum.statistics} for name, optimum in optima.items()]),
        f"Least squares on the {data.means.size} means, with {prior_description}. A blank parameter has no effect; "
        f"alpha is bounded at {least_squares.MAX_PARAMETER_VALUE}.",
    )
    findings.part.add_figure(
        "figure_2",
        figures.plot_condition_bets(data.conditions, full_optimum.predicted, data.means, data.standard_errors),
        f"The full variant at its least-squares values, with {prior_description} (above), and the participants' mean "
        f"bets ± one standard error (below), as in Figure 2 of {PAPER_NAME}.",
    )
    surface = least_squares.compute_rmse_surface(predict_full, data)
    if has_binomial_prior:
        rmse_figure = figures.plot_rmse_surface(surface, full_optimum.values, caption_values)
    else:
        rmse_figure = figures.plot_rmse_curve(surface.iloc[0], full_optimum.values["alpha"], full_optimum.rmse)
    findings.part.add_figure(
        "rmse_surface",
        rmse_figure,
        "The full variant's RMSE. Where it is flat, the means say little about a parameter.",
    )
