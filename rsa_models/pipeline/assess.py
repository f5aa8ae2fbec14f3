"""The stage that assesses all of a study's fits."""

import json
from dataclasses import replace
from pathlib import Path

from rsa_models.content import ReportPart
from rsa_models.evaluation.assessment import assess_fits
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import MAX_SCORED_DRAWS
from rsa_models.pipeline.job import Job
from rsa_models.pipeline.stored_fits import read_job_fit
from rsa_models.report.sections import build_assessment_part


def assess_study(job: Job) -> ReportPart:
    """Return the report's main sections."""
    fits_by_dataset: dict[str, dict[str, Fit]] = {}
    for path in job.input.fits:
        fit = read_job_fit(job, path)
        # The intervals and checks need no more draws than this, and all those of a large study would fill the memory.
        thinned_fit = replace(fit, draws=fit.draws.thin_to(MAX_SCORED_DRAWS))
        fits_by_dataset.setdefault(fit.data.name, {})[fit.name] = thinned_fit
    skipped_fits = json.loads(Path(job.input.schedule).read_text())["skipped"]
    return build_assessment_part(assess_fits(fits_by_dataset, job.threads), skipped_fits)
