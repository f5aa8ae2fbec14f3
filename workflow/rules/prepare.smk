# Reading, cleaning and filtering. Users' files are no inputs here: each job records their digests.


rule clean:
    input:
        METADATA_MARKER,
    output:
        data="results/{study}/work/all.parquet",
        excluded_rows="results/{study}/work/all-exclusions.parquet",
        pseudonyms="results/{study}/work/pseudonyms.json",
        trials="results/{study}/tables/trials.csv",
        exclusions="results/{study}/tables/exclusions.csv",
        part=directory("results/{study}/work/parts/cleaning"),
    log:
        "results/{study}/logs/clean.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.prepare.clean_trials", Scope.READING),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule filter_trials:
    input:
        data=rules.clean.output.data,
        excluded_rows=rules.clean.output.excluded_rows,
        pseudonyms=rules.clean.output.pseudonyms,
    output:
        data="results/{study}/work/filtered.parquet",
        excluded_rows="results/{study}/work/filtered-exclusions.parquet",
        part=directory("results/{study}/work/parts/filter"),
    log:
        "results/{study}/logs/filter.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.prepare.filter_trials", Scope.FILTERING),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule norm:
    input:
        METADATA_MARKER,
    output:
        priors="results/{study}/work/priors.json",
        part=directory("results/{study}/work/parts/norming"),
    log:
        "results/{study}/logs/norm.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.norming.analyse_norming", Scope.NORMING),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)
