"""The design and the numbers that Goodman & Stuhlmüller (2013) print, under this package's statistic names."""

import pandas as pd

from rsa_models.model.findings import PublishedValue

PAPER_NAME = "Goodman and Stuhlmüller (2013)"
N_OBJECTS = 3
SCENARIO_COUNT = 6
# Each experiment's (word, access) conditions.
EXPERIMENT_CONDITIONS = {
    "1": [("some", 1), ("some", 2), ("some", 3)],
    "2": [("one", 1), ("one", 2), ("one", 3), ("three", 3), ("two", 2), ("two", 3)],
}
CAPTION_VALUES = {"alpha": 3.4, "base_rate": 0.62}  # From the caption of Figure 2.

_OPTIMUM_CAVEAT = "the published fit is not the least-squares optimum of the means in the published figure"
_POWER_LAW_CAVEAT = "the published power law is described only in outline, and its trials are not public"

STATISTICS = {
    "knowledge_some_access_1": PublishedValue(27.1),
    "knowledge_some_access_2": PublishedValue(34.8),
    "knowledge_some_access_3": PublishedValue(93.0),
    "knowledge_numerals_partial": PublishedValue(42.0),
    "knowledge_numerals_full": PublishedValue(92.1),
    "F_some_access": PublishedValue(10.18, "published d.f. 2, 102"),
    "F_some_access_by_state": PublishedValue(3.77, "published with d.f. 2, 294, which a 2 × 2 design cannot have"),
    "t_some_full_vs_access_1": PublishedValue(-4.0, "published d.f. 47, which implies Welch's test"),
    "t_some_full_vs_access_2": PublishedValue(-3.5, "published d.f. 43, which implies Welch's test"),
    "F_numerals_access": PublishedValue(6.57, "published d.f. 2, 205"),
    "F_numerals_word": PublishedValue(269.8, "published d.f. 2, 205"),
    "F_numerals_access_by_word": PublishedValue(34.7, "published d.f. 1, 205"),
    "t_some_access_1_state_3_vs_2": PublishedValue(0.77, "published d.f. 31"),
    "t_some_access_2_state_3_vs_2": PublishedValue(-0.82, "published d.f. 28"),
    "t_some_access_3_state_3_vs_2": PublishedValue(-10.2, "published d.f. 43"),
    "t_one_access_3_state_2_vs_1": PublishedValue(-17.1),
    "t_one_access_3_state_3_vs_1": PublishedValue(-13.1),
    "t_two_access_3_state_3_vs_2": PublishedValue(-10.2),
    "t_one_access_1_state_2_vs_1": PublishedValue(1.9),
    "t_one_access_1_state_3_vs_1": PublishedValue(3.2),
    "t_two_access_2_state_3_vs_2": PublishedValue(1.1),
    "t_one_access_2_state_2_vs_1": PublishedValue(1.5),
    "t_one_access_2_state_3_vs_1": PublishedValue(-3.9),
    "least_squares_alpha": PublishedValue(CAPTION_VALUES["alpha"], _OPTIMUM_CAVEAT),
    "least_squares_base_rate": PublishedValue(CAPTION_VALUES["base_rate"], _OPTIMUM_CAVEAT),
    "least_squares_rmse": PublishedValue(9.01, _OPTIMUM_CAVEAT),
    "least_squares_r": PublishedValue(0.96, _OPTIMUM_CAVEAT),
    "rmse_at_published_values": PublishedValue(
        9.01, "the published parameters do not give the published RMSE on the plotted means; the cause is unknown"
    ),
    "alpha_of_figure": PublishedValue(
        CAPTION_VALUES["alpha"], "this value is fitted to the figure's model bars; the published one is its caption's"
    ),
    "trial_by_trial_rmse": PublishedValue(8.36, _POWER_LAW_CAVEAT),
    "trial_by_trial_r": PublishedValue(0.95, _POWER_LAW_CAVEAT),
    "trial_by_trial_median_person_r": PublishedValue(0.75, _POWER_LAW_CAVEAT),
}


def get_published_values(trials: pd.DataFrame) -> dict[str, PublishedValue]:
    """Return `STATISTICS` if every condition of `trials` is a published one, and otherwise an empty dict."""
    conditions = set(zip(trials["word"], trials["access"], strict=True))
    published_conditions = set().union(*EXPERIMENT_CONDITIONS.values())
    has_published_design = trials["n_objects"].iloc[0] == N_OBJECTS and conditions <= published_conditions
    return STATISTICS if has_published_design else {}
