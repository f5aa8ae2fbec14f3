"""The machine-readable causes of an exclusion."""

from enum import StrEnum


class ExclusionCode(StrEnum):
    """The `code` column of an exclusions table. The `reason` column beside it has the details."""

    NOT_A_TRIAL = "not_a_trial"
    NOT_SELECTED = "not_selected"
    NOT_PRESENTED = "not_presented"
    PREVIEW = "preview"
    EXCLUDED_PARTICIPANT = "excluded_participant"
    FAILED_CHECK = "failed_check"
    MISSING_RESPONSE = "missing_response"
    MISSING_COVARIATE = "missing_covariate"
    WRONG_TOTAL = "wrong_total"
    NOTHING_RECORDED = "nothing_recorded"
    UNPAIRED = "unpaired"
    DUPLICATE = "duplicate"
    FILTERED = "filtered"

    @property
    def is_routine(self) -> bool:
        """Whether any number of such rows is normal, as instruction screens are, and so no sign of a misread."""
        return self in _ROUTINE_CODES

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self]


_ROUTINE_CODES = {
    ExclusionCode.NOT_A_TRIAL,
    ExclusionCode.NOT_SELECTED,
    ExclusionCode.NOT_PRESENTED,
    ExclusionCode.PREVIEW,
    ExclusionCode.EXCLUDED_PARTICIPANT,
}

_DESCRIPTIONS = {
    ExclusionCode.NOT_A_TRIAL: "not a trial",
    ExclusionCode.NOT_SELECTED: "not selected",
    ExclusionCode.NOT_PRESENTED: "a question of a wide row with no answers",
    ExclusionCode.PREVIEW: "a preview or test response",
    ExclusionCode.EXCLUDED_PARTICIPANT: "participant excluded in the config",
    ExclusionCode.FAILED_CHECK: "participant failed a check",
    ExclusionCode.MISSING_RESPONSE: "an answer is missing",
    ExclusionCode.MISSING_COVARIATE: "a covariate is missing",
    ExclusionCode.WRONG_TOTAL: "the answers add up to the wrong total",
    ExclusionCode.NOTHING_RECORDED: "nothing was recorded",
    ExclusionCode.UNPAIRED: "the rows of a repeated trial cannot be paired",
    ExclusionCode.DUPLICATE: "a duplicate of an earlier trial",
    ExclusionCode.FILTERED: "did not pass the filter",
}
