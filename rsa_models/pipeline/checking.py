"""`rsa-models check`: read and clean every study, without fitting anything."""

import sys
from collections import Counter
from pathlib import Path

from rsa_models import registry
from rsa_models.cleaning.steps import Cleaned
from rsa_models.config.schema import Scope, Study
from rsa_models.exceptions import InputError, UnsupportedAnalysisError
from rsa_models.io.writing import write_csv
from rsa_models.model.family import FULL_VARIANT, ModelFamily, SupportsFiltering, SupportsNorming
from rsa_models.pipeline.layout import CONFIG_FILE, RESULTS_DIRECTORY
from rsa_models.pipeline.locking import lock_study_directory
from rsa_models.pipeline.prepare import clean_trials, get_cleaned_tables
from rsa_models.pipeline.records import Dependencies, Record, read_recorded_outputs
from rsa_models.pipeline.settings import hash_settings, list_keys
from rsa_models.pipeline.staleness import load_and_reconcile
from rsa_models.report.cleaning_summary import describe_filter, format_check_lines

MAX_LISTED_ROWS = 20


def check_studies(study_directory: Path) -> bool:
    """Print what each study's files hold, write its cleaned tables, and return whether every study can run."""
    is_valid = True
    with lock_study_directory(study_directory):
        for name, study in load_and_reconcile(study_directory / CONFIG_FILE, study_directory).items():
            print(f"{name}:", flush=True)
            try:
                _check_study(study, study_directory / RESULTS_DIRECTORY / name)
            except InputError as error:
                print(error, file=sys.stderr)
                is_valid = False
    return is_valid


def _check_study(study: Study, results_directory: Path) -> None:
    family = registry.get_family(study.model)
    dependencies = Dependencies(settings=hash_settings(study, list_keys(study, [Scope.READING])))
    cleaned = family.clean_trials(study, study.responses, study.items)
    _print_summary(cleaned, family)
    _write_tables(cleaned, dependencies, results_directory)
    print(f"  Every row is in trials.csv or exclusions.csv, in {results_directory / 'tables'}")
    if isinstance(family, SupportsFiltering):
        try:
            print(f"  {describe_filter(cleaned.data, family.filter_trials(study, cleaned.data))}")
        except UnsupportedAnalysisError as reason:
            print(f"  {describe_filter(cleaned.data, reason)}")
    notes = registry.build_model(study, cleaned.data, FULL_VARIANT).trial_model.notes
    if family.has_arbitrary_code or study.own_variants:
        _check_variants(study, cleaned)
    if len(notes):
        rows = ", ".join(map(str, cleaned.data.trials.loc[notes.index, "row"].unique()[:MAX_LISTED_ROWS]))
        print(f"  {len(notes)} trials (rows {rows}) are kept, but {notes.iloc[0]}.")
    if isinstance(family, SupportsNorming) and (norming := family.clean_norming(study)):
        print("  Norming:")
        _print_summary(norming, family)


def _check_variants(study: Study, cleaned: Cleaned) -> None:
    """Build each variant that the study fits, which runs the user's code on these trials."""
    for name in study.variants or registry.get_variants(study):
        try:
            population = registry.build_model(study, cleaned.data, name).population
        except InputError as error:
            raise InputError(f"In the variant '{name}': {error}") from error
        counts = Counter(each.group if each.is_component else each.name for each in population.parameters)
        names = [f"{key} ({count} components)" if count > 1 else key for key, count in counts.items()]
        print(f"  The variant '{name}' fits {', '.join(names)}.")


def _print_summary(cleaned: Cleaned, family: ModelFamily) -> None:
    for line in format_check_lines(cleaned, family):
        print(f"  {line}")


def _write_tables(cleaned: Cleaned, dependencies: Dependencies, results_directory: Path) -> None:
    """Write the cleaned tables under the record of the cleaning stage, which replaces them on the next run."""
    tables = {f"tables/{name}.csv": table for name, table in get_cleaned_tables(cleaned).items()}
    job_name = f"{clean_trials.__module__.partition('.')[2]}.{clean_trials.__name__}"
    if not read_recorded_outputs(results_directory, job_name):
        Record(job_name, list(tables), dependencies).save(results_directory)
    for output, table in tables.items():
        write_csv(table, results_directory / output)
