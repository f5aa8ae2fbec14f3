"""The report's sections on estimates, checks, the comparison and diagnostics."""

import pandas as pd

from rsa_models.content import ReportPart
from rsa_models.evaluation.assessment import Assessment, DatasetAssessment
from rsa_models.evaluation.evidence import FALSE_DISCOVERY_RATE
from rsa_models.evaluation.replicates import REPLICATE_COUNT
from rsa_models.inference.diagnostics import MAX_PARTICIPANT_RHAT, MAX_RHAT, MIN_ESS
from rsa_models.inference.fit import Fit
from rsa_models.model.mixture import is_share
from rsa_models.report import arviz_figures, figures
from rsa_models.report.methods import add_methods
from rsa_models.report.opening import add_opening, has_one_trial_each

WORST_ROW_COUNT = 5
MAX_PARTICIPANT_PANELS = 12
HIDDEN_ESTIMATE_COLUMNS = ["mean", "sd"]  # A skewed posterior's mean can lie outside its own interval.


def _add_fit_heading(part: ReportPart, fit: Fit) -> str:
    """Add a heading for the fit, and return the label that its figures carry."""
    part.add_heading(f"'{fit.name}' on {fit.data.name} trials")
    if fit.trusted:
        return ""
    part.add_text("This fit is untrusted. Do not quote these numbers.", is_warning=True)
    return "Untrusted fit"


def _add_trial_notes(part: ReportPart, fit: Fit) -> None:
    part.section = "exclusions"
    trial_model = fit.model_spec.trial_model
    if len(trial_model.notes):
        trials = fit.data.trials.loc[trial_model.notes.index, ["row", "participant"]]
        table = trials.assign(condition=trial_model.conditions, note=trial_model.notes)
        part.add_table(
            "unsayable",
            table,
            f"{len(table)} trials are kept although some variants cannot explain them.",
            collapsed=True,
        )


def _add_fit_estimates(part: ReportPart, assessment: Assessment, fit: Fit, show_participants: bool) -> None:
    figure_label, population = _add_fit_heading(part, fit), fit.model_spec.population

    def get_estimates(table_name: str) -> pd.DataFrame:
        return assessment.get_fit_rows(table_name, fit).drop(columns=HIDDEN_ESTIMATE_COLUMNS)

    meanings = {parameter.name: parameter.meaning for parameter in population.parameters}
    theoretical_names = [parameter.name for parameter in population.parameters if parameter.theoretical]
    if len(summary := get_estimates("summary")):
        summary = summary.drop(columns=["contraction", "predicted_shift"]).assign(
            meaning=summary["parameter"].map(meanings)
        )
        caption = (
            "The theory's parameters. Where participants differ by several logits, the population's mean and its"
            " share above 0.5 replace the typical value."
        )
        part.show_table("summary", summary, caption)
    parameters = get_estimates("parameters")
    caption = "Typical values and spreads, those of the response model included."
    part.show_table(
        "parameters", parameters.assign(meaning=parameters["parameter"].map(meanings)), caption, collapsed=True
    )
    if len(fit.contrasts):
        part.show_table(
            "contrasts", get_estimates("contrasts"), "Differences in the typical value between settings of a covariate."
        )
    participants = get_estimates("participants")
    participants = participants[participants["parameter"].isin(theoretical_names[:MAX_PARTICIPANT_PANELS])]
    if show_participants and len(participants) and not has_one_trial_each(fit):
        figure = figures.plot_participants(participants, parameters.set_index("parameter")["median"])
        part.add_figure(f"participants_{fit.data.name}", figure, "Each participant's estimates.", figure_label)
        part.show_table("participants", participants, "The same as a table.", collapsed=True)


def _add_estimates(part: ReportPart, assessment: Assessment) -> None:
    part.section = "estimates"
    part.add_text(
        "Posterior medians with 95% intervals, on natural scales. A parameter's typical value is the population's"
        " median. Its spread is half the range that holds the middle 68% of participants."
    )
    for dataset in assessment.datasets:
        for fit in dataset.featured_fits:
            _add_fit_estimates(part, assessment, fit, show_participants=fit is dataset.main_fit)
    every_estimate = assessment.tables["parameters"].drop(columns=HIDDEN_ESTIMATE_COLUMNS)
    part.show_table("parameters", every_estimate, "Every variant's population parameters.", collapsed=True)


