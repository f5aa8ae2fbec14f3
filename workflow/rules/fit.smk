# Which variants differ on the trials at hand, and a fit of each.
# The inputs of expensive jobs are `ancient`: their records say when they are stale, and a copy's file dates do not.


checkpoint schedule:
    input:
        data=list_datasets,
        priors=list_priors,
    output:
        "results/{study}/work/schedule.json",
    log:
        "results/{study}/logs/schedule.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.scheduling.schedule_fits", Scope.MODELLING, Scope.SCHEDULING),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule fit:
    input:
        data=ancient("results/{study}/work/{data}.parquet"),
        excluded_rows=ancient("results/{study}/work/{data}-exclusions.parquet"),
        priors=lambda wildcards: [ancient(path) for path in list_priors(wildcards)],
    output:
        "results/{study}/fits/{data}-{variant}.nc",
    log:
        "results/{study}/logs/fit-{data}-{variant}.log",
    priority: get_fit_priority
    threads: count_chain_threads()
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.fit.fit_variant", Scope.MODELLING),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)
