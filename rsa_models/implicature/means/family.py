"""The implicature family, for a table of condition means."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rsa_models.implicature.family import ImplicatureFamily
from rsa_models.implicature.schema import MeansStudy
from rsa_models.model.family import FormatDefaults, ModelFamily, Posterior, TableSource

if TYPE_CHECKING:
    import numpy as np

    from rsa_models.cleaning.steps import Cleaned
    from rsa_models.cleaning.table import InputTable
    from rsa_models.content import ReportPart
    from rsa_models.dataset import Dataset
    from rsa_models.model.trial_model import TrialModel
    from rsa_models.model.variant import Variant


class MeansFamily(ModelFamily[MeansStudy]):
    name = "implicature_means"
    study_schema = MeansStudy
    lesion = "literal"
    cluster_name = "conditions"
    citation = ImplicatureFamily.citation

    def get_variants(self) -> Mapping[str, Variant]:
        from rsa_models.implicature.means.variants import VARIANTS

        return VARIANTS

    def clean_trials(self, study: MeansStudy, responses: TableSource, items: TableSource | None) -> Cleaned:
        from rsa_models.implicature.means.trials import clean_trials

        return clean_trials(study, responses)

    def build_trial_model(self, study: MeansStudy, data: Dataset, unit_index: np.ndarray) -> TrialModel:
        from rsa_models.implicature.means.model import build_trial_model

        return build_trial_model(study, data, unit_index)

    def list_design_columns(self, study: MeansStudy, data: Dataset) -> tuple[str, ...]:
        return "word", "access"

    def build_conditions(
        self, study: MeansStudy, data: Dataset, table: InputTable, items: TableSource | None
    ) -> Dataset:
        from rsa_models.implicature.conditions import CONDITION_COLUMNS, parse_conditions

        table.require_columns(*CONDITION_COLUMNS)
        return data.repeat_first_trial(parse_conditions(table, study, int(data.trials["n_objects"].iloc[0])))

    def describe_model(self, study: MeansStudy, data: Dataset) -> str:
        return (
            "The listener was that of Goodman and Stuhlmüller (2013), with one set of parameters and a speaker who"
            " knows only what she saw. Each mean had a normal error, conditioned on a condition's means summing to"
            " 100. Its variance was the squared standard error plus an estimated misfit, which was smaller on states"
            " where the word is false."
        )

    def get_format_1_defaults(self, study: MeansStudy) -> FormatDefaults:
        return FormatDefaults(priors={"ruled_out_misfit_ratio": {"fixed": 1}})

    def analyse_study(
        self,
        study: MeansStudy,
        datasets: Mapping[str, Dataset],
        fits: Mapping[str, Posterior],
        variants: Mapping[str, Variant],
    ) -> ReportPart:
        from rsa_models.implicature.means.paper import analyse_study

        return analyse_study(study, datasets["all"], variants)
