# The config, and the functions that give rules their inputs, parameters and resources.

import json
import math
import re
import shutil
import sys
from pathlib import Path

from rsa_models import registry
from rsa_models.config.schema import Scope
from rsa_models.exceptions import InputError
from rsa_models.model import family as protocols
from rsa_models.model.family import FULL_VARIANT
from rsa_models.pipeline.dispatch import dispatch_job
from rsa_models.pipeline.layout import CALIBRATION_BATCH_SIZE, PLANNING_BATCH_SIZE
from rsa_models.pipeline.index import write_index
from rsa_models.pipeline.records import build_job_name
from rsa_models.pipeline.settings import hash_settings
from rsa_models.pipeline.staleness import find_stale_jobs, load_and_reconcile, reconcile_results
from rsa_models.report.pages import list_part_files
from rsa_models.studies import load_studies

# The config is read as text by our own loader: Snakemake's would turn the id 007 into 7.
CONFIG_PATH = Path(workflow.configfiles[-1] if workflow.configfiles else "config/config.yaml").absolute()
OVERRIDES = workflow.config_settings.config
IS_DRY_RUN = workflow.output_settings.dryrun
try:
    if workflow.is_main_process and not IS_DRY_RUN:
        # Stale results are moved aside, so Snakemake finds them missing. `onstart` would be too late for that.
        STUDIES = load_and_reconcile(CONFIG_PATH, Path.cwd(), OVERRIDES)
    else:
        STUDIES = load_studies(CONFIG_PATH, OVERRIDES)
except InputError as error:
    print(error, file=sys.stderr)
    sys.exit(1)

FAMILIES = {name: registry.get_family(study.model) for name, study in STUDIES.items()}
STALE_JOBS = {name: find_stale_jobs(Path.cwd(), name, study) if IS_DRY_RUN else {} for name, study in STUDIES.items()}

# Jobs take their settings from here, not from `params`, which Snakemake compares and reports with their absolute paths.
SNAPSHOTS = {
    name: {"settings": study.model_dump(mode="json", exclude_unset=True), "digests": hash_settings(study)}
    for name, study in STUDIES.items()
}

# If Snakemake's metadata are lost, it cannot tell an incomplete file. This marker is then new, and cleaning reruns.
METADATA_MARKER = Path(".snakemake/rsa-models.records")
if not METADATA_MARKER.exists():
    METADATA_MARKER.parent.mkdir(exist_ok=True)
    METADATA_MARKER.write_text("")


wildcard_constraints:
    study="|".join(map(re.escape, STUDIES)),
    data="all|filtered",
    variant=r"\w+",
    number=r"\d+",


def declare_stage(function, *scopes):
    """Return a rule's `stage` parameter: a function of `rsa_models`, and the scopes of the keys that it reads."""

    def build_parameter(wildcards):
        # Only a dry run has changes, since it moves no stale result aside.
        changes = STALE_JOBS[wildcards.study].get(build_job_name(function, dict(wildcards.items())), [])
        return {"function": function, "scopes": [scope.value for scope in scopes], "changes": changes}

    return build_parameter


def list_work_files(wildcards, *names):
    return [f"results/{wildcards.study}/work/{name}" for name in names]


def supports_protocol(study, protocol):
    return isinstance(FAMILIES[study], protocol)


def list_datasets(wildcards):
    if supports_protocol(wildcards.study, protocols.SupportsFiltering):
        return list_work_files(wildcards, "all.parquet", "filtered.parquet")
    return list_work_files(wildcards, "all.parquet")


def list_priors(wildcards):
    has_norming = supports_protocol(wildcards.study, protocols.SupportsNorming)
    return list_work_files(wildcards, "priors.json") if has_norming else []


def read_schedule(wildcards):
    return json.loads(Path(checkpoints.schedule.get(study=wildcards.study).output[0]).read_text())


def request_fits(variant=None, data=None):
    """Return an input function for the scheduled fits, or for those of one variant or data set."""
    return lambda wildcards: [
        f"results/{wildcards.study}/fits/{data_name}-{variant_name}.nc"
        for data_name, variant_names in read_schedule(wildcards)["fits"].items()
        for variant_name in variant_names
        if variant in (None, variant_name) and data in (None, data_name)
    ]


def get_source_fit(wildcards):
    """Return the fit that a validation job starts from: the job's own variant, or else the full one."""
    read_schedule(wildcards)  # Wait until the data exist again, or a missing input would refit it.
    return ancient(f"results/{wildcards.study}/fits/all-{wildcards.get('variant', FULL_VARIANT)}.nc")


def list_batches(wildcards, prefix, count, batch_size=1):
    return list_work_files(wildcards, *(f"{prefix}{index}.parquet" for index in range(math.ceil(count / batch_size))))


