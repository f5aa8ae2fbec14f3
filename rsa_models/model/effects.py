"""Effects of condition, group or a covariate on a parameter, from a formula such as `~ age_group`."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from rsa_models.config.formulas import escape_dotted_variables, get_formula_variables, get_trial_column, is_categorical
from rsa_models.exceptions import InputError

MAX_COLUMNS = 100
MAX_PAIRWISE_LEVELS = 6  # With more levels, each is contrasted with the first only.

type Contrasts = dict[str, tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Effect:
    """The design matrix of a formula, and the covariate values that the report contrasts.

    Attributes
    ----------
    names
        The matrix's column names, without the intercept.
    matrix
        The centred and scaled design matrix, as unit × column.
    contrasts
        The two matrix rows that each contrast compares, by its label.
    """

    names: list[str]
    matrix: np.ndarray
    contrasts: Contrasts

    @classmethod
    def build(cls, parameter: str, formula: str, units: pd.DataFrame) -> "Effect":
        """Evaluate a formula.

        Parameters
        ----------
        parameter
            The parameter that the formula is for, for error messages.
        formula
            A one-sided formulaic formula.
        units
            A trial for each unit that gets its own value of the parameter.
        """
        from formulaic import model_matrix

        variables = get_formula_variables({parameter: formula})
        covariates = pd.DataFrame(
            {name: _cast_labels(units[get_trial_column(name)]) for name in variables}, units.index
        )
        try:
            design = model_matrix(escape_dotted_variables(formula, variables), covariates, na_action="raise")
        except Exception as error:  # A formula may call any Python function.
            raise InputError(f"effects.{parameter}: '{formula}' fails on these trials: {error}") from error
        names = [name for name in design.columns if name != "Intercept"]
        raw_matrix = design[names].to_numpy(float)
        _check_matrix(raw_matrix, f"effects.{parameter}: '{formula}'")
        center = raw_matrix.mean(axis=0)
        # Two standard deviations of a covariate count as much as a change of group.
        is_indicator = np.isin(raw_matrix, (0, 1)).all(axis=0)
        scale = np.where(is_indicator, 1, 2 * raw_matrix.std(axis=0))

        def compute_mean_row(changed_covariates: pd.DataFrame) -> np.ndarray:
            changed_matrix = design.model_spec.get_model_matrix(changed_covariates)[names].to_numpy(float)
            return (changed_matrix.mean(axis=0) - center) / scale

        contrasts: Contrasts = {}
        for variable in variables:
            contrasts |= _build_contrasts(covariates, variable, is_categorical(variable, [formula]), compute_mean_row)
        return cls(names, (raw_matrix - center) / scale, contrasts)


def _cast_labels(column: pd.Series) -> pd.Series:
    return column if column.dtype.kind in "if" else column.astype("category")


def _check_matrix(matrix: np.ndarray, subject: str) -> None:
    column_count = matrix.shape[1]
    if not 0 < column_count <= MAX_COLUMNS:
        raise InputError(
            f"{subject} gives {column_count} columns, expected 1 to {MAX_COLUMNS}. Each covariate must vary."
        )
    if not np.isfinite(matrix).all():
        raise InputError(f"{subject} gives an infinite value on these trials.")
    if np.linalg.matrix_rank(matrix - matrix.mean(axis=0)) < column_count:
        raise InputError(
            f"{subject} gives {column_count} columns that cannot be told apart in these trials. Each covariate must"
            " vary, and none may repeat another."
        )


def _build_contrasts(
    covariates: pd.DataFrame, variable: str, has_labels: bool, compute_mean_row: Callable[[pd.DataFrame], np.ndarray]
) -> Contrasts:
    column = covariates[variable]
    if column.dtype.kind in "if" and not has_labels and column.nunique() > MAX_PAIRWISE_LEVELS:
        column = column.astype(float)
        levels = [column.mean() - column.std() / 2, column.mean() + column.std() / 2]
    else:
        levels = sorted(column.unique())
    rows = {}
    for level in levels:
        label = f"{level:.4g}" if isinstance(level, float) else str(level)
        rows[label] = compute_mean_row(covariates.assign(**{variable: pd.Series(level, column.index, column.dtype)}))
    pairs = list(combinations(rows, 2))
    if len(rows) > MAX_PAIRWISE_LEVELS:
        pairs = pairs[: len(rows) - 1]
    return {f"{variable}: {second} − {first}": (rows[first], rows[second]) for first, second in pairs}
