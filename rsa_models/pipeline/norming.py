"""The stage that turns a norming table into priors."""

import json
from pathlib import Path

from rsa_models.content import ReportPart
from rsa_models.model.family import SupportsNorming
from rsa_models.pipeline.job import Job
from rsa_models.report.cleaning_summary import add_norming_exclusions


def analyse_norming(job: Job) -> ReportPart:
    """Write the prior intervals that the norming table gives, which are none if the study has no such table."""
    family = job.family
    assert isinstance(family, SupportsNorming)
    priors: dict[str, tuple[float, float]] = {}
    part = ReportPart(simulated=False)
    if cleaned := family.clean_norming(job.study):
        priors, part = family.analyse_norming(job.study, cleaned.data)
        add_norming_exclusions(part, cleaned, family)
    Path(job.output.priors).write_text(json.dumps(priors))
    return part
