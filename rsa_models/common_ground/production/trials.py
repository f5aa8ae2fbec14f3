"""Cleaning descriptions: which features would pick out the target, and which the speaker mentioned."""

import re
import unicodedata
from functools import partial

import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.steps import Cleaned, finish_cleaning, open_responses
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.trial_format import TrialFormat
from rsa_models.cleaning.values import MAX_QUOTED_LENGTH, MISSING_LABELS, apply_first_spelling, match_values
from rsa_models.common_ground.displays import MAX_FEATURES
from rsa_models.common_ground.schema import ProductionStudy
from rsa_models.exceptions import InputError, suggest_name

TRIAL_FORMAT = TrialFormat(("condition",), ("item",), ("response",), repeats_by_design=True)
NO_FEATURE_WORDS = {"none", "noun", "bare", "single"}
ONLY_FEATURE_WORDS = {"pair", "modified"}  # They name the feature of a study that has just one.


def get_features(trials: pd.DataFrame) -> list[str]:
    """Return the features of cleaned production trials."""
    return [name.removeprefix("said_") for name in trials.columns if name.startswith("said_")]


def clean_trials(study: ProductionStudy, source: str | pd.DataFrame) -> Cleaned:
    """Read descriptions from `source`, and give each feature a `sufficient_` and a `said_` column of 0 or 1."""
    features = study.features or ["adjective"]
    if len(features) > MAX_FEATURES or not all(feature.isalpha() for feature in features):
        raise InputError(f"features: expected up to {MAX_FEATURES} names of letters alone, got {features}.")
    table = open_responses(study, source, TRIAL_FORMAT)
    table.require_columns("response")
    table.cells["condition"] = apply_first_spelling(table.cells["condition"])
    is_missing = match_values(table.cells["response"], MISSING_LABELS)
    table.exclude_rows(is_missing, ExclusionCode.MISSING_RESPONSE, "no response")

    values = parse_feature_flags(table, features, {"sufficient": "condition", "said": "response"})
    return finish_cleaning(table, values, study, TRIAL_FORMAT, is_discrete=True)


def parse_feature_flags(table: InputTable, features: list[str], columns: dict[str, str]) -> pd.DataFrame:
    """Return a column `STEM_FEATURE` of 0 or 1 for each feature, from the column that `columns` gives each stem."""
    parse = partial(_parse_features, features=features)
    named_features = {stem: table.parse_cells(name, parse) for stem, name in columns.items()}
    table.raise_errors()
    indicators = {
        f"{stem}_{feature}": [feature in names.split() for names in column]
        for stem, column in named_features.items()
        for feature in features
    }
    return pd.DataFrame(indicators, table.cells.index, dtype=int)


def _parse_features(text: str, features: list[str]) -> str:
    """Return the features that a cell such as `size_color` or `size42` names, separated by spaces."""
    known_words = {feature.casefold() for feature in features} | NO_FEATURE_WORDS
    if len(features) == 1:
        known_words |= ONLY_FEATURE_WORDS
    words = set(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())) or {text}
    if unknown_words := words - known_words:
        suggestion = suggest_name(min(unknown_words), sorted(known_words))
        raise InputError(f"'{text[:MAX_QUOTED_LENGTH]}' is not made of the study's `features`. {suggestion}")
    return " ".join(feature for feature in features if feature.casefold() in words or words & ONLY_FEATURE_WORDS)
