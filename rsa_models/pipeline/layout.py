"""The names under `results/` that the rules and the Python code share."""

CONFIG_FILE = "config.yaml"
RESULTS_DIRECTORY = "results"
INDEX_PAGE = "index.html"
STALE_DIRECTORY = "stale"
PART_DIRECTORY = "work/parts"
CALIBRATION_BATCH_SIZE = 10  # The simulations in one file under work/.
PLANNING_BATCH_SIZE = 5

REPORT_PAGE = "report"
PAGE_TITLES = {
    REPORT_PAGE: "report",
    "crossval": "new participants and new items",
    "thresholds": "the filter's threshold",
    "calibration": "calibration and recovery",
    "confusion": "model recovery",
    "plan": "planning",
}
