# Tables, figures and pages. Which tables and figures a stage makes depends on the study, so it writes them into a
# `part` directory. Each page is a checkpoint, after which `publish` has a job for each file of its parts.


rule assess:
    input:
        fits=request_fits(),
        schedule=rules.schedule.output[0],
        pseudonyms=rules.clean.output.pseudonyms,
    output:
        part=directory("results/{study}/work/parts/assessment"),
    log:
        "results/{study}/logs/assess.log",
    threads: min(4, workflow.cores)
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.assess.assess_study"),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule paper:
    input:
        data=list_datasets,
        fits=request_fits(variant=FULL_VARIANT),
        schedule=rules.schedule.output[0],
        pseudonyms=rules.clean.output.pseudonyms,
    output:
        part=directory("results/{study}/work/parts/paper"),
    log:
        "results/{study}/logs/paper.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.paper.analyse_study"),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


checkpoint report_page:
    input:
        parts=lambda wildcards: list_parts(wildcards.study, "report"),
    output:
        page=report("results/{study}/report.html", category="Reports", labels={"study": "{study}"}),
    log:
        "results/{study}/logs/report.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.publish.write_report"),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule provenance:
    input:
        schedule=rules.schedule.output[0],
    output:
        config="results/{study}/config.yaml",
        provenance="results/{study}/provenance.json",
    log:
        "results/{study}/logs/provenance.log",
    threads: 1
    resources:
        mem_mb=estimate_memory,
    params:
        stage=declare_stage("pipeline.publish.write_provenance", *Scope),
    run:
        dispatch_job(input, output, params.stage, wildcards, threads, log, SNAPSHOTS)


rule publish:
    input:
        find_source_part,
    output:
        "results/{study}/{directory}/{file}",
    log:
        ".snakemake/publish-logs/{study}/{directory}-{file}.log",
    wildcard_constraints:
        directory="tables|figures",
        file=r"(?!trials\.csv|exclusions\.csv)[^/]+",  # `clean` writes these two.
    localrule: True
    run:
        shutil.copyfile(Path(input[0], wildcards.directory, wildcards.file), output[0])


rule index:
    input:
        expand(rules.report_page.output.page, study=STUDIES),
    output:
        "results/index.html",
    log:
        "results/logs/index.log",
    localrule: True
    params:
        studies=list(STUDIES),
    run:
        write_index(Path("results"), params.studies)
