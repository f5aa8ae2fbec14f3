# From raw responses to a report for each study in config/config.yaml, or in the one that --configfile names.

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/studies.smk"
include: "workflow/rules/prepare.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/validate.smk"


rule all:
    default_target: True
    input:
        "results/index.html",
        request_page("report"),


rule crossval:
    input:
        request_page("crossval"),


rule thresholds:
    input:
        request_page("thresholds"),


rule calibration:
    input:
        request_page("calibration"),


rule confusion:
    input:
        request_page("confusion"),


rule plan:
    input:
        request_page("plan"),


onsuccess:
    finish_run()


onerror:
    finish_run()
