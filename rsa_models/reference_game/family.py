"""The reference-game family, for speakers' and listeners' choices."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rsa_models.custom.family import DesignFamily
from rsa_models.model.family import Posterior, TableSource
from rsa_models.reference_game.schema import ReferenceGameStudy

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from rsa_models.cleaning.steps import Cleaned
    from rsa_models.content import ReportPart
    from rsa_models.custom.model import Model
    from rsa_models.dataset import Dataset
    from rsa_models.model.variant import Variant


class ReferenceGameFamily(DesignFamily[ReferenceGameStudy]):
    name = "reference_game"
    study_schema = ReferenceGameStudy
    lesion = "literal"
    citation = (
        "Frank, M. C., & Goodman, N. D. (2012). Predicting pragmatic reasoning in language games. Science, 336, 998."
    )
    config_template = Path(__file__).with_name("config.yaml")
    has_arbitrary_code = False

    def get_variants(self) -> Mapping[str, Variant]:
        from rsa_models.reference_game.variants import VARIANTS

        return VARIANTS

    def build_model(self, study: ReferenceGameStudy) -> Model:
        from rsa_models.reference_game.model import build_model

        return build_model(study)

    def read_items(self, study: ReferenceGameStudy, source: TableSource | None) -> pd.DataFrame:
        from rsa_models.reference_game.item_table import read_items

        return read_items(study, source)

    def clean_trials(self, study: ReferenceGameStudy, responses: TableSource, items: TableSource | None) -> Cleaned:
        from rsa_models.reference_game.item_table import describe_items
        from rsa_models.reference_game.model import validate_words

        cleaned = super().clean_trials(study, responses, items)
        validate_words(study, cleaned.data.items)
        return replace(cleaned, notes=(*cleaned.notes, *describe_items(cleaned.data.items, cleaned.data.trials)))

    def describe_model(self, study: ReferenceGameStudy, data: Dataset) -> str:
        return (
            "Speakers and listeners were those of Frank and Goodman (2012), with the objects' salience entering only"
            f" the listener who answers. {super().describe_model(study, data)}"
        )

    def analyse_study(
        self,
        study: ReferenceGameStudy,
        datasets: Mapping[str, Dataset],
        fits: Mapping[str, Posterior],
        variants: Mapping[str, Variant],
    ) -> ReportPart:
        from rsa_models.reference_game.displays import analyse_study

        return analyse_study(self.build_design(study, datasets["all"].items), datasets["all"], fits.get("all"))

    def simulate_design(self, study: ReferenceGameStudy, participant_count: int, rng: np.random.Generator) -> Dataset:
        from rsa_models.custom.conditions import simulate_design
        from rsa_models.dataset import Dataset
        from rsa_models.reference_game.simulate import build_example_items

        items = self.read_items(study, study.items or build_example_items())
        return Dataset(simulate_design(self.build_design(study, items), participant_count, rng), items)

    def build_input_tables(self, data: Dataset, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
        return {"responses": data.trials, "items": data.items.assign(simulated="yes")}
