"""The stages that clean and filter a study's trials."""

from pathlib import Path

import pandas as pd

from rsa_models.cleaning.steps import Cleaned
from rsa_models.content import ReportPart
from rsa_models.dataset import Dataset
from rsa_models.exceptions import UnsupportedAnalysisError
from rsa_models.io.writing import write_csv
from rsa_models.model.family import SupportsFiltering
from rsa_models.pipeline.job import Job
from rsa_models.report.cleaning_summary import build_cleaning_part, build_filter_part
from rsa_models.report.pseudonyms import assign_pseudonyms, build_key_table, write_pseudonyms


def get_cleaned_tables(cleaned: Cleaned) -> dict[str, pd.DataFrame]:
    """Return the tables that account for every input row, by name."""
    return {"trials": cleaned.data.trials, "exclusions": cleaned.exclusions}


def clean_trials(job: Job) -> ReportPart:
    """Read and validate the responses, and give every participant a pseudonym."""
    cleaned = job.family.clean_trials(job.study, job.study.responses, job.study.items)
    cleaned.data.save(job.output.data)
    cleaned.exclusions.to_parquet(job.output.excluded_rows)
    tables = get_cleaned_tables(cleaned)
    for name, table in tables.items():
        write_csv(table, job.output[name])

    part = build_cleaning_part(cleaned, job.family)
    pseudonyms = assign_pseudonyms(tables.values()) if job.family.has_participants else {}
    write_pseudonyms(pseudonyms, Path(job.output.pseudonyms))
    if pseudonyms:
        part.store_table("pseudonyms", build_key_table(pseudonyms))
    return part


def filter_trials(job: Job) -> ReportPart:
    """Apply the family's filter. If the study does not support it, the filtered set is empty."""
    family = job.family
    assert isinstance(family, SupportsFiltering)
    data = Dataset.load(job.input.data)
    exclusions = pd.read_parquet(job.input.excluded_rows)
    try:
        filtered = family.filter_trials(job.study, data)
    except UnsupportedAnalysisError as error:
        Dataset(data.trials.iloc[:0], filtered=True).save(job.output.data)
        exclusions.to_parquet(job.output.excluded_rows)
        return build_filter_part(data, error)
    filtered.data.save(job.output.data)
    pd.concat([exclusions, filtered.exclusions], ignore_index=True).to_parquet(job.output.excluded_rows)
    return build_filter_part(data, filtered)
