"""A norming study: its input, the priors that it gives a hierarchical fit, and its section of the report."""

from rsa_models.cleaning.steps import Cleaned
from rsa_models.common_ground.norming_estimates import estimate_speaker_parameters
from rsa_models.common_ground.production.trials import clean_trials
from rsa_models.common_ground.published import PAPER_NAME
from rsa_models.common_ground.schema import CommonGroundStudy, ProductionStudy
from rsa_models.content import ReportPart
from rsa_models.dataset import Dataset


def clean_norming(study: CommonGroundStudy) -> Cleaned:
    """Read and validate the study's norming file, which has the form of production data."""
    settings = ProductionStudy(columns=study.norming_columns, features=study.features, encoding=study.encoding)
    return clean_trials(settings, study.norming or "")


def analyse_norming(study: CommonGroundStudy, data: Dataset) -> tuple[dict[str, tuple[float, float]], ReportPart]:
    """Estimate the speaker's parameters from the cleaned norming `data`.

    Returns
    -------
    tuple
        The 95% prior interval of each informed parameter's typical value, and the report's section on them.
    """
    estimates = estimate_speaker_parameters(data.trials, study.seed)
    prior_rows = estimates[["parameter", "prior_lower", "prior_upper"]].dropna()
    priors = {name: (lower, upper) for name, lower, upper in prior_rows.itertuples(index=False)}

    part = ReportPart(data.simulated, "norming")
    part.store_table("norming", estimates)
    part.show_table(
        "norming",
        estimates.drop(columns="mean"),
        "Redundancy r as a Beta distribution over respondents, and uncooperativeness u, with posterior medians and "
        f"95% intervals. share_ambiguous is the raw share of ambiguous descriptions, which {PAPER_NAME} use as u; "
        "under the speaker model it is u · (1 − r). The last two columns are the priors of the hierarchical fits, "
        "unless the config sets its own. They are wider, because a listener's beliefs need not equal what "
        "respondents do.",
    )
    study_name = "A simulated norming study" if data.simulated else "A norming study"
    if priors:
        text = f"{study_name} set the priors of {' and '.join(priors)}, where the config gave none."
        part.add_text(text, section="methods")
    else:
        text = f"{study_name} set no priors: estimating r and u needs trials on which an adjective is redundant."
        part.add_text(text, is_warning=True)
    return priors, part
