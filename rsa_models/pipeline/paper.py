"""The stage that repeats the analyses of a family's paper."""

from rsa_models import registry
from rsa_models.content import ReportPart
from rsa_models.dataset import Dataset
from rsa_models.model.family import SupportsAnalysis
from rsa_models.pipeline.job import Job
from rsa_models.pipeline.stored_fits import read_job_fit


def analyse_study(job: Job) -> ReportPart:
    """Return the family's own analyses of each data set that has trials."""
    family = job.family
    assert isinstance(family, SupportsAnalysis)
    datasets = {data.name: data for data in map(Dataset.load, job.input.data) if len(data.trials)}
    fits = {fit.data.name: fit for fit in (read_job_fit(job, path) for path in job.input.fits)}
    return family.analyse_study(job.study, datasets, fits, registry.get_variants(job.study))
