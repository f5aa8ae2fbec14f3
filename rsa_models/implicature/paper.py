"""The report's section on the analyses of Goodman & Stuhlmüller (2013), for any study of that kind."""

from collections.abc import Mapping

import pandas as pd

from rsa_models.content import ReportPart
from rsa_models.dataset import Dataset
from rsa_models.exceptions import UnsupportedAnalysisError
from rsa_models.implicature import bet_statistics, classical, figures, least_squares
from rsa_models.implicature.bet_statistics import CONDITION_COLUMNS
from rsa_models.implicature.least_squares_report import report_least_squares
from rsa_models.implicature.published import PAPER_NAME, get_published_values
from rsa_models.implicature.schema import ImplicatureStudy
from rsa_models.implicature.trial_design import compute_state_priors
from rsa_models.model.family import Posterior
from rsa_models.model.findings import Findings
from rsa_models.model.variant import Variant


def analyse_study(
    study: ImplicatureStudy,
    datasets: Mapping[str, Dataset],
    fits: Mapping[str, Posterior],
    variants: Mapping[str, Variant],
) -> ReportPart:
    """Repeat the published analyses that the study's design supports.

    Parameters
    ----------
    study
        The study's settings.
    datasets
        The data set "all", and "filtered" if there is one.
    fits
        The fits of `full`, by data set name. Untrusted fits are ignored.
    variants
        Every variant that the study may name.
    """
    all_data = datasets["all"]
    data = datasets.get("filtered", all_data)
    trials = bet_statistics.convert_choices_to_bets(data.trials)
    trusted_fits = {name: fit for name, fit in fits.items() if fit.trusted}
    findings = Findings(all_data.simulated, PAPER_NAME, get_published_values(all_data.trials))
    if data.filtered:
        findings.part.add_text(f"Tests and means use the filtered trials, as in {PAPER_NAME}.")
    else:
        findings.part.add_text("Tests and means use all trials: there is no filtered set.")

    means, standard_errors = bet_statistics.summarize_bets(trials)
    mean_bets = pd.DataFrame({"mean_bet": means.stack(), "se": standard_errors.stack()}).reset_index()
    findings.part.add_table("mean_bets", mean_bets, "Mean bets, with standard errors over trials.", collapsed=True)
    with findings.skip_if_unsupported("Knowledge bets by access"):
        _report_knowledge_bets(findings, study, all_data.trials)
    experiments = bet_statistics.split_experiments(study, trials)
    for experiment_name, experiment_trials in experiments.items():
        _report_anovas(findings, experiment_name, experiment_trials)
        if experiment_name == "some":
            _report_partial_access(findings, experiment_trials)
    with findings.skip_if_unsupported("The planned contrasts"):
        _report_contrasts(findings, experiments, trusted_fits.get(data.name))
    with findings.skip_if_unsupported("Least squares on the means"):
        condition_index = trials.groupby(CONDITION_COLUMNS).ngroup().to_numpy()
        condition_means = least_squares.ConditionMeans(
            trials, condition_index, means.to_numpy(), standard_errors.to_numpy(), compute_state_priors(study, data)
        )
        report_least_squares(findings, study, condition_means, variants)
    with findings.skip_if_unsupported("The trial-by-trial model"):
        _report_trial_by_trial_fit(findings, study, all_data.trials)
    if len(all_data.items):
        with findings.skip_if_unsupported("The effect of the items' priors"):
            _report_prior_effect(findings, all_data, trusted_fits.get("all"))
    return findings.finish_part()


def _report_knowledge_bets(findings: Findings, study: ImplicatureStudy, trials: pd.DataFrame) -> None:
    findings.part.add_table(
        "knowledge_bets",
        bet_statistics.summarize_knowledge_bets(trials),
        "Mean bet on 'yes, the speaker knows exactly', over all trials.",
        collapsed=True,
    )
    for experiment_name, experiment_trials in bet_statistics.split_experiments(study, trials).items():
        means = bet_statistics.average_knowledge_by_access(experiment_name, experiment_trials)
        findings.add_statistics(means, prefix=f"knowledge_{experiment_name}_")


def _add_f_tests(
    findings: Findings, experiment_name: str, tests: Mapping[str, classical.HypothesisTest], terms: list[str]
) -> None:
    """Add the tests of `terms`, then raise an `UnsupportedAnalysisError` if any term has none."""
    for term in terms:
        if term in tests:
            findings.add_statistic(f"F_{experiment_name}_{term.replace(':', '_by_')}", *tests[term])
    if untested_terms := [term for term in terms if term not in tests]:
        raise UnsupportedAnalysisError(f"the design has no degrees of freedom for {', '.join(untested_terms)}")


