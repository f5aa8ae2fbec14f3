"""Reading the fits that a job takes as input."""

from rsa_models.inference.fit import Fit
from rsa_models.inference.storage import read_fit
from rsa_models.inference.user_code import UserCode
from rsa_models.pipeline.job import Job


def read_job_fit(job: Job, path: str) -> Fit:
    """Read a fit, with the Python files that the job's own config names."""
    return read_fit(path, UserCode(job.study.model, job.study.own_variants))
