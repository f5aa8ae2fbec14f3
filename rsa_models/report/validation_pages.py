"""The pages of the named targets: cross-validation, thresholds, calibration, model recovery and planning."""

from collections.abc import Mapping

import pandas as pd

from rsa_models.content import ReportPart
from rsa_models.evaluation.comparison import RETAINED_VERDICTS
from rsa_models.model.family import FULL_VARIANT
from rsa_models.report import validation_figures
from rsa_models.report.wording import join_names, quote_names
from rsa_models.validation.planning import TARGET_POWER

MAX_RECOVERY_POINTS = 5000
LISTED_CANDIDATE_COUNT = 3


def _add_answer(part: ReportPart, text: str) -> None:
    part.add_text(text, section="answer")


def _describe_held_out_ranking(column: str, ranking: pd.DataFrame) -> str:
    retained = ranking[ranking["verdict"].isin(RETAINED_VERDICTS)].sort_values("parameter_count", kind="stable")
    if retained.empty:
        return f"For new {column}s no fit can be trusted."
    simplest = retained.iloc[0]
    correlations = join_names(
        f"{value:.3f} ({str(name).removeprefix('r_').replace('_', ' ')})"
        for name, value in simplest.filter(regex="^r_").items()
    )
    text = (
        f"For new {column}s, the simplest variant that is not ruled out is '{simplest['variant']}'. Its held-out"
        f" condition means correlate {correlations} with the observed ones."
    )
    if len(retained) > 1:
        text += f" Not ruled out either: {quote_names(retained['variant'][1:])}."
    return text


def build_crossval_part(rankings: pd.DataFrame, readouts: str, simulated: bool) -> ReportPart:
    """`readouts` names the unscored responses that each fit still saw."""
    part = ReportPart(simulated)
    for column, ranking in rankings.groupby("left_out", sort=False):
        _add_answer(part, _describe_held_out_ranking(str(column), ranking))
    if readouts:
        _add_answer(part, f"Each prediction is given that participant's own unscored responses ({readouts}).")
    caption = (
        "Each trial is scored by a fit that saw none of its participant's (or item's) scored answers. dse is over"
        " whatever was left out. Each r correlates held-out predictions with the observed means, by condition or item."
    )
    part.add_table("crossval", rankings, caption)
    return part


def build_thresholds_part(
    sweep: pd.DataFrame, biases: pd.DataFrame, caveats: list[str], threshold: float, simulated: bool
) -> ReportPart:
    part = ReportPart(simulated)
    winners = "; ".join(
        f"'{name}' at {', '.join(rows['threshold'])}" for name, rows in sweep.groupby("best", sort=False) if name
    )
    _add_answer(part, f"By threshold, the top score goes to {winners or 'no trusted fit'}. The table has the ties.")
    for row in biases.to_dict("records"):
        _add_answer(
            part,
            f"In simulated studies, {row['analysis']} is off by {row['bias']:+.3f} ± {row['se']:.3f} on"
            f" {row['parameter']} (truly {row['truth']:.2f}).",
        )
    for caveat in caveats:
        _add_answer(part, caveat)
    part.add_table(
        "thresholds", sweep, "The full variant's estimates and the comparison at each threshold, and with no filter."
    )
    estimated_names = [name for name in sweep if f"{name}_lower" in sweep]
    titles = {"trials": "trials kept"} | {name: name.replace("_", " ") for name in estimated_names}
    part.add_figure(
        "thresholds", validation_figures.plot_curves(sweep, "threshold", titles, {}), "The same, with 95% intervals."
    )
    caption = (
        f"Studies simulated from the full variant as fitted here, with the filter at {threshold:g} and without it."
    )
    part.add_table("simulated_filter_bias", biases, caption)
    return part


