"""The conditions that a new production study might use."""

from dataclasses import replace

from rsa_models.cleaning.table import InputTable
from rsa_models.common_ground.production.trials import get_features, parse_feature_flags
from rsa_models.common_ground.schema import ProductionStudy
from rsa_models.dataset import Dataset


def build_candidates(study: ProductionStudy, data: Dataset) -> Dataset:
    """Return one trial for each of the study's own conditions."""
    return replace(data, trials=data.trials.drop_duplicates("condition").reset_index(drop=True))


def build_conditions(data: Dataset, table: InputTable) -> Dataset:
    """Return a trial for each row of `table`."""
    table.require_columns("condition")
    flags = parse_feature_flags(table, get_features(data.trials), {"sufficient": "condition"})
    return data.repeat_first_trial(flags.assign(condition=table.cells["condition"]))
