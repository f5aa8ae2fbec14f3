"""The prose about cleaning and filtering, for the report and for `rsa-models check`.

Reports are shared, so a `ReportPart` gets no file name, and participant ids only in a `participant` column.
"""

from collections.abc import Mapping, Sequence

import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.steps import Cleaned
from rsa_models.content import ReportPart
from rsa_models.dataset import Dataset
from rsa_models.exceptions import UnsupportedAnalysisError
from rsa_models.io.reading import Source
from rsa_models.model.family import ModelFamily
from rsa_models.report.wording import format_count

SECTION = "exclusions"
MAX_EXPANDED_ROWS = 10
MAX_LISTED_VALUES = 12
MAX_LISTED_NAMES = 40
MAX_EXAMPLE_ROWS = 3


def describe_row_counts(cleaned: Cleaned, family: ModelFamily) -> str:
    """Return one sentence that accounts for every input row."""
    trials = cleaned.data.trials
    kept_row_count = len(trials) if not cleaned.has_counts else len(trials.filter(["file", "row"]).drop_duplicates())
    if "further_rows" in trials:
        kept_row_count += int(trials["further_rows"].str.split().str.len().sum())
    excluded_row_count = len(cleaned.exclusions)
    qualifier = "simulated " if cleaned.data.simulated else ""
    if family.has_participants:
        participants = format_count(trials["participant"].nunique(), "participant")
        result = f"{format_count(len(trials), qualifier + 'trial')} from {participants}"
    else:
        result = f"{len(trials)} {qualifier}{family.cluster_name}"
    return (
        f"Of {kept_row_count + excluded_row_count} rows, {kept_row_count} are kept, as {result},"
        f" and {excluded_row_count} are excluded."
    )


def describe_filter(data: Dataset, filtered: Cleaned | UnsupportedAnalysisError) -> str:
    """Return one sentence on what a family's filter keeps of `data`, or on why there is no filtered set."""
    if isinstance(filtered, UnsupportedAnalysisError):
        return f"There is no filtered set: {filtered}."
    return f"The {filtered.filter_name} keeps {len(filtered.data.trials)} of these {len(data.trials)} trials."


def build_cleaning_part(cleaned: Cleaned, family: ModelFamily) -> ReportPart:
    """Return the report's section on the rows that cleaning kept and excluded, and on what it assumed."""
    part = ReportPart(cleaned.data.simulated, SECTION)
    _add_exclusions(part, "exclusions", cleaned.exclusions, describe_row_counts(cleaned, family))
    for note in cleaned.notes:
        part.add_text(note)
    return part


def build_filter_part(data: Dataset, filtered: Cleaned | UnsupportedAnalysisError) -> ReportPart:
    """Return the report's section on a family's filter, with its tables to store.

    Parameters
    ----------
    data
        The trials before filtering.
    filtered
        The result of the family's `filter_trials`, or the error that it raised.
    """
    part = ReportPart(data.simulated, SECTION)
    summary = describe_filter(data, filtered)
    if isinstance(filtered, UnsupportedAnalysisError):
        part.add_text(summary)
        return part
    kept_trials = filtered.data.trials
    part.store_table("filtered_trials", kept_trials)
    part.store_table("filter_exclusions", filtered.exclusions)
    summary += " Models were fitted to both sets, and compared only within one."
    _add_exclusions(part, "filter_exclusions", filtered.exclusions, summary)

    if lost_participant_count := data.trials["participant"].nunique() - kept_trials["participant"].nunique():
        part.add_text(f"The filter leaves no trial of {format_count(lost_participant_count, 'participant')}.")
    if columns := filtered.condition_columns:
        lost_conditions = sorted(set(_label_rows(data.trials, columns)) - set(_label_rows(kept_trials, columns)))
        if lost_conditions:
            part.add_text(
                f"The filter leaves no trial of {format_count(len(lost_conditions), 'condition')}"
                f" ({'/'.join(columns)}):"
                f" {_join_truncated(lost_conditions)}."
            )
    return part


def add_norming_exclusions(part: ReportPart, norming: Cleaned, family: ModelFamily) -> None:
    """Append the row counts and the exclusions of a norming table to `part`."""
    part.add_text(describe_row_counts(norming, family))
    if len(norming.exclusions):
        part.store_table("norming_exclusions", norming.exclusions)
        shown_table = _drop_file_names(norming.exclusions)
        part.show_table("norming_exclusions", shown_table, "Each excluded norming row.", collapsed=True)


