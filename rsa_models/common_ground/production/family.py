"""The production family: the common-ground speaker, fitted to descriptions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rsa_models.common_ground.family import CommonGroundFamily
from rsa_models.common_ground.schema import ProductionStudy
from rsa_models.model.family import ModelFamily, Posterior, TableSource

if TYPE_CHECKING:
    import numpy as np

    from rsa_models.cleaning.steps import Cleaned
    from rsa_models.cleaning.table import InputTable
    from rsa_models.content import ReportPart
    from rsa_models.dataset import Dataset
    from rsa_models.model.trial_model import TrialModel
    from rsa_models.model.variant import Variant


class ProductionFamily(ModelFamily[ProductionStudy]):
    name = "production"
    study_schema = ProductionStudy
    citation = CommonGroundFamily.citation

    def get_variants(self) -> Mapping[str, Variant]:
        from rsa_models.common_ground.production.variants import VARIANTS

        return VARIANTS

    def clean_trials(self, study: ProductionStudy, responses: TableSource, items: TableSource | None) -> Cleaned:
        from rsa_models.common_ground.production.trials import clean_trials

        return clean_trials(study, responses)

    def build_trial_model(self, study: ProductionStudy, data: Dataset, unit_index: np.ndarray) -> TrialModel:
        from rsa_models.common_ground.production.model import build_trial_model

        return build_trial_model(study, data, unit_index)

    def describe_model(self, study: ProductionStudy, data: Dataset) -> str:
        return (
            "The speaker was that of Rubio-Fernández and Jara-Ettinger (2018), extended to several adjectives: she"
            " adds each with its own probability, and unless uncooperative drafts again until the description is"
            " unique."
        )

    def analyse_study(
        self,
        study: ProductionStudy,
        datasets: Mapping[str, Dataset],
        fits: Mapping[str, Posterior],
        variants: Mapping[str, Variant],
    ) -> ReportPart:
        from rsa_models.common_ground.production.paper import analyse_study

        return analyse_study(study, datasets["all"], fits.get("all"))

    def list_design_columns(self, study: ProductionStudy, data: Dataset) -> tuple[str, ...]:
        return "condition", "item"

    def build_conditions(
        self, study: ProductionStudy, data: Dataset, table: InputTable, items: TableSource | None
    ) -> Dataset:
        from rsa_models.common_ground.production.candidates import build_conditions

        return build_conditions(data, table)

    def build_candidates(self, study: ProductionStudy, data: Dataset) -> Dataset:
        from rsa_models.common_ground.production.candidates import build_candidates

        return build_candidates(study, data)
