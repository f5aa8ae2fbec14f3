"""Which rows belong to one participant."""

from pathlib import Path

import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import MISSING_LABELS, apply_first_spelling, map_distinct, match_values
from rsa_models.config.schema import Study
from rsa_models.exceptions import InputError
from rsa_models.io.columns import FILE_NAME_COLUMN
from rsa_models.io.text import normalize_value

MAX_LISTED_IDS = 10


def assign_participants(table: InputTable, study: Study) -> None:
    """Give each row its participant's id, made unique within the study as `participant_scope` says."""
    files = table.locations["file"].loc[table.cells.index]
    ids = table.cells["participant"]
    # jsPsych often stores the id once, so in a file of one participant it holds for every row.
    ids_by_file = ids.where(ids != "").groupby(files)
    ids = ids.mask((ids == "") & (ids_by_file.transform("nunique") == 1), ids_by_file.transform("first"))

    if study.participant_scope == "experiment":
        table.require_columns("experiment")
        ids = (apply_first_spelling(table.cells["experiment"]) + "/" + ids).where(ids != "", "")
    elif study.participant_scope == "file":
        file_labels = _strip_suffixes(files)
        ids = file_labels if _has_file_name_ids(table) else (file_labels + "/" + ids).where(ids != "", "")
    table.cells["participant"] = ids


def exclude_copied_files(table: InputTable, study: Study) -> None:
    """Exclude each file whose cells are all the same as those of an earlier file."""
    files = table.locations["file"].loc[table.cells.index]
    if files.nunique() < 2 or (study.participant_scope == "file" and _has_file_name_ids(table)):
        return
    raw_cells = table.raw.cells.drop(columns=FILE_NAME_COLUMN, errors="ignore")
    row_hashes = pd.util.hash_pandas_object(raw_cells, index=False)
    originals: dict[bytes, str] = {}
    for file in files.unique():
        content = row_hashes[table.raw.locations["file"] == file].to_numpy().tobytes()
        original = originals.setdefault(content, file)
        if original == file:
            continue
        if _has_file_name_ids(table):
            raise InputError(
                f"{table.get_source(files.eq(file).idxmax()).path}: the same content as {original}. If it is a copy,"
                " delete it or name it in `exclude.participants`. If it is another participant's, set"
                " `participant_scope: file`."
            )
        table.exclude_rows(files == file, ExclusionCode.DUPLICATE, "the file is a copy of another file")
        table.private_notes.append(f"{file} is a copy of {original}.")


def check_participant_ids(table: InputTable, study: Study) -> None:
    """Refuse a blank id, and an id that may stand for several participants unless `participant_scope` is set."""
    ids = table.cells["participant"]
    problem = "the participant is blank. Every row needs its id; unmerge any merged cells."
    table.record_errors(ids == "", "participant", problem, quote_cell=False)
    table.raise_errors()
    _add_similar_id_note(table, ids.drop_duplicates())
    if study.participant_scope:
        return
    if "experiment" in table.cells and not table.is_wide:
        experiments = apply_first_spelling(table.cells["experiment"])
        _check_shared_ids(table, experiments[~match_values(experiments, MISSING_LABELS)], "experiment")
    files = table.locations["file"].loc[ids.index]
    if not _has_file_name_ids(table):
        # One participant may have a file for each block. Ids restart where a file holds a whole sample.
        files = files[ids.groupby(files).transform("nunique") > 1]
    _check_shared_ids(table, files, "file")


def _has_file_name_ids(table: InputTable) -> bool:
    return table.column_sources.get("participant") == FILE_NAME_COLUMN


def _strip_suffixes(files: pd.Series) -> pd.Series:
    labels = map_distinct(files, lambda name: Path(name).with_suffix("").as_posix())
    return labels if labels.nunique() == files.nunique() else files


def _check_shared_ids(table: InputTable, groups: pd.Series, scope: str) -> None:
    ids = table.cells["participant"].loc[groups.index]
    is_shared = groups.groupby(ids).transform("nunique") > 1
    if not is_shared.any():
        return
    shared_id = ids[is_shared].iloc[0]
    first_group, second_group, *_ = groups[ids == shared_id].unique()
    row = groups.index[(ids == shared_id) & (groups == second_group)][0]
    subject = "the file name" if _has_file_name_ids(table) else "the id"
    raise InputError(
        f"{table.format_location(row)}: {subject} '{shared_id}' occurs in {scope} '{first_group}' and in {scope}"
        f" '{second_group}' (shared ids: {ids[is_shared].nunique()}). If these are different participants, set"
        f" `participant_scope: {scope}`. If they are the same, set `participant_scope: study`."
    )


def _add_similar_id_note(table: InputTable, ids: pd.Series) -> None:
    normalized_ids = map_distinct(ids, lambda text: normalize_value(text).lstrip("0"))
    similar_ids = ids[normalized_ids.duplicated(keep=False)]
    if len(similar_ids):
        table.notes.append(
            f"{len(similar_ids)} ids differ from another only in letter case or zeros, and count as different"
            " participants."
        )
        table.private_notes.append(f"Similar ids: {', '.join(similar_ids.iloc[:MAX_LISTED_IDS])}.")
