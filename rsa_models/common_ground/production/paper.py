"""The report's section on a production study: each feature's redundancy, and what it reveals to a listener."""

from collections.abc import Mapping

import numpy as np

from rsa_models.common_ground.norming_estimates import estimate_speaker_parameters
from rsa_models.common_ground.production import feature_statistics
from rsa_models.common_ground.production.trials import get_features
from rsa_models.common_ground.published import PAPER_NAME
from rsa_models.common_ground.schema import ProductionStudy
from rsa_models.content import ReportPart
from rsa_models.dataset import Dataset
from rsa_models.exceptions import UnsupportedAnalysisError
from rsa_models.model.family import Posterior
from rsa_models.model.findings import Findings


def analyse_study(study: ProductionStudy, data: Dataset, fit: Posterior | None) -> ReportPart:
    """Report the speakers' redundancy in `data`. The contrasts and predictions need a trusted `fit` of `full`."""
    findings = Findings(data.simulated, PAPER_NAME)
    estimates = estimate_speaker_parameters(data.trials, study.seed).drop(columns=["prior_lower", "prior_upper"])
    estimates = estimates[estimates["parameter"] != "uncooperativeness"]  # The hierarchical fit estimates u.
    findings.part.store_table("norming", estimates)
    findings.part.show_table(
        "norming",
        estimates.drop(columns="mean"),
        "Redundancy as a Beta distribution over speakers, and the share of ambiguous descriptions, with posterior "
        "medians and 95% intervals.",
    )
    maximum_likelihood = estimates.set_index("parameter")["maximum_likelihood"].to_dict()
    findings.add_statistics(maximum_likelihood)

    features = get_features(data.trials)
    typical_draws = fit.get_typical_draws() if fit and fit.trusted else {}
    with findings.skip_if_unsupported("The contrast between features"):
        _report_feature_contrasts(findings, features, typical_draws)
    with findings.skip_if_unsupported("What each adjective reveals"):
        _report_revealed_information(findings, features, maximum_likelihood, typical_draws)
    return findings.finish_part()


def _report_feature_contrasts(findings: Findings, features: list[str], typical_draws: Mapping[str, np.ndarray]) -> None:
    if len(features) < 2 or not typical_draws:
        raise UnsupportedAnalysisError("it needs two features and a trusted fit of the full variant")
    redundancy_draws = {feature: typical_draws[f"redundancy_{feature}"] for feature in features}
    contrasts = feature_statistics.contrast_features(redundancy_draws)
    for higher, lower in feature_statistics.order_feature_pairs(redundancy_draws):
        difference = contrasts.set_index("contrast").loc[f"{higher} − {lower}"]
        findings.add_statistic(f"redundancy_{higher}_minus_{lower}", difference["median"])
        findings.add_headline(
            f"The typical speaker adds a redundant {higher} adjective with probability "
            f"{np.median(redundancy_draws[higher]):.2f}, and a redundant {lower} adjective with probability "
            f"{np.median(redundancy_draws[lower]):.3f}: a difference of {difference['median']:.2f} (95% interval "
            f"{difference['lower']:.2f} to {difference['upper']:.2f})."
        )
    findings.part.store_table("feature_contrasts", contrasts)
    findings.part.show_table(
        "feature_contrasts",
        contrasts.drop(columns="mean"),
        "The typical speaker's redundancy, feature against feature, with posterior medians and 95% intervals.",
    )


def _report_revealed_information(
    findings: Findings,
    features: list[str],
    maximum_likelihood: Mapping[str, float],
    typical_draws: Mapping[str, np.ndarray],
) -> None:
    suffixes = {feature: f"_{feature}" if len(features) > 1 else "" for feature in features}
    has_betas = all(f"redundancy_a{suffix}" in maximum_likelihood for suffix in suffixes.values())
    if "uncooperativeness" not in typical_draws or not has_betas:
        raise UnsupportedAnalysisError(
            "it needs a trusted fit of the full variant, trials that need an adjective, and trials that do not"
        )
    betas = {
        feature: (maximum_likelihood[f"redundancy_a{suffix}"], maximum_likelihood[f"redundancy_b{suffix}"])
        for feature, suffix in suffixes.items()
    }
    uncooperativeness = float(np.median(typical_draws["uncooperativeness"]))
    table = feature_statistics.predict_revealed_information(betas, uncooperativeness)

    clauses = []
    for feature, probability, bits in table.itertuples(index=False):
        findings.add_statistic(f"p_sees_rival_{feature}", probability)
        findings.add_statistic(f"bits_revealed_{feature}", bits)
        clauses.append(f"{probability:.2f} if she names its {feature} ({bits:.2f} bits about her blind spot)")
    findings.add_headline(
        "Given those rates, a listener's probability that the speaker sees a second star goes from 0.67 to: "
        f"{'; '.join(clauses)}."
    )
    findings.part.add_table(
        "revealed",
        table,
        "A prediction, not a measurement. Of four cells, two hold stars that differ in one feature, and the speaker "
        "names one star by that feature. Bits count what the adjective adds to knowing that she sees the target. The "
        "listener has the maximum-likelihood Betas above, and the typical speaker's median uncooperativeness.",
    )
