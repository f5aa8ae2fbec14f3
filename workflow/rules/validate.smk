# The long analyses. Each job is a few fits, so a stopped run loses little.


rule crossval_folds:
    input:
        get_source_fit,
    output:
        "results/{study}/work/crossval/{variant}.parquet",
    log:
        "results/{study}/logs/crossval-{variant}.log",
    threads: count_chain_threads()
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.run_crossval", Scope.VALIDATION),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


checkpoint crossval_page:
    input:
        runs=list_crossval_runs,
        schedule=rules.schedule.output[0],
        pseudonyms=rules.clean.output.pseudonyms,
    output:
        page="results/{study}/crossval.html",
        part=directory("results/{study}/work/parts/crossval"),
    log:
        "results/{study}/logs/crossval.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.report_crossval"),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule threshold_fits:
    input:
        get_source_fit,
    output:
        "results/{study}/work/thresholds/at-{threshold}.parquet",
    log:
        "results/{study}/logs/threshold-{threshold}.log",
    threads: count_chain_threads()
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.run_threshold", Scope.SCHEDULING),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule threshold_bias:
    input:
        get_source_fit,
    output:
        "results/{study}/work/thresholds/bias-{number}.parquet",
    log:
        "results/{study}/logs/threshold-bias-{number}.log",
    threads: count_chain_threads()
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.run_filter_bias", Scope.FILTERING),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


checkpoint thresholds_page:
    input:
        fits=request_fits(data="all"),
        sweep=list_threshold_runs,
        bias=list_bias_runs,
        schedule=rules.schedule.output[0],
        pseudonyms=rules.clean.output.pseudonyms,
    output:
        page="results/{study}/thresholds.html",
        part=directory("results/{study}/work/parts/thresholds"),
    log:
        "results/{study}/logs/thresholds.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.report_thresholds", Scope.FILTERING, Scope.VALIDATION_SUMMARY),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule calibration_batch:
    input:
        get_source_fit,
    output:
        "results/{study}/work/calibration/{number}.parquet",
    log:
        "results/{study}/logs/calibration-{number}.log",
    threads: count_chain_threads()
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.run_calibration"),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


checkpoint calibration_page:
    input:
        runs=list_calibration_runs,
        pseudonyms=rules.clean.output.pseudonyms,
    output:
        page="results/{study}/calibration.html",
        part=directory("results/{study}/work/parts/calibration"),
    log:
        "results/{study}/logs/calibration.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.report_calibration", Scope.VALIDATION_SUMMARY),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule confusion_fits:
    input:
        source=get_source_fit,
        schedule=ancient(rules.schedule.output[0]),
    output:
        "results/{study}/work/confusion/{variant}-{number}.parquet",
    log:
        "results/{study}/logs/confusion-{variant}-{number}.log",
    threads: count_chain_threads()
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.run_confusion"),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


checkpoint confusion_page:
    input:
        runs=list_confusion_runs,
        schedule=rules.schedule.output[0],
        pseudonyms=rules.clean.output.pseudonyms,
    output:
        page="results/{study}/confusion.html",
        part=directory("results/{study}/work/parts/confusion"),
    log:
        "results/{study}/logs/confusion.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.report_confusion", Scope.VALIDATION_SUMMARY),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule plan_fits:
    input:
        get_source_fit,
    output:
        "results/{study}/work/plan/{participants}-{number}.parquet",
    log:
        "results/{study}/logs/plan-{participants}-{number}.log",
    threads: count_chain_threads()
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.run_plan", Scope.PLANNING),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


checkpoint plan_page:
    input:
        pilot=get_source_fit,
        runs=list_plan_runs,
        pseudonyms=rules.clean.output.pseudonyms,
    output:
        page="results/{study}/plan.html",
        part=directory("results/{study}/work/parts/plan"),
    log:
        "results/{study}/logs/plan.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.validation.report_plan", Scope.PLANNING, Scope.PLANNING_SUMMARY),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)