def _report_anovas(findings: Findings, experiment_name: str, trials: pd.DataFrame) -> None:
    n_objects = trials["n_objects"].iloc[0]
    with findings.skip_if_unsupported(f"The scenario check ({experiment_name})"):
        _add_f_tests(findings, experiment_name, bet_statistics.run_scenario_anova(trials), ["scenario"])
    with findings.skip_if_unsupported(f"The ANOVA of bets on {n_objects} ({experiment_name})"):
        terms = ["access"] if experiment_name == "some" else ["access", "word", "access:word"]
        _add_f_tests(findings, experiment_name, classical.run_anova(trials, f"bet_{n_objects}", terms), terms)


def _report_partial_access(findings: Findings, trials: pd.DataFrame) -> None:
    with findings.skip_if_unsupported("The ANOVA of partial access × state"):
        _add_f_tests(findings, "some", bet_statistics.run_partial_access_anova(trials), ["access:state"])
    partial_access = trials.loc[trials["access"] < trials["n_objects"], "access"]
    for access in sorted(partial_access.unique()):
        with findings.skip_if_unsupported(f"Full access against access {access}"):
            test = bet_statistics.compare_with_full_access(trials, access)
            findings.add_statistic(f"t_some_full_vs_access_{access}", *test)


def _report_contrasts(findings: Findings, experiments: Mapping[str, pd.DataFrame], fit: Posterior | None) -> None:
    beliefs = bet_statistics.compute_condition_beliefs(fit) if fit else {}
    rows = []
    for experiment_name, experiment_trials in experiments.items():
        for (word, access, exact_state), trials in experiment_trials.groupby([*CONDITION_COLUMNS, "exact_state"]):
            with findings.skip_if_unsupported(f"The contrasts for '{word}' at access {access}"):
                contrasts = bet_statistics.contrast_states(experiment_name, trials, beliefs.get((word, access)))
                for state, contrast in contrasts.iterrows():
                    name = f"t_{word}_access_{access}_state_{state}_vs_{exact_state}"
                    findings.add_statistic(name, contrast["t"], contrast["df"], contrast["p"])
                    rows.append({"word": word, "access": access, **contrast})
    if not rows:
        raise UnsupportedAnalysisError(
            "no condition has 'some', or a numeral below the number of objects, with enough participants"
        )
    findings.part.add_table(
        "planned_contrasts",
        pd.DataFrame(rows),
        "Is less bet on a higher state than on the exact one? One-sided paired t-tests. The posterior probability "
        "assumes no listener (normal differences and a flat prior, so it is 1 − p); beside it is that of the fitted "
        "full variant. The verdict is implicature if every higher state gets less with probability "
        f"{bet_statistics.VERDICT_PROBABILITY}, partial if some do, and cancelled if none does, which with few "
        "participants may mean too little evidence. A prior that favours the lower state gives the same pattern with "
        "no reasoning; the comparison with the literal variant distinguishes the two.",
    )


def _report_trial_by_trial_fit(findings: Findings, study: ImplicatureStudy, trials: pd.DataFrame) -> None:
    optimum, correlations = least_squares.fit_trial_by_trial(study, trials)
    findings.add_statistics(optimum.statistics | {"median_person_r": correlations.median()}, prefix="trial_by_trial_")
    findings.part.add_table(
        "person_correlations",
        correlations.rename_axis("participant").reset_index(name="r"),
        "Each participant's bets against the trial-by-trial model.",
        collapsed=True,
    )


def _report_prior_effect(findings: Findings, data: Dataset, fit: Posterior | None) -> None:
    mean_states = bet_statistics.compute_item_mean_states(data, fit)
    slopes = bet_statistics.regress_on_prior_mean(mean_states)
    findings.add_statistics(slopes, prefix="slope_on_prior_mean_")
    headline = f"An item's mean response rises {slopes['people']:.2f} for each unit of its prior mean."
    if fit:
        headline += f" The fitted full listener's belief, before any lapse, rises {slopes['listener']:.2f}."
    findings.add_headline(headline)
    findings.part.add_figure(
        "prior_pull",
        figures.plot_item_mean_states(mean_states),
        "Each item's mean response against the mean of its measured prior.",
    )
