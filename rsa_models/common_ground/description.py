"""The common-ground model in a few sentences, for the report's methods."""

from rsa_models.common_ground.schema import CommonGroundStudy
from rsa_models.dataset import Dataset

CLICK_DESCRIPTION = "A click chose a cell in proportion to the belief, with a uniform lapse."
PAD_DESCRIPTION = (
    "Each pad axis was cut into 11 bins with open ends. A response was the untouched centre, or else a target"
    " stretched about the centre plus Student-t noise (2 d.f.). The target was the belief, or a corner drawn from it."
)


def describe_model(study: CommonGroundStudy, data: Dataset) -> str:
    method = "by tanh-sinh quadrature" if len(study.features) > 1 else "exactly"
    response = CLICK_DESCRIPTION if "blind_spot" in data.trials else PAD_DESCRIPTION
    return (
        "The listener was that of Rubio-Fernández and Jara-Ettinger (2018), with the speaker's redundancy integrated"
        f" out {method}. {response}"
    )
