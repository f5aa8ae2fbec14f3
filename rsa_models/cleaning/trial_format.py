"""What a family tells the shared cleaning steps about its response table."""

from dataclasses import dataclass

COMMON_LABEL_COLUMNS = ("trial", "experiment")


@dataclass(frozen=True)
class TrialFormat:
    """The columns of a family's response table, apart from `participant` and those that any table may have.

    Attributes
    ----------
    condition_columns
        The required columns that define a condition. A row with none of them filled is not a trial.
    label_columns
        Optional columns that tell apart two trials of one condition.
    other_columns
        The responses and any further columns, with `*` for a number.
    repeats_by_design
        Whether participants normally meet a condition many times, so that only `trial` can show a duplicate.
    """

    condition_columns: tuple[str, ...]
    label_columns: tuple[str, ...] = ()
    other_columns: tuple[str, ...] = ()
    repeats_by_design: bool = False
