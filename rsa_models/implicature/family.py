"""The implicature family, for trial-level bets, sliders or choices."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rsa_models.implicature.schema import ImplicatureStudy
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


class ImplicatureFamily(ModelFamily[ImplicatureStudy]):
    name = "implicature"
    study_schema = ImplicatureStudy
    lesion = "literal"
    citation = (
        "Goodman, N. D., & Stuhlmüller, A. (2013). Knowledge and implicature: Modeling language understanding as social"
        " cognition. Topics in Cognitive Science, 5, 173–184."
    )
    config_template = Path(__file__).with_name("config.yaml")
    default_participant_count = 100
    sweep_thresholds = (50, 60, 70, 80, 90)
    filtered_response = "knowledge"
    sweep_parameters = ("alpha", "base_rate")
    score_scale_keys = ("bet_step",)
    threshold_key = "knowledge_threshold"
    predict_command_help = "the state, from a word and the speaker's access"

    def get_variants(self) -> Mapping[str, Variant]:
        from rsa_models.implicature.variants import VARIANTS

        return VARIANTS

    def clean_trials(self, study: ImplicatureStudy, responses: TableSource, items: TableSource | None) -> Cleaned:
        from rsa_models.implicature.trials import clean_trials

        return clean_trials(study, responses, items)

    def build_trial_model(self, study: ImplicatureStudy, data: Dataset, unit_index: np.ndarray) -> TrialModel:
        from rsa_models.implicature.model import build_trial_model

        return build_trial_model(study, data, unit_index)

    def describe_model(self, study: ImplicatureStudy, data: Dataset) -> str:
        from rsa_models.implicature.description import describe_model

        return describe_model(study, data)

    def get_format_1_defaults(self, study: ImplicatureStudy) -> FormatDefaults:
        return FormatDefaults({"bet_step": 1}, {"lapse": {"ratio": "shared"}, "readout_lapse": {"ratio": "shared"}})

    def analyse_study(
        self,
        study: ImplicatureStudy,
        datasets: Mapping[str, Dataset],
        fits: Mapping[str, Posterior],
        variants: Mapping[str, Variant],
    ) -> ReportPart:
        from rsa_models.implicature.paper import analyse_study

        return analyse_study(study, datasets, fits, variants)

    def get_simulation_values(self) -> Mapping[str, float]:
        from rsa_models.implicature.simulate import POPULATION_VALUES

        return POPULATION_VALUES

    def simulate_design(self, study: Study, participant_count: int, rng: np.random.Generator) -> Dataset:
        from rsa_models.implicature.simulate import simulate_design

        return simulate_design(participant_count, rng)

    def build_input_tables(self, data: Dataset, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
        from rsa_models.implicature.simulate import build_input_tables

        return build_input_tables(data)

    def list_design_columns(self, study: ImplicatureStudy, data: Dataset) -> tuple[str, ...]:
        return "word", "access", "item", "prior_*"

    def build_conditions(
        self, study: ImplicatureStudy, data: Dataset, table: InputTable, items: TableSource | None
    ) -> Dataset:
        from rsa_models.implicature.candidates import build_conditions

        return build_conditions(study, data, table, items)

    def build_candidates(self, study: ImplicatureStudy, data: Dataset) -> Dataset:
        from rsa_models.implicature.candidates import build_candidates

        return build_candidates(study, data)

    def filter_trials(self, study: ImplicatureStudy, data: Dataset) -> Cleaned:
        from rsa_models.implicature.filtering import filter_trials

        return filter_trials(study, data)

    def add_predict_arguments(self, parser: ArgumentParser) -> None:
        from rsa_models.implicature.predict_command import add_arguments

        add_arguments(parser)

    def build_prediction_rows(self, arguments: Namespace) -> list[list[str]]:
        from rsa_models.implicature.predict_command import build_rows

        return build_rows(arguments)
