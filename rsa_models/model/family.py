"""The interface of a model family, and the optional protocols that a family may also implement.

A family's methods import their modules when called, so that loading a config imports no heavy library.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol, runtime_checkable

from rsa_models.config.schema import Study

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    import numpy as np
    import pandas as pd

    from rsa_models.cleaning.steps import Cleaned
    from rsa_models.cleaning.table import InputTable
    from rsa_models.content import ReportPart
    from rsa_models.dataset import Dataset
    from rsa_models.model.trial_model import TrialModel
    from rsa_models.model.variant import Variant

type TableSource = str | pd.DataFrame

FULL_VARIANT = "full"  # Every family has a variant of this name: the unlesioned theory.


@dataclass(frozen=True)
class FormatDefaults:
    """The defaults of an earlier format of stored fits, as settings."""

    settings: Mapping[str, object] = field(default_factory=dict)
    priors: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    fixed_values: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # By variant.


class ModelFamily[StudyType: Study](ABC):
    """A theory, with the input format and the variants that belong to it."""

    name: ClassVar[str]  # The value of `model` in a config.
    study_schema: ClassVar[type[Study]] = Study
    lesion: ClassVar[str | None] = None  # The variant that each participant's evidence is measured against.
    cluster_name: ClassVar[str] = "participants"  # What the `participant` column counts, in the plural.
    score_scale_keys: ClassVar[tuple[str, ...]] = ()  # The config keys that must match for two scores to compare.
    has_arbitrary_code: ClassVar[bool] = False  # Whether `check` must try every variant.
    citation: ClassVar[str] = ""  # The reference for the report's methods.

    @property
    def has_participants(self) -> bool:
        return self.cluster_name == "participants"

    @abstractmethod
    def get_variants(self) -> Mapping[str, Variant]:
        """Return the family's variants by name, `full` first."""

    @abstractmethod
    def clean_trials(self, study: StudyType, responses: TableSource, items: TableSource | None) -> Cleaned:
        """Read and validate the responses, and account for every excluded row."""

    @abstractmethod
    def build_trial_model(self, study: StudyType, data: Dataset, unit_index: np.ndarray) -> TrialModel:
        """Return the predictions and response models for these trials. `unit_index` has each trial's unit."""

    def describe_model(self, study: StudyType, data: Dataset) -> str:
        """Return a few sentences on the theory and the response models, for the report's methods."""
        return f"The model family was '{self.name}'."

    def get_format_1_defaults(self, study: StudyType) -> FormatDefaults:
        """Return the defaults that fits of format 1 were sampled with, where they differ from today's."""
        return FormatDefaults()


class Posterior(Protocol):
    """The part of a fit that a family's own analyses read."""

    @property
    def trusted(self) -> bool: ...

    @property
    def data(self) -> Dataset: ...

    def get_typical_draws(self) -> dict[str, np.ndarray]:
        """Return each population quantity on its natural scale, as chain × draw."""

    def iter_predictions(self, max_draws: int) -> Iterator[np.ndarray]:
        """Yield the variant's prediction, as output × trial, at up to `max_draws` posterior draws."""


@runtime_checkable
class SupportsFiltering[StudyType: Study](Protocol):
    """A family with a filter on a response, which defines a second data set."""

    def filter_trials(self, study: StudyType, data: Dataset) -> Cleaned:
        """Return the trials that pass, and the exclusions. Raise `UnsupportedAnalysisError` if there are none."""


@runtime_checkable
class SupportsThresholdSweep[StudyType: Study](SupportsFiltering[StudyType], Protocol):
    """A family whose filter has a threshold, which the `thresholds` target varies."""

    sweep_thresholds: tuple[int, ...]
    threshold_key: str  # The config key that holds the threshold.
    filtered_response: str  # What the filter selects on.
    sweep_parameters: tuple[str, ...]  # The parameters whose estimates the sweep reports.


@runtime_checkable
class SupportsNorming[StudyType: Study](Protocol):
    """A family whose priors a separate norming table can inform."""

    def clean_norming(self, study: StudyType) -> Cleaned | None:
        """Read the norming table, or return None if the study has none."""

    def analyse_norming(self, study: StudyType, data: Dataset) -> tuple[dict[str, tuple[float, float]], ReportPart]:
        """Return the `typical` prior interval of each informed parameter, and the report's section on them."""


@runtime_checkable
class SupportsAnalysis[StudyType: Study](Protocol):
    """A family that repeats the analyses of its paper."""

    def analyse_study(
        self,
        study: StudyType,
        datasets: Mapping[str, Dataset],
        fits: Mapping[str, Posterior],
        variants: Mapping[str, Variant],
    ) -> ReportPart:
        """Return the analyses. `datasets` and `fits` (of `full`) are keyed by data set name.

        `variants` has every variant that the study may name, including the user's own.
        """


@runtime_checkable
class SupportsSimulation[StudyType: Study](Protocol):
    """A family that can write a simulated example study."""

    config_template: Path
    default_participant_count: int

    def get_simulation_values(self) -> Mapping[str, float]:
        """Return the population values of the example, by parameter name or `NAME_ratio`."""

    def simulate_design(self, study: StudyType, participant_count: int, rng: np.random.Generator) -> Dataset:
        """Return the trials of the paper's design, with placeholder responses."""

    def build_input_tables(self, data: Dataset, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
        """Return the input files of a simulated data set, by file stem."""


@runtime_checkable
class SupportsPrediction[StudyType: Study](Protocol):
    """A family whose fits can predict new conditions."""

    def list_design_columns(self, study: StudyType, data: Dataset) -> Sequence[str]:
        """Return the trial columns that define a condition."""

    def build_conditions(
        self, study: StudyType, data: Dataset, table: InputTable, items: TableSource | None
    ) -> Dataset:
        """Return a trial with placeholder responses for each row of `table`. `items` replaces those of `data`."""


@runtime_checkable
class SupportsPlanning[StudyType: Study](SupportsPrediction[StudyType], Protocol):
    """A family that can rank the conditions of a future study."""

    def build_candidates(self, study: StudyType, data: Dataset) -> Dataset:
        """Return one trial for each candidate condition."""


@runtime_checkable
class SupportsPredictCommand(Protocol):
    """A family with a subcommand of `rsa-models predict`."""

    predict_command_help: str

    def add_predict_arguments(self, parser: ArgumentParser) -> None:
        """Add the subcommand's arguments to `parser`."""

    def build_prediction_rows(self, arguments: Namespace) -> Sequence[Sequence[str]]:
        """Return the table to print, header first."""
