"""The report's methods paragraph and its references."""

from importlib.metadata import version

import pandas as pd

from rsa_models.content import ReportPart
from rsa_models.evaluation.assessment import Assessment
from rsa_models.inference.diagnostics import MAX_PARTICIPANT_RHAT, MAX_RHAT, MIN_ESS
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import MAX_PARETO_K
from rsa_models.io.writing import format_value
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.model.parameter import Interval
from rsa_models.model.random_effects import SPREAD_INTERVAL
from rsa_models.report.wording import join_names

REFERENCES = [
    "Abril-Pla, O., et al. (2023). PyMC: A modern, and comprehensive probabilistic programming framework in Python."
    " PeerJ Computer Science, 9, e1516.",
    "Kallioinen, N., Paananen, T., Bürkner, P.-C., & Vehtari, A. (2024). Detecting and diagnosing prior and likelihood"
    " sensitivity with power-scaling. Statistics and Computing, 34, 57.",
    "Vehtari, A., Gelman, A., & Gabry, J. (2017). Practical Bayesian model evaluation using leave-one-out"
    " cross-validation and WAIC. Statistics and Computing, 27, 1413–1432.",
]
BRIDGE_SAMPLING_REFERENCE = (
    "Meng, X.-L., & Wong, W. H. (1996). Simulating ratios of normalizing constants via a simple identity: A theoretical"
    " exploration. Statistica Sinica, 6, 831–860."
)


def _format_interval(interval: Interval) -> str:
    return "–".join(format_value(float(end)) for end in interval)


def _describe_population(model_spec: HierarchicalModel) -> str:
    population = model_spec.population
    priors = [
        f"{parameter.name} ({parameter.link}) {_format_interval(parameter.typical)}"
        + (f" (ratio {_format_interval(parameter.ratio)})" if parameter.ratio else "")
        for parameter in population.parameters
    ]
    sentences = [
        f"In '{model_spec.name}', the priors were normal on the link scale, with these 95% intervals for the"
        " population's median (and for the ratio of a participant one standard deviation up to it):"
        f" {'; '.join(priors)}."
    ]
    if population.varying:
        names = join_names(parameter.name for parameter in population.varying)
        sentences.append(f"Participants varied in {names}, normally on the link scale.")
    for name, prior in model_spec.study.priors.items():
        if prior.fixed is not None:
            sentences.append(f"{name} was fixed at {prior.fixed:g}.")
    for name in population.effects:
        formula = model_spec.study.effects[name].lstrip("~ ")
        sentences.append(f"{name} depended on {formula}, with Normal(0, 1) coefficients.")
    for effect in population.random_effects:
        term = f"slope of {effect.slope}" if effect.slope else "intercept"
        sentences.append(
            f"{effect.parameter_name} had a random {term} by {effect.column}, with the interval"
            f" {_format_interval(SPREAD_INTERVAL)} for its standard deviation."
        )
    return " ".join(sentences)


def _describe_inference(fits: list[Fit]) -> str:
    runs = pd.concat([fit.attempts.tail(1) for fit in fits])

    def format_range(column: str) -> str:
        return " to ".join(dict.fromkeys(format_value(value) for value in (runs[column].min(), runs[column].max())))

    model_spec = fits[0].model_spec
    refitted_count = sum(int(fit.loo["refitted"].sum()) for fit in fits)
    mode_sentence = (
        " Where a posterior had several modes, each was sampled and diagnosed separately, and weighted by a"
        " bridge-sampling estimate of its mass (Meng & Wong, 1996)."
    )
    return (
        f"Models were built with rsa-models {version('rsa-models')} in PyMC {version('pymc')} (Abril-Pla et al., 2023)"
        f" and sampled with nutpie {version('nutpie')}: {format_range('chains')} chains of {format_range('draws')}"
        f" draws after {format_range('tune')} tuning steps, target acceptance {format_range('target_accept')}, seed"
        f" {model_spec.study.seed}. A fit counted as trusted with R-hat ≤ {MAX_RHAT} for population parameters and ≤"
        f" {MAX_PARTICIPANT_RHAT} for each participant's, bulk and tail ESS ≥ {MIN_ESS} and no divergence;"
        f" {runs['trusted'].sum()} of {len(runs)} did.{mode_sentence if any(fit.mode_shares for fit in fits) else ''}"
        " Variants were scored by PSIS leave-one-out cross-validation"
        f" (Vehtari et al., 2017) in ArviZ {version('arviz')}, with standard errors over"
        f" {model_spec.family.cluster_name}; {refitted_count} trial scores with Pareto k above {MAX_PARETO_K}, over all"
        " fits, came from refits without those trials. Prior sensitivity was assessed by power-scaling (Kallioinen et"
        " al., 2024)."
    )


def add_methods(part: ReportPart, assessment: Assessment) -> None:
    part.section = "methods"
    model_spec = assessment.datasets[0].main_fit.model_spec
    fitted_sets = "; ".join(
        f"{join_names(dataset.fits, len(dataset.fits))} to {dataset.name} trials" for dataset in assessment.datasets
    )
    fits = [fit for dataset in assessment.datasets for fit in dataset.fits.values()]
    sentences = [
        model_spec.family.describe_model(model_spec.study, model_spec.data),
        f"We fitted {fitted_sets}.",
        _describe_population(model_spec),
        _describe_inference(fits),
    ]
    part.add_text(" ".join(sentences))
    references = [model_spec.family.citation, *REFERENCES]
    if any(fit.mode_shares for fit in fits):
        references.append(BRIDGE_SAMPLING_REFERENCE)
    part.add_list(sorted(filter(None, references)))
