"""Parsing sliders and knowledge answers onto one scale, from 0 to 100."""

from collections.abc import Sequence

import pandas as pd

from rsa_models.cleaning.exclusions import ExclusionCode
from rsa_models.cleaning.table import InputTable
from rsa_models.cleaning.values import NO_VALUES, NO_WORDS, YES_VALUES, YES_WORDS, match_values
from rsa_models.exceptions import InputError

MAX_RATING = 11
MIN_SCALE_EVIDENCE = 6  # The number of answers from which their range shows their scale.


def parse_sliders(table: InputTable, names: Sequence[str]) -> pd.DataFrame:
    """Return each slider's share of its trial's sum, out of 100, and exclude the trials whose sum is 0."""
    sliders = pd.DataFrame({name: table.parse_numbers(name, 0) for name in names})
    table.raise_errors()
    totals = sliders.sum(axis=1)
    table.exclude_rows(totals == 0, ExclusionCode.NOTHING_RECORDED, "every slider is at 0")
    return 100 * sliders.div(totals, axis=0)


def parse_knowledge(table: InputTable, knowledge_range: tuple[float, float] | None) -> pd.Series:
    """Return the bet on "yes", out of 100, from a bet, a yes or no, or a rating in `knowledge_range`."""
    cells = table.cells["knowledge"]
    if knowledge_range:
        no_code, yes_code = knowledge_range
        ratings = table.parse_numbers("knowledge", min(knowledge_range), max(knowledge_range))
        return (100 * (ratings - no_code) / (yes_code - no_code)).round(9).abs()
    if (is_word := match_values(cells, YES_WORDS + NO_WORDS)).any():
        problem = f"is not yes or no, as the knowledge answer in {table.format_location(is_word.idxmax())} is."
        table.record_errors(~match_values(cells, YES_VALUES + NO_VALUES), "knowledge", problem)
        return 100.0 * match_values(cells, YES_VALUES)
    bets = table.parse_numbers("knowledge", 0, 100, advice="For a rating scale, set `knowledge_range`.")
    table.raise_errors()
    _check_knowledge_scale(table, bets)
    return (100 * bets).round(9) if bets.max() <= 1 else bets


def _check_knowledge_scale(table: InputTable, bets: pd.Series) -> None:
    """Refuse knowledge answers that look like ratings, or whose scale differs between files or experiments."""
    if 1 < bets.max() <= MAX_RATING and len(bets) >= MIN_SCALE_EVIDENCE:
        raise InputError(
            f"{table.path}, column {table.get_source_column(bets.idxmax(), 'knowledge')}: the answers run only from"
            f" {bets.min():g} to {bets.max():g}, like a rating. Give its ends, from 'no' to 'yes', as in"
            " `knowledge_range: [1, 7]`; for bets out of 100, `[0, 100]`."
        )
    if bets.max() <= MAX_RATING:
        return
    batches = {name: bets.loc[rows] for name, rows in table.iter_batches() if len(rows) >= MIN_SCALE_EVIDENCE}
    for participant, answers in bets.groupby(table.cells["participant"]) if (bets % 1 > 0).any() else ():
        if answers.max() <= 1 and (answers % 1 > 0).any():
            batches[f"participant '{participant}'"] = answers
    for name, answers in batches.items():
        if answers.max() <= MAX_RATING:
            raise InputError(
                f"{table.format_location(answers.index[0])}: the knowledge answers of {name} reach only"
                f" {answers.max():g}, and others reach {bets.max():g}. Put them on one scale. If they are all bets"
                " out of 100, set `knowledge_range: [0, 100]`."
            )