def format_check_lines(cleaned: Cleaned, family: ModelFamily) -> list[str]:
    """Return the lines in which `rsa-models check` says what it understood. They may hold ids and file names."""
    lines = _format_sources(cleaned.sources)
    lines += _format_column_sources(cleaned.column_sources)
    lines.append(describe_row_counts(cleaned, family))
    lines += _format_trial_counts(cleaned, family)
    lines += _format_exclusions(cleaned.exclusions)
    return [*lines, *cleaned.notes, *cleaned.private_notes]


def _format_sources(sources: Sequence[Source]) -> list[str]:
    sources_by_format: dict[str, list[Source]] = {}
    for source in sources:
        sources_by_format.setdefault(source.format, []).append(source)
    lines = []
    for file_format, group in sources_by_format.items():
        names = _join_truncated(list(dict.fromkeys(source.name for source in group)))
        lines.append(f"Read {sum(source.row_count for source in group)} rows ({file_format}) from {names}")
    return lines


def _format_column_sources(column_sources: Mapping[str, str]) -> list[str]:
    same_names = [name for name, source in column_sources.items() if name == source]
    lines = [f"Columns under their own names: {_join_truncated(same_names, MAX_LISTED_NAMES)}"] if same_names else []
    mapped_columns = [f"Column {name}: from {source}" for name, source in column_sources.items() if name != source]
    lines += mapped_columns[:MAX_LISTED_NAMES]
    if len(mapped_columns) > MAX_LISTED_NAMES:
        lines.append(f"And {len(mapped_columns) - MAX_LISTED_NAMES} more mapped columns.")
    return lines


def _format_trial_counts(cleaned: Cleaned, family: ModelFamily) -> list[str]:
    trials = cleaned.data.trials
    if not family.has_participants:
        return []
    trial_counts = trials.groupby("participant", sort=False).size()
    lines = ["Trials per participant:"]
    for trial_count, group in list(trial_counts.groupby(trial_counts))[:MAX_LISTED_VALUES]:
        ids = _join_truncated(list(group.index), MAX_EXAMPLE_ROWS)
        lines.append(f"  {format_count(trial_count, 'trial')}: {format_count(len(group), 'participant')} ({ids})")
    if trial_counts.nunique() > MAX_LISTED_VALUES:
        lines.append(f"  and other counts, up to {trial_counts.max()}")
    if columns := cleaned.condition_columns:
        condition_counts = _label_rows(trials, columns).value_counts(sort=False)
        entries = [f"{condition}: {count}" for condition, count in condition_counts.items()]
        lines.append(
            f"Trials per condition ({'/'.join(columns)}), {condition_counts.min()} to {condition_counts.max()}:"
        )
        lines.append(f"  {_join_truncated(entries, MAX_LISTED_NAMES)}")
    return lines


def _format_exclusions(exclusions: pd.DataFrame) -> list[str]:
    lines = []
    for code, group in exclusions.groupby("code", sort=False):
        lines.append(f"Excluded, {ExclusionCode(str(code)).description}: {format_count(len(group), 'row')}")
        for row in group.head(MAX_EXAMPLE_ROWS).to_dict("records"):
            file_prefix = f"{row['file']}, " if "file" in row else ""
            participant = f" ({row['participant']})" if row["participant"] else ""
            lines.append(f"  {file_prefix}row {row['row']}{participant}: {row['reason']}")
    return lines


def _add_exclusions(part: ReportPart, table_name: str, exclusions: pd.DataFrame, summary: str) -> None:
    counts = exclusions["code"].value_counts()
    if len(counts):
        reasons = [f"{ExclusionCode(str(code)).description} ({count})" for code, count in counts.items()]
        summary += f" Reasons: {'; '.join(reasons)}."
    part.add_text(summary, section="methods")
    part.add_text(summary)
    if len(exclusions):
        caption = "Each exclusion, by its row in the file."
        part.show_table(table_name, _drop_file_names(exclusions), caption, len(exclusions) > MAX_EXPANDED_ROWS)


def _drop_file_names(exclusions: pd.DataFrame) -> pd.DataFrame:
    """Drop `file`, whose values can be worker ids, and `code`, which `reason` spells out."""
    return exclusions.drop(columns=["file", "code"], errors="ignore")


def _label_rows(trials: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    return pd.Series(["/".join(values) for values in trials[list(columns)].astype(str).to_numpy()], dtype=str)


def _join_truncated(values: Sequence[str], limit: int = MAX_LISTED_VALUES) -> str:
    remainder = f" and {len(values) - limit} more" if len(values) > limit else ""
    return ", ".join(values[:limit]) + remainder
