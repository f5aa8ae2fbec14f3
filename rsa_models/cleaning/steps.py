"""The first and last steps of cleaning, which every family shares. A family parses its own columns between them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from rsa_models.cleaning import covariates, participants, selection
from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.loading import load_table, validate_names
from rsa_models.cleaning.repeats import resolve_repeats
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.trial_format import COMMON_LABEL_COLUMNS, TrialFormat
from rsa_models.cleaning.values import (
    MISSING_LABELS,
    NO_VALUES,
    apply_first_spelling,
    build_label_parser,
    match_values,
)
from rsa_models.config.formulas import get_formula_variables, get_trial_column, is_categorical
from rsa_models.config.schema import Study
from rsa_models.dataset import Dataset
from rsa_models.exceptions import InputError
from rsa_models.io.reading import Source
from rsa_models.io.text import normalize_column_name

MAX_PARTICIPANTS = 5_000
MAX_TRIALS = 200_000


@dataclass(frozen=True)
class Cleaned:
    """The result of cleaning or filtering.

    Attributes
    ----------
    data
        The kept trials.
    exclusions
        Each excluded row: `row`, `participant`, `code` (an `ExclusionCode`), `reason`, and `file` if there are several.
    notes
        What was assumed. They hold no participant id and no file name.
    private_notes
        Further details, which may hold ids and file names, and so stay out of reports.
    sources
        The files and sheets that were read.
    column_sources
        The user's column, or the config key, behind each of the family's columns.
    condition_columns
        The trial columns that define a condition.
    filter_name
        What a report calls the filter, if this is a filter's result.
    has_counts
        Whether an input row may stand for several trials.
    """

    data: Dataset
    exclusions: pd.DataFrame
    notes: tuple[str, ...] = ()
    private_notes: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    column_sources: Mapping[str, str] = field(default_factory=dict)
    condition_columns: tuple[str, ...] = ()
    filter_name: str = "filter"
    has_counts: bool = False


def open_responses(study: Study, source: str | pd.DataFrame, trial_format: TrialFormat) -> InputTable:
    """Read the responses, and return the rows that are trials of the study's participants.

    Parameters
    ----------
    study
        The study's settings.
    source
        A path, a glob or a DataFrame.
    trial_format
        The family's columns.
    """
    table = _load_responses(study, source, trial_format)
    covariate_names = _normalize_names(get_formula_variables(study.effects))
    participants.assign_participants(table, study)
    selection.exclude_previews(table, study)
    selection.exclude_named_participants(table, study)
    participants.exclude_copied_files(table, study)
    selection.exclude_failed_checks(table, study)
    for name in covariate_names:
        if name in table.cells and name not in trial_format.condition_columns:
            covariates.fill_participant_covariate(table, name)
    selection.exclude_unselected_rows(table, study)

    defining_names = _normalize_names([*trial_format.condition_columns, *study.lookup])
    constant_names = _normalize_names(study.constants)
    selection.exclude_other_screens(
        table, [name for name in defining_names if name in table.cells and name not in constant_names]
    )
    participants.check_participant_ids(table, study)
    _apply_lookups(table, study)
    table.require_columns(*trial_format.condition_columns, *covariate_names)
    for name in (*COMMON_LABEL_COLUMNS, *trial_format.label_columns):
        if name in table.cells:
            table.cells[name] = apply_first_spelling(table.cells[name])
    _check_participant_count(table)
    if table.cells.empty:
        _check_kept_trials(table)
    return table


def get_trial_key(table: InputTable, study: Study, trial_format: TrialFormat) -> list[str]:
    """Return the columns of `table` that together identify a trial."""
    names = [
        "participant",
        *COMMON_LABEL_COLUMNS,
        *trial_format.condition_columns,
        *trial_format.label_columns,
        *study.lookup,
        *get_formula_variables(study.effects),
    ]
    return [name for name in _normalize_names(names) if name in table.cells]


def check_trial_count(table: InputTable) -> None:
    """Raise an `InputError` if `table`, which has one row a trial, is past the limit."""
    if len(table.cells) > MAX_TRIALS:
        raise InputError(f"{table.path}: {len(table.cells):,} trials is past the limit of {MAX_TRIALS:,}.")


def finish_cleaning(
    table: InputTable,
    values: pd.DataFrame,
    study: Study,
    trial_format: TrialFormat,
    items: pd.DataFrame | None = None,
    is_discrete: bool = False,
) -> Cleaned:
    """Resolve repeats, parse the covariates, and account for every row.

    Parameters
    ----------
    table
        The table, with one row a trial.
    values
        The columns that the family parsed, for at least the kept rows of `table`.
    study
        The study's settings.
    trial_format
        The family's columns.
    items
        The family's items table, if it has one.
    is_discrete
        Whether responses have so few values that a participant's repeats often agree.
    """
    table.raise_errors()
    check_trial_count(table)
    variables = get_formula_variables(study.effects)
    for name in _normalize_names(variables):
        covariates.exclude_missing_covariate(table, name)
    key = get_trial_key(table, study, trial_format)
    resolve_repeats(table, table.get_presented_trials(key), study, trial_format, is_discrete)
    _check_kept_trials(table)

    label_names = ["participant", "experiment", *trial_format.condition_columns, *trial_format.label_columns]
    covariate_names = set(_normalize_names(variables)) - set(label_names)
    labels = table.cells[[name for name in key if name not in values and name not in covariate_names]]
    trials = labels.join(values)
    for variable in variables:
        name = normalize_column_name(variable)
        if name in trials:
            column = trials[name]
        else:
            column = covariates.parse_covariate(table, name, is_categorical(variable, study.effects.values()))
        trials[get_trial_column(variable)] = column
    table.raise_errors()
    if "simulated" in table.cells and not match_values(table.cells["simulated"], [*MISSING_LABELS, *NO_VALUES]).all():
        trials["simulated"] = "yes"

    _add_unused_file_note(table)
    used_columns = {name: source for name, source in table.column_sources.items() if name in table.cells}
    return Cleaned(
        data=Dataset(_add_locations(table, trials), pd.DataFrame() if items is None else items),
        exclusions=_build_exclusions(table),
        notes=tuple(table.notes),
        private_notes=tuple(table.private_notes),
        sources=table.raw.sources,
        column_sources=used_columns,
        condition_columns=trial_format.condition_columns,
    )


def get_lookup_targets(study: Study, lookup_column: str) -> list[str]:
    """Return the columns that the lookup on `lookup_column` fills."""
    return _normalize_names(name for row in study.lookup[lookup_column].values() for name in row)


def _normalize_names(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(normalize_column_name, names)))


def _load_responses(study: Study, source: str | pd.DataFrame, trial_format: TrialFormat) -> InputTable:
    constants = {normalize_column_name(name): value for name, value in study.constants.items()}
    lookup_names = _normalize_names(study.lookup)
    supplied_names = [*constants, *(name for column in study.lookup for name in get_lookup_targets(study, column))]
    required_names = [name for name in ("participant", *trial_format.condition_columns) if name not in supplied_names]
    known_names = [
        "participant",
        "simulated",
        *COMMON_LABEL_COLUMNS,
        *trial_format.condition_columns,
        *trial_format.label_columns,
        *trial_format.other_columns,
        *lookup_names,
        *_normalize_names(get_formula_variables(study.effects)),
    ]
    validate_names(supplied_names, known_names)
    table = load_table(
        source,
        required_names,
        known_names,
        study.columns,
        other_columns=[*study.select, *study.exclude.unless, *study.lookup],
        sheet_name=study.sheet,
        encoding=study.encoding,
    )
    if study.missing_values:
        for name in table.cells.columns.drop("participant", errors="ignore"):
            table.cells[name] = table.cells[name].mask(match_values(table.cells[name], study.missing_values), "")
    for name, value in constants.items():
        table.cells[name] = value
        table.column_sources[name] = f"the constant {value}"
    for name in study.lookup:
        # A lookup may read a column that a rule has already taken under another name.
        if normalize_column_name(name) not in table.cells:
            table.cells[normalize_column_name(name)] = table.get_raw_column(name)
    table.require_columns("participant", *lookup_names)
    return table


def _apply_lookups(table: InputTable, study: Study) -> None:
    for lookup_column, rows in study.lookup.items():
        name = normalize_column_name(lookup_column)
        keys = table.parse_cells(name, build_label_parser(["", *rows], f"in lookup.{lookup_column}"))
        table.raise_errors()
        table.cells[name] = keys.astype(str)
        translations = pd.DataFrame(rows).T.rename(columns=normalize_column_name)
        for target, values in translations.items():
            table.cells[target] = keys.map(values).fillna("").astype(str)
            table.column_sources[str(target)] = f"the lookup on {lookup_column}"


def _check_participant_count(table: InputTable) -> None:
    participant_count = table.cells["participant"].nunique()
    if participant_count > MAX_PARTICIPANTS:
        raise InputError(f"{table.path}: {participant_count:,} participants is past the limit of {MAX_PARTICIPANTS:,}.")


def _check_kept_trials(table: InputTable) -> None:
    """Refuse a table that loses more trials than it keeps, which is the usual sign of a wrong config."""
    if not table.exclusions:
        return
    exclusions = pd.concat(table.exclusions)
    losses = exclusions[[not ExclusionCode(code).is_routine for code in exclusions["code"]]]
    if len(table.cells) and len(losses) <= len(table.cells):
        return
    causes = losses if len(losses) else exclusions
    main_causes = causes[causes["code"] == causes["code"].mode()[0]]
    raise InputError(
        f"{table.path}: only {len(table.cells)} trials would be left. The main cause, in {len(main_causes)} rows:"
        f" {ExclusionCode(main_causes['code'].iloc[0]).description}. The first is"
        f" {table.format_location(main_causes.index[0])}: {main_causes['reason'].iloc[0]}. Check `columns`, `select`,"
        " `exclude` and `response` in the config against the file."
    )


def _add_unused_file_note(table: InputTable) -> None:
    files = table.locations["file"]
    used_rows = table.cells.index.union(table.first_rows.index)
    if unused_files := sorted(set(files) - set(files.loc[used_rows])):
        table.notes.append(f"Files with no kept trial: {len(unused_files)}.")
        table.private_notes.append(f"No trial is kept from: {', '.join(unused_files)}.")


def _get_location_columns(table: InputTable) -> pd.DataFrame:
    return table.locations[["row", "file"] if table.locations["file"].nunique() > 1 else ["row"]]


def _add_locations(table: InputTable, trials: pd.DataFrame) -> pd.DataFrame:
    locations = _get_location_columns(table).loc[trials.index]
    trials = locations.join(trials.drop(columns=locations.columns, errors="ignore"))
    if len(table.first_rows):
        row_numbers = table.locations["row"].loc[table.first_rows.index].astype(str)
        further_rows = row_numbers.groupby(table.first_rows).agg(" ".join)
        trials["further_rows"] = further_rows.reindex(trials.index, fill_value="")
    return trials.reset_index(drop=True)


def _build_exclusions(table: InputTable) -> pd.DataFrame:
    columns = ["participant", "code", "reason"]
    exclusions = pd.concat([pd.DataFrame(columns=columns, dtype=str), *table.exclusions])[columns]
    # The later rows of an excluded trial share its reason.
    first_rows = table.first_rows[table.first_rows.isin(exclusions.index)]
    exclusions = pd.concat([exclusions, exclusions.loc[first_rows].set_axis(first_rows.index)]).sort_index()
    exclusions = _get_location_columns(table).join(exclusions, how="inner")
    return exclusions.filter(["row", *columns, "file"]).reset_index(drop=True)
