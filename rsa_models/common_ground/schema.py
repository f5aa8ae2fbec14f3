"""The config keys of the common-ground and production families."""

from typing import Annotated, Literal

from pydantic import field_validator

from rsa_models.config.schema import InputPath, Names, Range, Scope, Section, Study


class Pad(Section):
    range: Range = (0, 1)
    y_range: Range | None = None
    y: Literal["down", "up"] = "down"


class FeatureStudy(Study):
    """The keys that listener studies and production studies share."""

    features: Names = []

    @field_validator("features")
    @classmethod
    def validate_features(cls, features: list[str]) -> list[str]:
        if len({feature.casefold() for feature in features}) < len(features):
            raise ValueError(f"expected distinct feature names, got {features}")
        return features


class CommonGroundStudy(FeatureStudy):
    model: str = "common_ground"
    response: Annotated[Literal["pads", "cells"] | None, Scope.READING] = None
    pad: Annotated[Pad, Scope.READING] = Pad()
    rating_range: Annotated[Range, Scope.READING] = (0, 1)
    norming: Annotated[str | None, Scope.NORMING, InputPath] = None
    norming_columns: Annotated[dict[str, str], Scope.NORMING] = {}


class ProductionStudy(FeatureStudy):
    model: str = "production"
    items: None = None
