"""The common-ground family, for pad positions or clicked cells."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rsa_models.common_ground.schema import CommonGroundStudy
from rsa_models.model.family import FormatDefaults, ModelFamily, Posterior, TableSource

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    import numpy as np
    import pandas as pd

    from rsa_models.cleaning.steps import Cleaned
    from rsa_models.cleaning.table import InputTable
    from rsa_models.config.schema import Study
    from rsa_models.content import ReportPart
    from rsa_models.dataset import Dataset
    from rsa_models.model.trial_model import TrialModel
    from rsa_models.model.variant import Variant


class CommonGroundFamily(ModelFamily[CommonGroundStudy]):
    name = "common_ground"
    study_schema = CommonGroundStudy
    lesion = "lesioned"
    citation = (
        "Rubio-Fernández, P., & Jara-Ettinger, J. (2018). Joint inferences of speakers' beliefs and referents based on"
        " how they speak. Proceedings of the 40th Annual Meeting of the Cognitive Science Society."
    )
    config_template = Path(__file__).with_name("config.yaml")
    default_participant_count = 60
    predict_command_help = "the blind spot and the referents, from displays and instructions"

    def get_variants(self) -> Mapping[str, Variant]:
        from rsa_models.common_ground.variants import VARIANTS

        return VARIANTS

    def clean_trials(self, study: CommonGroundStudy, responses: TableSource, items: TableSource | None) -> Cleaned:
        from rsa_models.common_ground.trials import clean_trials

        return clean_trials(study, responses, items)

    def build_trial_model(self, study: CommonGroundStudy, data: Dataset, unit_index: np.ndarray) -> TrialModel:
        from rsa_models.common_ground.model import build_trial_model

        return build_trial_model(study, data, unit_index)

    def describe_model(self, study: CommonGroundStudy, data: Dataset) -> str:
        from rsa_models.common_ground.description import describe_model

        return describe_model(study, data)

    def get_format_1_defaults(self, study: CommonGroundStudy) -> FormatDefaults:
        from rsa_models.common_ground.parameters import list_feature_suffixes

        priors: dict[str, dict[str, object]] = {
            "uncooperativeness": {"typical": (0.01, 0.7), "ratio": (2, 20)},
            "blind_spot_gain": {"typical": (0.6, 2), "ratio": (1.08, 2)},
            "referent_gain": {"typical": (0.6, 2), "ratio": (1.08, 2)},
            "referent_lapse": {"ratio": "shared"},
            "blind_spot_commitment": {"fixed": 0},
            "referent_commitment": {"fixed": 0},
        }
        for suffix in list_feature_suffixes(study):
            priors[f"redundancy_mean{suffix}"] = {"typical": (0.1, 0.9), "ratio": (1.5, 5)}
            priors[f"redundancy_concentration{suffix}"] = {"typical": (0.3, 30)}
        return FormatDefaults(priors=priors, fixed_values={"uncooperative": {"uncooperativeness": 0.99}})

    def analyse_study(
        self,
        study: CommonGroundStudy,
        datasets: Mapping[str, Dataset],
        fits: Mapping[str, Posterior],
        variants: Mapping[str, Variant],
    ) -> ReportPart:
        from rsa_models.common_ground.paper import analyse_study

        return analyse_study(study, datasets["all"])

    def get_simulation_values(self) -> Mapping[str, float]:
        from rsa_models.common_ground.simulate import POPULATION_VALUES

        return POPULATION_VALUES

    def simulate_design(self, study: Study, participant_count: int, rng: np.random.Generator) -> Dataset:
        from rsa_models.common_ground.simulate import simulate_design

        return simulate_design(participant_count, rng)

    def build_input_tables(self, data: Dataset, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
        from rsa_models.common_ground.simulate import build_input_tables

        return build_input_tables(data, rng)

    def list_design_columns(self, study: CommonGroundStudy, data: Dataset) -> tuple[str, ...]:
        return ("item",)

    def build_conditions(
        self, study: CommonGroundStudy, data: Dataset, table: InputTable, items: TableSource | None
    ) -> Dataset:
        from rsa_models.common_ground.candidates import build_conditions

        return build_conditions(study, data, table, items)

    def build_candidates(self, study: CommonGroundStudy, data: Dataset) -> Dataset:
        from rsa_models.common_ground.candidates import build_candidates

        return build_candidates(study, data)

    def clean_norming(self, study: CommonGroundStudy) -> Cleaned | None:
        from rsa_models.common_ground.norming import clean_norming

        return clean_norming(study) if study.norming else None

    def analyse_norming(
        self, study: CommonGroundStudy, data: Dataset
    ) -> tuple[dict[str, tuple[float, float]], ReportPart]:
        from rsa_models.common_ground.norming import analyse_norming

        return analyse_norming(study, data)

    def add_predict_arguments(self, parser: ArgumentParser) -> None:
        from rsa_models.common_ground.predict_command import add_arguments

        add_arguments(parser)

    def build_prediction_rows(self, arguments: Namespace) -> list[list[str]]:
        from rsa_models.common_ground.predict_command import build_rows

        return build_rows(arguments)