def build_calibration_part(ranks: pd.DataFrame, bands: pd.DataFrame, recovery: pd.DataFrame) -> ReportPart:
    part = ReportPart(simulated=True)
    is_trusted = ranks.groupby("simulation")["trusted"].first()
    if failed_quantities := list(bands.loc[~bands["inside"], "quantity"].unique()):
        verdict = f"FAILS for {', '.join(failed_quantities)}"
    else:
        verdict = f"passes: all {bands['quantity'].nunique()} quantities stay within the family-wise 95% band"
    _add_answer(
        part, f"Over {len(is_trusted)} studies simulated from the prior with this design, calibration {verdict}."
    )
    _add_answer(part, f"{(~is_trusted).sum()} of those fits failed their diagnostics. They are counted like the rest.")
    part.store_table("calibration_ranks", bands)
    caption = "A line that leaves its band shows a fault in the likelihood or the sampler."
    part.add_figure("calibration_ranks", validation_figures.plot_rank_bands(bands), caption)
    caption = (
        "Interval coverage, and the correlation of true with estimated values over all simulations. A low r means that"
        " this design says little."
    )
    part.add_table("recovery", recovery, caption)
    for kind, (subject, scale) in {
        "population": ("population", "link"),
        "person": ("participants'", "natural"),
    }.items():
        kind_ranks, coverage = ranks[ranks["kind"] == kind], recovery[recovery["kind"] == kind]
        if kind_ranks.empty:
            continue
        _add_answer(
            part,
            f"For {subject} values, 50% intervals hold the truth {coverage['coverage_50'].mean():.1%} of the time, and"
            f" 95% intervals {coverage['coverage_95'].mean():.1%}.",
        )
        figure = validation_figures.plot_recovery(kind_ranks.iloc[:: 1 + len(kind_ranks) // MAX_RECOVERY_POINTS])
        part.add_figure(f"recovery_{kind}", figure, f"True against estimated {subject} values, on {scale} scales.")
    return part


def build_confusion_part(rankings: pd.DataFrame, counts: pd.DataFrame) -> ReportPart:
    part = ReportPart(simulated=True)
    verdicts = rankings.loc[rankings["variant"] == rankings["source"], "verdict"]
    _add_answer(
        part,
        f"In {len(verdicts)} studies simulated with this design, the variant that made the data had the top score in"
        f" {(verdicts == 'best').sum()}, was undecided against it in {(verdicts == 'undecided').sum()}, was wrongly"
        f" rejected in {(verdicts == 'worse').sum()}, and could not be trusted in {(verdicts == 'untrusted').sum()}.",
    )
    caption = (
        "Rows made the data, with population values from their own fit to this study. Columns count how often each"
        " variant had the top score, which nested variants may trade by chance."
    )
    part.add_table("confusion", counts, caption)
    part.add_table("confusion_runs", rankings, "Every comparison.", collapsed=True)
    return part


def _describe_required_size(power: pd.DataFrame, is_sufficient: pd.Series) -> str:
    """Name the smallest size from which on every simulated size is sufficient."""
    is_sufficient_from_here = is_sufficient[::-1].cummin()[::-1].astype(bool)
    sizes = power.loc[is_sufficient_from_here, "participants"]
    if sizes.empty:
        return f"more than {power['participants'].max()} participants, the most tried"
    return f"{sizes.min()} participants" + (" or fewer" if len(sizes) == len(power) else "")


def build_plan_part(
    power: pd.DataFrame,
    candidates: pd.DataFrame,
    rival: str,
    target_widths: Mapping[str, float],
    is_pilot_trusted: bool,
) -> ReportPart:
    part = ReportPart(simulated=True)
    _add_answer(
        part,
        f"To reject '{rival}' when '{FULL_VARIANT}' is true, in {TARGET_POWER:.0%} of simulated studies, it takes"
        f" {_describe_required_size(power, power['power'] >= TARGET_POWER)}. This rests on {power['simulations'].min()}"
        " simulations at each size; the table has the uncertainty.",
    )
    for name, width in target_widths.items():
        size = _describe_required_size(power, power[f"width_{name}"] <= width)
        _add_answer(part, f"A 95% interval on {name} no wider than {width:g} takes {size}.")
    if not is_pilot_trusted:
        _add_answer(part, "The pilot fit, whose estimates these simulations use, is untrusted.")

    width_titles = {
        column: f"interval width: {column.removeprefix('width_')}" for column in power.filter(regex="^width_")
    }
    titles = {"power": f"probability of rejecting '{rival}'"} | width_titles
    targets = {"power": TARGET_POWER} | {f"width_{name}": width for name, width in target_widths.items()}
    figure = validation_figures.plot_curves(power, "participants", titles, targets)
    part.add_figure("plan", figure, "Power, with a 95% interval, and the median width of 95% intervals.")
    caption = (
        f"Population values come from this study's fit of '{FULL_VARIANT}', unless `planning.values` sets them. An"
        " untrusted fit counts as no rejection."
    )
    part.add_table("plan", power, caption)
    if candidates.empty:
        part.add_text(
            f"Candidates are not ranked: '{rival}' differs from '{FULL_VARIANT}' in its parameters, which one"
            " trial cannot show."
        )
        return part
    best_candidates = "; ".join(candidates["candidate"].head(LISTED_CANDIDATE_COUNT))
    _add_answer(
        part,
        f"The candidates that best separate the two: {best_candidates}.",
    )
    caption = (
        f"How much one trial is expected to favour '{FULL_VARIANT}', in log-likelihood, when both variants have"
        " the same parameter values."
    )
    part.add_table("plan_candidates", candidates, caption)
    return part
