"""The likelihood of a description under the speaker that the common-ground listener inverts."""

import numpy as np
import pandas as pd

from rsa_models.arrays import Array, Arrays
from rsa_models.common_ground import speaker
from rsa_models.common_ground.production.trials import get_features
from rsa_models.common_ground.schema import ProductionStudy
from rsa_models.dataset import Dataset
from rsa_models.model.parameter import Parameter
from rsa_models.model.trial_model import ScoredResponse, Summary, TrialModel, Values
from rsa_models.model.variant import Variant
from rsa_models.responses.choice import CategoricalResponse

UNCOOPERATIVENESS = Parameter(
    "uncooperativeness", "logit", (0.003, 0.4), (1.3, 8), "probability of keeping an ambiguous draft"
)


def _get_feature_flags(trials: pd.DataFrame, stem: str, features: list[str]) -> np.ndarray:
    """Return trial × feature."""
    return trials[[f"{stem}_{feature}" for feature in features]].to_numpy(bool)


def build_trial_model(study: ProductionStudy, data: Dataset, unit_index: np.ndarray) -> TrialModel:
    """Return the likelihood of the descriptions in `data`."""
    trials = data.trials
    features = get_features(trials)
    drafts = np.array(speaker.list_drafts(len(features)))
    is_said = (_get_feature_flags(trials, "said", features) == drafts[:, None]).all(axis=-1)
    # One distractor, which differs in each sufficient feature, stands for all the distractors.
    is_unique = speaker.find_distinguishing_drafts(_get_feature_flags(trials, "sufficient", features))
    is_acceptable = speaker.select_acceptable_drafts(is_unique).T.astype(float)

    def predict_description(xp: Arrays, values: Values, variant: Variant) -> Array:
        assert variant.listener
        trial_units = xp.convert_constant(unit_index)
        rates = variant.listener([values[f"redundancy_{feature}"][trial_units] for feature in features])
        first_draft = speaker.compute_draft_probabilities(rates, [1 - rate for rate in rates])
        redraft = speaker.compute_redraft_probabilities(first_draft, xp.convert_constant(is_acceptable))
        uncooperativeness = values["uncooperativeness"][trial_units]
        return uncooperativeness * xp.stack(first_draft) + (1 - uncooperativeness) * xp.stack(redraft)

    def compute_mentions(one_hot: np.ndarray) -> np.ndarray:
        return drafts.T @ one_hot

    def convert_to_columns(one_hot: np.ndarray) -> dict[str, np.ndarray]:
        mentions = compute_mentions(one_hot).astype(int)
        return {f"said_{feature}": row for feature, row in zip(features, mentions, strict=True)}

    response = ScoredResponse(
        "description",
        CategoricalResponse(len(drafts)),
        observed=is_said.astype(float),
        arguments={},
        to_columns=convert_to_columns,
        summary=Summary("answers", features, "share of descriptions with the adjective", compute_mentions, bin_count=2),
        prediction_labels=np.array([" ".join(np.array(features)[draft > 0]) or "bare" for draft in drafts]),
    )
    redundancies = [
        Parameter(
            f"redundancy_{feature}", "logit", (0.03, 0.9), (1.5, 15), f"probability that a draft mentions {feature}"
        )
        for feature in features
    ]
    return TrialModel([*redundancies, UNCOOPERATIVENESS], predict_description, [response], trials["condition"])