def _add_dataset_checks(part: ReportPart, assessment: Assessment, dataset: DatasetAssessment) -> None:
    fit, tree = dataset.leading_fit, dataset.predictive_tree
    figure_label, cluster_name = _add_fit_heading(part, fit), fit.model_spec.family.cluster_name
    summaries = [response.summary for response in fit.model_spec.trial_model.responses]
    axis_labels = {summary.label: summary.axis_label for summary in summaries}

    def add_figure(name: str, figure: figures.Figure, caption: str) -> None:
        part.add_figure(f"{name}_{dataset.name}", figure, caption, figure_label)

    part.store_table(f"prior_check_conditions_{dataset.name}", dataset.prior_checks.conditions)
    conditions = assessment.get_fit_rows("check_conditions", fit)
    add_figure("conditions", figures.plot_conditions(conditions, axis_labels), "Mean answers by condition or item.")
    for row in assessment.get_fit_rows("check_slopes", fit).query("misfit").to_dict("records"):
        part.add_text(
            f"Regressed on the predicted condition means, the observed ones ({row['group']}) have slope"
            f" {row['observed']:.2f}, where the model expects {row['lower']:.2f} to {row['upper']:.2f}."
        )
    # The ECDF of a response of 0 or 1 shows nothing that its condition means do not.
    if graded_labels := [summary.label for summary in summaries if summary.bin_count > 2]:
        for name, group, source in [
            ("distribution", "posterior_predictive", "fit"),
            ("prior_distribution", "prior_predictive", "priors"),
        ]:
            caption = f"The distribution of single answers (black), and of data simulated from the {source} (blue)."
            add_figure(name, arviz_figures.plot_distributions(tree, group, graded_labels), caption)
    caption = "LOO-PIT: a calibrated model stays near 0. A small p, and highlighted points, mark a departure."
    add_figure("calibration", arviz_figures.plot_loo_pit(tree), caption)
    distances = figures.plot_distances(assessment.get_fit_rows("check_people", fit), cluster_name)
    add_figure("distances", distances, "A point above its interval is badly fitted.")
    subjects = {
        "check_conditions": "condition means",
        "check_distribution": "histogram bins",
        "check_people": cluster_name,
    }
    for table_name, subject in subjects.items():
        worst = (
            assessment.get_fit_rows(table_name, fit).sort_values("z", key=abs, ascending=False).head(WORST_ROW_COUNT)
        )
        caption = f"The worst-fitted {subject}; z is in standard deviations of the replicates."
        part.show_table(table_name, worst, caption, collapsed=not worst["misfit"].any())


def _add_checks(part: ReportPart, assessment: Assessment) -> None:
    part.section = "checks"
    part.add_text(
        f"The leading variant answers the same trials again, {REPLICATE_COUNT} times. Where the data fall outside those"
        " replicates, it fails. Apart from LOO-PIT these checks reuse the data, so they are lenient. The check tables"
        " cover every variant."
    )
    for dataset in assessment.datasets:
        _add_dataset_checks(part, assessment, dataset)


def _add_mixture(part: ReportPart, assessment: Assessment, dataset: DatasetAssessment, fit: Fit) -> None:
    component_count = len(fit.model_spec.components)
    components, kinds = ("both", "two") if component_count == 2 else ("each", str(component_count))
    if fit.name not in dataset.supported_mixtures:
        part.add_text(
            f"On {dataset.name} trials, '{fit.name}' is not shown to beat {components} of its components, fitted alone,"
            f" so there is no evidence of {kinds} kinds of participant, and no share should be quoted."
        )
        return
    estimates = assessment.get_fit_rows("parameters", fit)
    shares = [
        f"{row['parameter']} is {row['median']:.0%} (95% interval {row['lower']:.0%} to {row['upper']:.0%})"
        for row in estimates[estimates["parameter"].map(is_share)].to_dict("records")
    ]
    text = (
        f"On {dataset.name} trials, '{fit.name}' beats {components} of its components, which supports more than one"
        " kind of participant."
    )
    part.add_text(f"{text} Of the participants, {'; '.join(shares)}." if shares else text)
    types = assessment.get_fit_rows("types", fit).pivot(index="participant", columns="type", values="probability")
    caption = "Each participant's probability of each type."
    part.show_table("types", types.add_prefix("p_").reset_index(), caption, collapsed=True)


def _add_participant_evidence(part: ReportPart, assessment: Assessment) -> None:
    part.add_heading("Who reasons, and who only deduces")
    for dataset in assessment.datasets:
        verdict_counts = assessment.get_dataset_rows("evidence", dataset)["verdict"].value_counts()
        if len(verdict_counts):
            counts = "; ".join(f"{verdict}, {count}" for verdict, count in verdict_counts.items())
            part.add_text(
                f"Participants on {dataset.name} trials, by their own evidence for the full variant against the lesion,"
                f" at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}: {counts}."
            )
    caption = "Each participant's evidence. Errors are over their own few trials, and so rough."
    part.show_table("evidence", assessment.tables["evidence"], caption, collapsed=True)


