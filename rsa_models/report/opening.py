"""The report's opening: what the data favour and rule out, and how far that can be trusted."""

from collections.abc import Mapping

import pandas as pd

from rsa_models.content import ReportPart
from rsa_models.dataset import find_anonymous_trials
from rsa_models.evaluation.assessment import Assessment, DatasetAssessment
from rsa_models.evaluation.comparison import RETAINED_VERDICTS
from rsa_models.evaluation.summary import POPULATION_MEAN, SHARE_ABOVE_HALF
from rsa_models.inference.fit import Fit
from rsa_models.io.writing import format_value
from rsa_models.model.family import FULL_VARIANT
from rsa_models.report.wording import format_difference, join_names, quote_names

MIN_CLUSTERS_FOR_PRECISE_ERRORS = 20
MAX_ACCEPTABLE_LAPSE = 0.5
MAX_QUOTED_COMPONENTS = 4  # Of one vector parameter.
BIMODAL_SHARE_RANGE = (0.15, 0.85)


def describe_comparison(data_name: str, ranking: pd.DataFrame, claims: Mapping[str, str], lesion: str | None) -> str:
    """Say which variants a data set favours, and which it rules out. `claims` is in the order of declaration."""
    opening = "On the filtered trials" if data_name == "filtered" else "On all trials"
    rows = ranking[ranking["verdict"] != "untrusted"].set_index("variant")
    if len(rows) < 2:
        cause = "only one variant was fitted" if len(ranking) == 1 else "fewer than two fits can be trusted"
        return f"{opening}, no variant can be preferred: {cause}."

    retained = [name for name in claims if name in rows.index and rows.at[name, "verdict"] in RETAINED_VERDICTS]
    preferred = [name for name in retained if rows.at[name, "preferred"]]
    rivals = [name for name in retained if name not in preferred]
    claimed = join_names(f"'{name}' ({claims[name]})" for name in preferred)
    if len(retained) == 1:
        sentences = [f"{opening}, the data favour {claimed} over every other variant compared."]
    elif len(preferred) == 1:
        sentences = [f"{opening}, the simplest variant that the data do not rule out is {claimed}."]
    else:
        sentences = [f"{opening}, the simplest variants that the data do not rule out are {claimed}."]
    if rivals:
        verb = "has more parameters and is" if len(rivals) == 1 else "have more parameters and are"
        sentences.append(f"{quote_names(rivals)} {verb} not ruled out either.")

    ruled_out = list(rows.index[rows["verdict"] == "worse"])
    if ruled_out:
        quantified = dict.fromkeys([ruled_out[0], *(name for name in (FULL_VARIANT, lesion) if name in ruled_out)])
        gaps = join_names(
            f"'{name}' by {format_difference(-rows.at[name, 'elpd_diff'], rows.at[name, 'dse'])}" for name in quantified
        )
        sentences.append(f"The data rule out {quote_names(ruled_out)}; the top score leads {gaps} elpd.")
    else:
        sentences.append("No variant is ruled out.")
    if len(rows) < len(ranking):
        sentences.append("This ranks the trusted fits only.")
    return " ".join(sentences)


def describe_lead_by_response(ranking: pd.DataFrame, by_response: pd.DataFrame, lesion: str | None) -> str:
    """Say which responses the lead over the lesion, or else over the closest ruled-out variant, comes from."""
    ruled_out = list(ranking.loc[ranking["verdict"] == "worse", "variant"])
    if not ruled_out or by_response.empty:
        return ""
    rival = lesion if lesion in ruled_out else ruled_out[0]
    qualifiers = {"worse": "", "undecided": " (undecided)", "better": f" (where '{rival}' is better)"}
    parts = [
        f"{format_difference(-row['elpd_diff'], row['dse'])} on the {row['response']}{qualifiers[row['verdict']]}"
        for row in by_response[by_response["variant"] == rival].to_dict("records")
    ]
    return f"By response, the lead over '{rival}' is {join_names(parts)}."


