"""The knowledge-threshold filter of Goodman & Stuhlmüller (2013)."""

from dataclasses import replace

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.steps import Cleaned
from rsa_models.dataset import Dataset
from rsa_models.exceptions import UnsupportedAnalysisError
from rsa_models.implicature.schema import ImplicatureStudy


def filter_trials(study: ImplicatureStudy, data: Dataset) -> Cleaned:
    """Keep the trials whose bet on the expected knowledge answer is strictly above `knowledge_threshold`.

    Raises
    ------
    UnsupportedAnalysisError
        If the trials have no knowledge answers, or fewer than two participants pass.
    """
    trials, threshold = data.trials, study.knowledge_threshold
    if "knowledge" not in trials:
        raise UnsupportedAnalysisError("the responses have no knowledge column")
    has_full_access = trials["access"] == trials["n_objects"]
    expected_answer_bet = trials["knowledge"].where(has_full_access, 100 - trials["knowledge"]).round(9)
    is_kept = expected_answer_bet > threshold
    if trials.loc[is_kept, "participant"].nunique() < 2:
        raise UnsupportedAnalysisError(f"the threshold of {threshold:g} leaves fewer than two participants")

    expected_answer = has_full_access.map({True: "'yes' at full access", False: "'no' at partial access"})
    reasons = "the bet on " + expected_answer + f" is not above {threshold:g}"
    exclusions = trials.assign(code=ExclusionCode.FILTERED.value, reason=reasons)[~is_kept]
    return Cleaned(
        data=replace(data, trials=trials[is_kept].reset_index(drop=True), filtered=True),
        exclusions=exclusions.filter(["row", "participant", "code", "reason", "file"]).reset_index(drop=True),
        condition_columns=("word", "access"),
        filter_name=f"knowledge filter, at {threshold:g},",
    )
