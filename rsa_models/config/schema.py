"""The config keys that every model family shares. A family adds its own in a subclass of `Study`."""

from enum import Enum
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field


class Scope(Enum):
    """The one step that reads a key, given as `Annotated` metadata. A key with no scope is read by every step.

    Steps that use that step's results receive the key too. A nested key has its section's scope unless it has its own.
    """

    READING = "reading"
    FILTERING = "filtering"
    NORMING = "norming"
    SCHEDULING = "scheduling"
    MODELLING = "modelling"
    VALIDATION = "validation"
    VALIDATION_SUMMARY = "validation_summary"
    PLANNING = "planning"
    PLANNING_SUMMARY = "planning_summary"


class InputPath:
    """`Annotated` metadata for a key that holds a file path or a glob, relative to the config."""


def validate_order(interval: tuple[float, float]) -> tuple[float, float]:
    lower, upper = interval
    if not lower < upper:
        raise ValueError(f"expected lower < upper, got [{lower:g}, {upper:g}]")
    return interval


def coerce_to_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


Range = Annotated[tuple[float, float], AfterValidator(validate_order)]
Names = Annotated[list[str], BeforeValidator(coerce_to_list)]
Count = Annotated[int, Field(ge=1, le=100_000)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Sampler(Section):
    """Sampler settings. An unset value is chosen by the pipeline, and raised on a retry."""

    chains: int | None = Field(default=None, ge=1, le=64)
    draws: int | None = Field(default=None, ge=10, le=100_000)
    tune: int | None = Field(default=None, ge=10, le=100_000)
    target_accept: float | None = Field(default=None, gt=0, lt=1)


class Prior(Section):
    """Overrides for one parameter. `ratio="shared"` gives every participant the same value."""

    typical: Range | None = None
    ratio: Range | Literal["shared"] | None = None
    fixed: float | None = None


class Exclude(Section):
    participants: Names = []
    unless: dict[str, Names] = {}


class Validation(Section):
    folds: int = Field(default=5, ge=2, le=50)
    simulations: Annotated[Count, Scope.VALIDATION_SUMMARY] = 100
    recoveries: Annotated[Count, Scope.VALIDATION_SUMMARY] = 10


class Planning(Section):
    rival: str | None = None
    participants: Annotated[list[Count], Scope.PLANNING_SUMMARY] = Field(default=[10, 20, 40, 80], min_length=1)
    simulations: Annotated[Count, Scope.PLANNING_SUMMARY] = 10
    values: dict[str, float] = {}
    width: Annotated[dict[str, float], Scope.PLANNING_SUMMARY] = {}
    candidates: Annotated[str | None, Scope.PLANNING_SUMMARY, InputPath] = None


class Study(Section):
    """The settings of one study. `docs/config.md` describes each key."""

    MODEL_FILE_SUFFIX: ClassVar[str] = ".py"

    model: str
    responses: Annotated[str, Scope.READING, InputPath] = ""
    seed: int = Field(default=1, ge=0)

    sheet: Annotated[str | None, Scope.READING] = None
    encoding: str | None = None
    columns: Annotated[dict[str, str], Scope.READING] = {}
    constants: Annotated[dict[str, str], Scope.READING] = {}
    lookup: Annotated[dict[str, dict[str, dict[str, str]]], Scope.READING] = {}
    select: Annotated[dict[str, Names], Scope.READING] = {}
    exclude: Annotated[Exclude, Scope.READING] = Exclude()
    missing_values: Annotated[Names, Scope.READING] = []
    participant_scope: Annotated[Literal["study", "experiment", "file"] | None, Scope.READING] = None
    repeats: Annotated[Literal["keep", "first"] | None, Scope.READING] = None
    items: Annotated[str | None, Scope.READING, InputPath] = None
    item_columns: dict[str, str] = {}

    variants: Annotated[Names, Scope.SCHEDULING] = []
    own_variants: Annotated[str | None, Scope.MODELLING, InputPath] = None
    effects: dict[str, str] = {}
    priors: Annotated[dict[str, Prior], Scope.MODELLING] = {}
    sampler: Annotated[Sampler, Scope.MODELLING] = Sampler()
    validation: Annotated[Validation, Scope.VALIDATION] = Validation()
    planning: Annotated[Planning, Scope.PLANNING] = Planning()

    def apply_default_priors(self, typical_intervals: dict[str, tuple[float, float]]) -> Self:
        """Return a copy with these `typical` intervals for each parameter that the config gives none."""
        priors = dict(self.priors)
        for name, interval in typical_intervals.items():
            configured = priors.get(name, Prior())
            priors[name] = configured.model_copy(update={"typical": configured.typical or tuple(interval)})
        return self.model_copy(update={"priors": priors})