def describe_summary(fit_name: str, summary: pd.DataFrame) -> str:
    """Give the quantities that the data determine, and name the parameters that have none."""
    templates = {
        POPULATION_MEAN: "{parameter} averages {estimate} over participants",
        SHARE_ABOVE_HALF: "the share of participants whose {parameter} is above 0.5 is {estimate}",
    }
    if summary.empty:
        return ""
    vector_names = summary["parameter"].str.partition("[")[0]
    is_long_vector = summary.groupby(vector_names)["parameter"].transform("nunique") > MAX_QUOTED_COMPONENTS
    long_vector_names, summary = vector_names[is_long_vector].unique(), summary[~is_long_vector]
    determined = summary[summary["determined"].astype(bool)]
    clauses = []
    for row in determined.to_dict("records"):
        median, lower, upper = (format_value(float(f"{row[key]:.2g}")) for key in ("median", "lower", "upper"))
        template = templates.get(row["quantity"], "the typical {parameter} is {estimate}")
        clauses.append(template.format(parameter=row["parameter"], estimate=f"{median} ({lower} to {upper})"))
    sentences = [f"In '{fit_name}', with 95% intervals: {'; '.join(clauses)}."] if clauses else []
    is_divided = (determined["quantity"] == SHARE_ABOVE_HALF) & determined["median"].between(*BIMODAL_SHARE_RANGE)
    if bimodal := list(determined.loc[is_divided, "parameter"]):
        sentences.append(
            f"Participants lie mostly near 0 or near 1 in {join_names(bimodal)}, so no one value is typical."
        )
    if undetermined := [name for name in summary["parameter"].unique() if name not in set(determined["parameter"])]:
        sentences.append(
            f"The data do not determine {join_names(undetermined)} in '{fit_name}'; the prior has a large say."
        )
    if len(long_vector_names):
        sentences.append(f"The estimates of {join_names(long_vector_names)} are in the report's tables.")
    return " ".join(sentences)


def describe_trust(diagnostics: pd.DataFrame) -> str:
    def join_fit_names(rows: pd.DataFrame) -> str:
        return join_names(f"'{variant}' ({data})" for data, variant in rows[["data", "variant"]].to_numpy())

    untrusted, unscored = diagnostics[~diagnostics["trusted"]], diagnostics.query("trusted and untreated_k > 0")
    if len(untrusted):
        text = (
            f"Untrusted: {join_fit_names(untrusted)}, {len(untrusted)} of {len(diagnostics)} fits. No conclusion here"
            " rests on them. The diagnostics say why. If the config sets `sampler`, remove it and the pipeline will"
            " choose; otherwise raise its `draws`."
        )
    elif len(diagnostics) == 1:
        text = "The fit passes its diagnostics and can be trusted."
    else:
        subject = "Both" if len(diagnostics) == 2 else f"All {len(diagnostics)}"
        text = f"{subject} fits pass their diagnostics and can be trusted."
    if len(unscored):
        text += (
            f" Some trials have no reliable score in {join_fit_names(unscored)}: the estimates hold, but the"
            " comparison omits those fits."
        )
    return text


def _describe_misfits(assessment: Assessment, fit: Fit) -> str:
    subjects = {
        "check_conditions": "condition means",
        "check_slopes": "trends across conditions",
        "check_distribution": "histogram bins",
        "check_people": fit.model_spec.family.cluster_name,
    }
    misfit_flags = {
        subject: assessment.get_fit_rows(name, fit)["misfit"]
        for name, subject in subjects.items()
        if name != "check_people" or fit.model_spec.family.has_participants
    }
    misfits = [f"{flags.sum()} of {len(flags)} {subject}" for subject, flags in misfit_flags.items() if flags.any()]
    if not misfits:
        return f"On {fit.data.name} trials, data simulated from '{fit.name}' look like these data in every check."
    return (
        f"On {fit.data.name} trials, '{fit.name}' misses {join_names(misfits)} by more than chance allows, so it does"
        " not describe the data completely; the checks name the worst."
    )


