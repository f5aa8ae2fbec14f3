"""The model family of a `Model`."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rsa_models.custom.schema import CountStudy, CustomStudy
from rsa_models.model.family import ModelFamily, TableSource

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from rsa_models.cleaning.steps import Cleaned
    from rsa_models.cleaning.table import InputTable
    from rsa_models.custom.design import Design
    from rsa_models.custom.model import Model
    from rsa_models.dataset import Dataset
    from rsa_models.model.trial_model import TrialModel
    from rsa_models.model.variant import Variant

TEMPLATE_DIRECTORY = Path(__file__).with_name("template")


class DesignFamily[StudyType: CountStudy](ModelFamily[StudyType]):
    """A family whose input format, likelihood and simulation all follow from a `Model`."""

    default_participant_count = 40
    has_arbitrary_code = True

    @abstractmethod
    def build_model(self, study: StudyType) -> Model:
        """Return the model for this study's settings."""

    def read_items(self, study: StudyType, source: TableSource | None) -> pd.DataFrame:
        """Return the table that the model's `build_design` receives."""
        from rsa_models.custom.items import read_items

        return read_items(study, source)

    def build_design(self, study: StudyType, items: pd.DataFrame) -> Design:
        from rsa_models.custom.design import Design

        return Design(self.build_model(study), items)

    def _list_fitted_responses(self, study: StudyType, data: Dataset) -> list[str]:
        from rsa_models.custom.questions import list_response_trials

        return [
            response_trials.question.name
            for response_trials in list_response_trials(self.build_design(study, data.items), data.trials)
        ]

    def clean_trials(self, study: StudyType, responses: TableSource, items: TableSource | None) -> Cleaned:
        from rsa_models.custom.trials import clean_trials

        item_table = self.read_items(study, items)
        return clean_trials(study, self.build_design(study, item_table), responses, item_table)

    def build_trial_model(self, study: StudyType, data: Dataset, unit_index: np.ndarray) -> TrialModel:
        from rsa_models.custom.likelihood import build_trial_model

        return build_trial_model(study, self.build_design(study, data.items), data.trials, unit_index)

    def describe_model(self, study: StudyType, data: Dataset) -> str:
        specs = {name: self.build_model(study).responses[name] for name in self._list_fitted_responses(study, data)}
        return " ".join(
            f"The response '{name}' read the model's '{spec.prediction}', and {spec.description}"
            f"{', with a uniform lapse' if spec.lapse else ''}."
            for name, spec in specs.items()
        )

    def list_design_columns(self, study: StudyType, data: Dataset) -> list[str]:
        design = self.build_design(study, data.items)
        return design.list_condition_columns(design.model.responses)

    def build_conditions(
        self, study: StudyType, data: Dataset, table: InputTable, items: TableSource | None
    ) -> Dataset:
        from rsa_models.custom.conditions import parse_conditions
        from rsa_models.dataset import Dataset

        item_table = data.items if items is None else self.read_items(study, items)
        design = self.build_design(study, item_table)
        return Dataset(parse_conditions(design, list(design.model.responses), table), item_table)

    def build_candidates(self, study: StudyType, data: Dataset) -> Dataset:
        from rsa_models.custom.conditions import list_candidates
        from rsa_models.dataset import Dataset

        items = self.read_items(study, study.planning.candidates) if study.planning.candidates else data.items
        return Dataset(
            list_candidates(self.build_design(study, items), self._list_fitted_responses(study, data)), items
        )

    def get_simulation_values(self) -> Mapping[str, float]:
        return {}

    def simulate_design(self, study: StudyType, participant_count: int, rng: np.random.Generator) -> Dataset:
        from rsa_models.custom.conditions import simulate_design
        from rsa_models.dataset import Dataset

        items = self.read_items(study, study.items)
        return Dataset(simulate_design(self.build_design(study, items), participant_count, rng), items)

    def build_input_tables(self, data: Dataset, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
        if "table" not in data.trials:
            return {"responses": data.trials}
        return {
            str(name) or "responses": rows.loc[:, (rows.notna() & (rows != "")).any()].drop(
                columns="table", errors="ignore"
            )
            for name, rows in data.trials.groupby("table")
        }


class CustomFamily(DesignFamily[CustomStudy]):
    """The family of a user's `Model`."""

    name = "custom"
    study_schema = CustomStudy
    config_template = TEMPLATE_DIRECTORY / "config.yaml"

    def __init__(self, model: Model) -> None:
        self._model = model

    def build_model(self, study: CustomStudy) -> Model:
        return self._model

    def get_variants(self) -> Mapping[str, Variant]:
        return self._model.list_variants()
