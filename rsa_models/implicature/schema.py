"""The config keys of the implicature families."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from rsa_models.config.schema import Scope, Study, coerce_to_list


class LexiconStudy(Study):
    """The keys that trial-level studies and studies of means share."""

    n_objects: Annotated[int | None, Scope.READING] = Field(default=None, ge=1)
    lexicon: Annotated[list[dict[str, str]], BeforeValidator(coerce_to_list)] = []
    costs: Annotated[dict[str, Literal["latent"] | float], Scope.MODELLING] = {}


class ImplicatureStudy(LexiconStudy):
    model: str = "implicature"
    response: Annotated[Literal["bets", "sliders", "choice"] | None, Scope.READING] = None
    knowledge_range: Annotated[tuple[float, float] | None, Scope.READING] = None
    state_prior: Literal["binomial", "measured"] | None = None
    bet_step: Annotated[int | None, Scope.MODELLING] = None
    knowledge_threshold: Annotated[float, Scope.FILTERING] = Field(default=70, ge=0, lt=100)

    @field_validator("knowledge_range")
    @classmethod
    def validate_knowledge_range(cls, codes: tuple[float, float] | None) -> tuple[float, float] | None:
        if codes and codes[0] == codes[1]:
            raise ValueError(f"expected two different codes, for 'no' and then for 'yes', got {list(codes)}")
        return codes

    @field_validator("knowledge_threshold")
    @classmethod
    def validate_knowledge_threshold(cls, threshold: float) -> float:
        if 0 < threshold <= 1:
            raise ValueError(f"expected a threshold out of 100, whatever the file's scale, got {threshold:g}")
        return threshold

    @field_validator("bet_step")
    @classmethod
    def validate_bet_step(cls, step: int | None) -> int | None:
        if step not in (None, 1, 5, 10, 20, 25, 50):
            raise ValueError(f"expected 1, 5, 10, 20, 25 or 50, got {step}")
        return step


class MeansStudy(LexiconStudy):
    model: str = "implicature_means"
    items: None = None
