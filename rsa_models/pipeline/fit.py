"""The stage that fits one variant to one data set."""

import json
import time
from pathlib import Path

import pandas as pd

from rsa_models import registry
from rsa_models.dataset import Dataset
from rsa_models.inference import fitting
from rsa_models.pipeline.job import Job


def fit_variant(job: Job) -> None:
    """Fit and store the variant and data set that the job's wildcards name."""
    start_time = time.monotonic()
    study = job.study
    for path in job.input.priors:
        study = study.apply_default_priors(json.loads(Path(path).read_text()))
    model = registry.build_model(study, Dataset.load(job.input.data), job.wildcards.variant)
    exclusions = pd.read_parquet(job.input.excluded_rows)
    fit = fitting.fit_model(model, job.threads, job.progress, exclusions)
    fit.save(job.output[0])
    verdict = "trusted" if fit.trusted else f"UNTRUSTED ({fit.attempts['faults'].iloc[-1]})"
    job.progress.log_message(f"done in {time.monotonic() - start_time:.0f} s, {verdict}")