def _add_comparison(part: ReportPart, assessment: Assessment, skipped_fits: list[str]) -> None:
    part.section = "comparison"
    cluster_name = assessment.datasets[0].leading_fit.model_spec.family.cluster_name
    part.add_text(
        "The score, elpd, says how well a variant predicts a trial that it did not see; higher is better. elpd diff is"
        f" the gap to the best trusted variant, dse its standard error over {cluster_name}, and mcse its Monte Carlo"
        " error. A gap is undecided if it is below 4, or within about two of those errors combined. Among the variants"
        " that are not ruled out, those with the fewest parameters are preferred."
    )
    claims = {
        name: fit.model_spec.variant.claim for dataset in assessment.datasets for name, fit in dataset.fits.items()
    }
    ranking = assessment.tables["comparison"]
    part.add_figure("comparison", figures.plot_comparison(ranking), "Each variant against the best.")
    part.show_table("comparison", ranking, "The comparison, within each data set.")
    part.add_list([f"'{name}': {claim}." for name, claim in claims.items()])
    if len(by_response := assessment.tables["comparison_by_response"]):
        caption = "The gap to the best variant on each response alone. The parts need not sum to the whole."
        part.show_table("comparison_by_response", by_response, caption)
    if skipped_fits:
        part.add_list(skipped_fits)
    for dataset in assessment.datasets:
        for fit in dataset.fits.values():
            if fit.model_spec.is_mixture:
                _add_mixture(part, assessment, dataset, fit)
    if "evidence" in assessment.tables:
        _add_participant_evidence(part, assessment)


def _add_diagnostics(part: ReportPart, assessment: Assessment) -> None:
    part.section = "diagnostics"
    part.add_text(
        f"A fit is trusted when R-hat is at most {MAX_RHAT} on the population parameters and {MAX_PARTICIPANT_RHAT} on"
        f" each participant's, their bulk and tail effective sample size (ESS) is at least {MIN_ESS}, and no draw"
        " diverged. High k counts trials that sway a fit too much for the usual leave-one-out estimate; they are scored"
        " by refitting, and untreated k counts those that were not."
    )
    diagnostics = assessment.tables["diagnostics"]
    verdicts = diagnostics["trusted"].map({True: "trusted", False: "untrusted"})
    part.show_table("diagnostics", diagnostics.assign(trusted=verdicts), "The final attempt at each fit.")
    part.show_table("attempts", assessment.tables["attempts"], "Every attempt, with its settings.", collapsed=True)
    for dataset in assessment.datasets:
        fit = dataset.leading_fit
        figure_label = _add_fit_heading(part, fit)
        diagnostic_figures = {
            "rank": (arviz_figures.plot_ranks(fit), "The ranks of each chain's draws. Chains that agree stay near 0."),
            "energy": (
                arviz_figures.plot_energy(fit),
                "The sampler's energy. A BFMI below 0.3 means slow exploration.",
            ),
            "pareto_k": (arviz_figures.plot_pareto_k(fit), "Each trial's Pareto k. Trials above 0.7 are refitted."),
        }
        for name, (figure, caption) in diagnostic_figures.items():
            part.add_figure(f"{name}_{dataset.name}", figure, caption, figure_label)
        caption = (
            "How far the data moved the priors. Contraction is the share of the prior's variance removed, and shift is"
            " in prior standard deviations. A sensitivity above 0.05 is notable."
        )
        part.show_table("sensitivity", assessment.get_fit_rows("sensitivity", fit), caption, collapsed=True)


def build_assessment_part(assessment: Assessment, skipped_fits: list[str]) -> ReportPart:
    """Return the report's main sections. `skipped_fits` has a sentence for each variant that was not fitted."""
    first_fit = assessment.datasets[0].leading_fit
    part = ReportPart(first_fit.data.simulated)
    for name, table in assessment.tables.items():
        if len(table) or name == "participants":
            part.store_table(name, table)
    _add_trial_notes(part, first_fit)
    add_opening(part, assessment)
    _add_estimates(part, assessment)
    _add_checks(part, assessment)
    _add_comparison(part, assessment, skipped_fits)
    _add_diagnostics(part, assessment)
    add_methods(part, assessment)
    return part
