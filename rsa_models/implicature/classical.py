"""The ANOVAs and t-tests of Goodman & Stuhlmüller (2013). As there, an ANOVA treats trials as independent."""

import warnings
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from rsa_models.exceptions import UnsupportedAnalysisError

MIN_PARTICIPANT_COUNT = 3


class HypothesisTest(NamedTuple):
    statistic: float
    df: str
    p: float


def run_anova(table: pd.DataFrame, outcome: str, terms: list[str]) -> dict[str, HypothesisTest]:
    """Run sequential F tests. The degrees of freedom come from ranks, so cells of the design may be empty.

    Parameters
    ----------
    table
        A row for each observation.
    outcome
        The column of the dependent variable.
    terms
        Categorical columns and their interactions, such as "access:word", in order of entry.

    Returns
    -------
    dict
        The test of each term that adds a degree of freedom.
    """
    from statsmodels.formula.api import ols  # Slow to import, and a study of means does not need it.

    if table.empty:
        return {}
    formulas = [f"{outcome} ~ 1"]
    for term in terms:
        factors = ":".join(f"C({column})" for column in term.split(":"))
        formulas.append(f"{formulas[-1]} + {factors}")
    with warnings.catch_warnings(action="ignore"):  # Empty cells make the design matrix rank-deficient.
        fits = [ols(formula, table).fit() for formula in formulas]
    complete_fit = fits[-1]
    if complete_fit.df_resid < 1 or complete_fit.ssr < 1e-9:
        raise UnsupportedAnalysisError("the bets do not vary within conditions")

    tests = {}
    for term, (reduced_fit, extended_fit) in zip(terms, pairwise(fits), strict=True):
        if term_df := reduced_fit.df_resid - extended_fit.df_resid:
            f_statistic = (reduced_fit.ssr - extended_fit.ssr) / term_df / complete_fit.mse_resid
            p_value = stats.f.sf(f_statistic, term_df, complete_fit.df_resid)
            tests[term] = HypothesisTest(f_statistic, f"{term_df:.0f}, {complete_fit.df_resid:.0f}", p_value)
    return tests


def run_paired_t_test(differences: np.ndarray) -> HypothesisTest:
    """Test, one-sided, whether the mean of each participant's difference is below 0."""
    _require_sample_size(differences)
    with warnings.catch_warnings(action="ignore"):  # With identical differences, t is infinite.
        result = stats.ttest_1samp(differences, 0, alternative="less")
    return HypothesisTest(result.statistic, f"{result.df:.0f}", result.pvalue)


def run_welch_t_test(first: np.ndarray, second: np.ndarray) -> HypothesisTest:
    """Test, one-sided, whether the mean of `first` is below that of `second`."""
    _require_sample_size(first)
    _require_sample_size(second)
    with warnings.catch_warnings(action="ignore"):  # With constant samples, t is infinite.
        result = stats.ttest_ind(first, second, equal_var=False, alternative="less")
    return HypothesisTest(result.statistic, f"{result.df:.1f}", result.pvalue)


def _require_sample_size(sample: np.ndarray) -> None:
    if len(sample) < MIN_PARTICIPANT_COUNT:
        raise UnsupportedAnalysisError(
            f"it needs at least {MIN_PARTICIPANT_COUNT} participants in a condition, and has {len(sample)}"
        )