def _warn_of_high_lapse(part: ReportPart, assessment: Assessment, fit: Fit) -> None:
    medians = assessment.get_fit_rows("parameters", fit).set_index("parameter")["median"]
    lapse_names = {response.arguments.get("lapse") for response in fit.model_spec.trial_model.responses}
    lapse = medians[medians.index.isin(lapse_names)].max()
    if fit.trusted and lapse > MAX_ACCEPTABLE_LAPSE:
        part.add_text(
            f"'{fit.name}' fits only by treating {lapse:.0%} of a typical participant's answers as lapses. It fails on"
            " these data, and its estimates and the comparison say little.",
            is_warning=True,
        )


def has_one_trial_each(fit: Fit) -> bool:
    """Return whether parameters vary between participants although most participants have a single trial."""
    trial_counts = pd.Series(fit.model_spec.participant_index).value_counts()
    return bool(fit.model_spec.population.varying) and trial_counts.median() <= 1


def _add_comparison(part: ReportPart, assessment: Assessment, dataset: DatasetAssessment) -> None:
    ranking = assessment.get_dataset_rows("comparison", dataset)
    claims = {name: fit.model_spec.variant.claim for name, fit in dataset.fits.items()}
    lesion = dataset.leading_fit.model_spec.family.lesion
    by_response = describe_lead_by_response(
        ranking, assessment.get_dataset_rows("comparison_by_response", dataset), lesion
    )
    part.add_text(f"{describe_comparison(dataset.name, ranking, claims, lesion)} {by_response}".strip())
    for name in ranking.loc[ranking["preferred"], "variant"]:
        if dataset.fits[name].model_spec.is_mixture and name not in dataset.supported_mixtures:
            part.add_text(
                f"'{name}' is not shown to beat each of its components, fitted alone, so this does not establish"
                " several kinds of participant. A component that is untrusted, or not in `variants`, is not tested.",
                is_warning=True,
            )


def add_opening(part: ReportPart, assessment: Assessment) -> None:
    part.section = "answer"
    for dataset in assessment.datasets:
        _add_comparison(part, assessment, dataset)
    first_dataset = assessment.datasets[0]
    fit = first_dataset.leading_fit
    if fit.trusted and (summary := describe_summary(fit.name, assessment.get_fit_rows("summary", fit))):
        part.add_text(summary)
    has_untrusted = bool((assessment.tables["comparison"]["verdict"] == "untrusted").any())
    part.add_text(describe_trust(assessment.tables["diagnostics"]), is_warning=has_untrusted)
    if fit.trusted:
        part.add_text(_describe_misfits(assessment, fit))
    for featured_fit in first_dataset.featured_fits:
        _warn_of_high_lapse(part, assessment, featured_fit)

    for dataset in assessment.datasets:
        if multimodal_names := [name for name, fit in dataset.fits.items() if fit.has_minor_modes]:
            part.add_text(
                f"On {dataset.name} trials, quite different parameter values are local optima of"
                f" {quote_names(multimodal_names)}. The results leave out each mode with an estimated"
                " posterior mass below a thousandth of the best one's. A search can miss a mode, so try another seed.",
                is_warning=True,
            )
        if shares := [f"'{name}' ({fit.mode_shares})" for name, fit in dataset.fits.items() if fit.mode_shares]:
            part.add_text(
                f"On {dataset.name} trials, quite different parameter values explain the data under some variants."
                f" Their modes have these shares of the posterior: {'; '.join(shares)}. Each mode is sampled and"
                " diagnosed on its own, and the results weight them by those shares. An interval may span the gap"
                " between two modes, or leave a small one out.",
                is_warning=True,
            )
        if has_one_trial_each(dataset.main_fit):
            part.add_text(
                f"On {dataset.name} trials most participants have one trial, so differences between participants cannot"
                " be told from noise. The spreads rest largely on their priors, and no single participant is shown.",
                is_warning=True,
            )
    cluster_count, cluster_name = len(fit.model_spec.participants), fit.model_spec.family.cluster_name
    if find_anonymous_trials(fit.data.trials).any():
        part.add_text(
            "Where a table has one participant id, the standard errors of the comparison are over its trials."
        )
    elif cluster_count < MIN_CLUSTERS_FOR_PRECISE_ERRORS:
        part.add_text(
            f"With only {cluster_count} {cluster_name}, the standard errors of the comparison are rough, and a verdict"
            " needs a larger lead."
        )