def list_crossval_runs(wildcards):
    variants = read_schedule(wildcards)["fits"]["all"]
    return list_work_files(wildcards, *(f"crossval/{variant}.parquet" for variant in variants))


def list_threshold_runs(wildcards):
    thresholds = FAMILIES[wildcards.study].sweep_thresholds
    return list_work_files(wildcards, *(f"thresholds/at-{threshold}.parquet" for threshold in thresholds))


def list_bias_runs(wildcards):
    return list_batches(wildcards, "thresholds/bias-", STUDIES[wildcards.study].validation.recoveries)


def list_calibration_runs(wildcards):
    return list_batches(
        wildcards, "calibration/", STUDIES[wildcards.study].validation.simulations, CALIBRATION_BATCH_SIZE
    )


def list_confusion_runs(wildcards):
    count = STUDIES[wildcards.study].validation.recoveries
    variants = read_schedule(wildcards)["fits"]["all"]
    return [path for variant in variants for path in list_batches(wildcards, f"confusion/{variant}-", count)]


def list_plan_runs(wildcards):
    planning = STUDIES[wildcards.study].planning
    prefixes = [f"plan/{participant_count}-" for participant_count in planning.participants]
    return [
        path
        for prefix in prefixes
        for path in list_batches(wildcards, prefix, planning.simulations, PLANNING_BATCH_SIZE)
    ]


def list_parts(study, page):
    """Return the part directories of a page."""
    names = [page]
    if page == "report":
        is_included = {
            "cleaning": True,
            "filter": supports_protocol(study, protocols.SupportsFiltering),
            "norming": supports_protocol(study, protocols.SupportsNorming),
            "assessment": True,
            "paper": supports_protocol(study, protocols.SupportsAnalysis),
        }
        names = [name for name in is_included if is_included[name]]
    return [f"results/{study}/work/parts/{name}" for name in names]


def supports_page(study, page):
    if page == "crossval":
        return FAMILIES[study].has_participants
    protocol = {"thresholds": protocols.SupportsThresholdSweep, "plan": protocols.SupportsPlanning}.get(page)
    return protocol is None or supports_protocol(study, protocol)


def request_page(page):
    """Return an input function for each study that has this page. One study's failure then stops no other."""

    def request_files(study):
        def list_published_files(wildcards):
            getattr(checkpoints, f"{page}_page").get(study=study)
            parts = list_parts(study, page)
            return [f"results/{study}/{name}" for part in parts for name in list_part_files(Path(part))]

        names = [f"{page}.html", "provenance.json", "config.yaml", "tables/trials.csv", "tables/exclusions.csv"]
        return [*(f"results/{study}/{name}" for name in names), *list_parts(study, page), list_published_files]

    return [item for study in STUDIES if supports_page(study, page) for item in request_files(study)]


def find_source_part(wildcards):
    """Return the part that holds a table or figure. The report's parts are made first if none does."""
    name = f"{wildcards.directory}/{wildcards.file}"
    parts = Path(f"results/{wildcards.study}/work/parts")
    if not (sources := [part for part in parts.glob("*") if (part / name).exists()]):
        checkpoints.report_page.get(study=wildcards.study)
        raise InputError(f"No page of {wildcards.study!r} has the file {name}.")
    return str(sources[0])


def count_chain_threads():
    """Concurrent fits use cores better than one fit's concurrent chains, so chains share only spare cores."""
    return max(1, min(4, workflow.cores // 4))


def get_fit_priority(wildcards):
    path = Path(f"results/{wildcards.study}/work/schedule.json")
    return json.loads(path.read_text())["priorities"].get(wildcards.variant, 0) if path.exists() else 0


def estimate_memory(wildcards, input):
    """Return megabytes: about 1,500 for the libraries, and draws that grow with the inputs' sizes."""
    sizes = {str(path): Path(path).stat().st_size for path in input if Path(path).exists()}
    trial_bytes = sum(size for path, size in sizes.items() if path.endswith(".parquet"))
    return 1500 + trial_bytes // 50 + sum(sizes.values()) // 400_000


def finish_run():
    """Write the index, and fail if an input was edited during the run, since those results are stale already."""
    try:
        studies = load_studies(CONFIG_PATH, OVERRIDES)
    except InputError:
        studies = {}
    stale_studies = reconcile_results(Path.cwd(), studies)
    Path("results").mkdir(exist_ok=True)
    write_index(Path("results"), list(studies))
    if stale_studies:
        print(f"The inputs of {', '.join(stale_studies)} changed during the run. Run again.", file=sys.stderr)
        sys.exit(1)
