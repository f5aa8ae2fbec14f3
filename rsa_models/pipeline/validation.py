"""The stages of the named targets. Each simulation job writes a table, and each page gathers those tables."""

import json
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from rsa_models.content import ReportPart
from rsa_models.evaluation.comparison import compare
from rsa_models.exceptions import InputError
from rsa_models.model.family import FULL_VARIANT
from rsa_models.pipeline.job import Job
from rsa_models.pipeline.layout import CALIBRATION_BATCH_SIZE, PLANNING_BATCH_SIZE
from rsa_models.pipeline.stored_fits import read_job_fit
from rsa_models.report import validation_pages
from rsa_models.validation import calibration, confusion, crossval, planning, thresholds


def _read_tables(paths: Iterable[str]) -> pd.DataFrame:
    return pd.concat(map(pd.read_parquet, paths), ignore_index=True)


def _write_table(job: Job, table: pd.DataFrame) -> None:
    table.to_parquet(job.output[0])
    job.progress.log_message("done")


def _list_batch_indices(job: Job, batch_size: int) -> range:
    first_index = batch_size * int(job.wildcards.number)
    return range(first_index, first_index + batch_size)


def run_crossval(job: Job) -> None:
    model_spec = read_job_fit(job, job.input[0]).model_spec
    columns = model_spec.trial_model.holdout_columns
    if not (varying_columns := [name for name in columns if model_spec.data.trials[name].nunique() > 1]):
        raise InputError(f"crossval needs at least 2 values of {' or '.join(columns)}, got 1.")
    fold_count = job.study.validation.folds
    tables = [crossval.predict_held_out_trials(model_spec, name, fold_count, job.threads) for name in varying_columns]
    _write_table(job, pd.concat(tables))


def report_crossval(job: Job) -> ReportPart:
    predictions = _read_tables(job.input.runs)
    readouts, simulated = predictions["readouts"].iloc[0], bool(predictions["simulated"].any())
    return validation_pages.build_crossval_part(crossval.tabulate_crossval(predictions), readouts, simulated)


def run_threshold(job: Job) -> None:
    source = read_job_fit(job, job.input[0])
    _write_table(
        job, thresholds.fit_at_threshold(source, job.study.variants, int(job.wildcards.threshold), job.threads)
    )


def run_filter_bias(job: Job) -> None:
    source = read_job_fit(job, job.input[0])
    threshold = getattr(job.study, thresholds.get_sweep_family(source).threshold_key)
    _write_table(job, thresholds.simulate_filter_bias(source, threshold, int(job.wildcards.number), job.threads))


def report_thresholds(job: Job) -> ReportPart:
    fits = {fit.name: fit for fit in (read_job_fit(job, path) for path in job.input.fits)}
    full, simulations = fits[FULL_VARIANT], _read_tables(job.input.bias)
    unfiltered = thresholds.summarize_threshold("none", fits, compare(list(fits.values())))
    sweep = pd.concat([unfiltered, _read_tables(job.input.sweep)], ignore_index=True)
    caveats = []
    if untrusted_count := (~simulations.drop_duplicates(["simulation", "analysis"])["trusted"]).sum():
        caveats.append(f"{untrusted_count} untrusted fits are omitted from those averages.")
    if not full.trusted:
        caveats.append("The fit behind the simulations is untrusted.")
    threshold = getattr(job.study, thresholds.get_sweep_family(full).threshold_key)
    biases = thresholds.tabulate_filter_bias(simulations)
    return validation_pages.build_thresholds_part(sweep, biases, caveats, threshold, full.data.simulated)


def run_calibration(job: Job) -> None:
    model_spec = read_job_fit(job, job.input[0]).model_spec
    indices = _list_batch_indices(job, CALIBRATION_BATCH_SIZE)
    _write_table(job, pd.concat(calibration.simulate_and_rank(model_spec, index, job.threads) for index in indices))


def report_calibration(job: Job) -> ReportPart:
    ranks = _read_tables(job.input.runs)
    ranks = ranks[ranks["simulation"] < job.study.validation.simulations]
    bands, recovery = calibration.tabulate_rank_bands(ranks), calibration.tabulate_recovery(ranks)
    return validation_pages.build_calibration_part(ranks, bands, recovery)


def run_confusion(job: Job) -> None:
    source = read_job_fit(job, job.input.source)
    variant_names = json.loads(Path(job.input.schedule).read_text())["fits"]["all"]
    _write_table(job, confusion.simulate_and_compare(source, variant_names, int(job.wildcards.number), job.threads))


def report_confusion(job: Job) -> ReportPart:
    rankings = _read_tables(job.input.runs)
    return validation_pages.build_confusion_part(rankings, confusion.tabulate_confusion(rankings))


def run_plan(job: Job) -> None:
    pilot, indices = read_job_fit(job, job.input[0]), _list_batch_indices(job, PLANNING_BATCH_SIZE)
    participant_count = int(job.wildcards.participants)
    _write_table(job, planning.simulate_studies(job.study.planning, pilot, participant_count, indices, job.threads))


def report_plan(job: Job) -> ReportPart:
    settings, pilot = job.study.planning, read_job_fit(job, job.input.pilot)
    simulations = _read_tables(job.input.runs)
    power = planning.tabulate_power(settings, pilot, simulations[simulations["simulation"] < settings.simulations])
    candidates, rival = planning.rank_candidates(settings, pilot), planning.choose_rival(settings, pilot)
    return validation_pages.build_plan_part(power, candidates, rival, settings.width, pilot.trusted)
