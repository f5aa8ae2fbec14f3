"""The pipeline's steps as functions, for a notebook. Settings are the keys of a study in `config.yaml`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from rsa_models import registry
from rsa_models.cleaning.steps import Cleaned
from rsa_models.config.paths import resolve_path, resolve_table
from rsa_models.config.schema import Study
from rsa_models.exceptions import InputError, UnsupportedAnalysisError
from rsa_models.model.family import FULL_VARIANT, SupportsFiltering, SupportsNorming
from rsa_models.studies import build_study

if TYPE_CHECKING:
    from rsa_models.custom.model import Model
    from rsa_models.inference.fit import Fit

type Table = pd.DataFrame | str | Path


def _get_model_setting(model: str | Path | Model) -> str:
    return str(model) if isinstance(model, str | Path) else registry.register_model(model)


def _build_study(model: str | Path | Model, settings: Mapping[str, object]) -> Study:
    arguments = {"model": _get_model_setting(model), **settings}
    given = {key: str(value) if isinstance(value, Path) else value for key, value in arguments.items()}
    # A key that is None is unset, as in a config.
    return build_study({key: value for key, value in given.items() if value is not None})


def _clean_trials(study: Study, responses: Table, items: Table | None) -> Cleaned:
    item_source = None if items is None else resolve_table(items)
    return registry.get_family(study.model).clean_trials(study, resolve_table(responses), item_source)


def _filter_trials(study: Study, cleaned: Cleaned) -> Cleaned:
    family = registry.get_family(study.model)
    if not isinstance(family, SupportsFiltering):
        raise InputError(f"There is no filtered set: the family '{family.name}' has no filter.")
    try:
        filtered = family.filter_trials(study, cleaned.data)
    except UnsupportedAnalysisError as reason:
        raise InputError(f"There is no filtered set: {reason}.") from None
    return Cleaned(filtered.data, pd.concat([cleaned.exclusions, filtered.exclusions], ignore_index=True))


def clean(responses: Table, model: str | Path | Model, *, items: Table | None = None, **settings: object) -> Cleaned:
    """Read and clean responses, without fitting anything.

    Parameters
    ----------
    responses : pandas.DataFrame or path
        The responses, or a file or glob that holds them. Read ids as text (`dtype=str`, `keep_default_na=False`).
    model : str, path or Model
        A family ("implicature", "implicature_means", "common_ground", "production", "reference_game", or a registered
        name), a `Model`, or the file that defines one.
    items : pandas.DataFrame or path, optional
        The items table.
    **settings
        Further keys of a study's config.

    Returns
    -------
    Cleaned
        With the trials in `.data.trials`, and every excluded row in `.exclusions`.

    Raises
    ------
    InputError
        If a setting or a cell is invalid. The message names the file, row and column.

    Examples
    --------
    >>> clean("responses.csv", "implicature", columns={"participant": "subject"}).exclusions  # doctest: +SKIP
    """
    return _clean_trials(_build_study(model, settings), responses, items)


def fit(
    responses: Table,
    model: str | Path | Model,
    variant: str = FULL_VARIANT,
    *,
    items: Table | None = None,
    filtered: bool = False,
    progress: bool = True,
    **settings: object,
) -> Fit:
    """Clean the responses, and fit one variant.

    Parameters
    ----------
    responses, model, items, **settings
        As in `clean`.
    variant : str
        The name of a variant of the family, or of one in `own_variants`.
    filtered : bool
        Whether to apply the family's filter first.
    progress : bool
        Whether to print progress messages to standard error.

    Returns
    -------
    Fit
        Check its `trusted` attribute before you use its estimates.

    Examples
    --------
    >>> fit("responses.csv", "implicature", "literal").parameters  # doctest: +SKIP
    """
    from rsa_models.inference.fitting import fit_model
    from rsa_models.progress import DISPLAY, SILENT

    study = _build_study(model, settings)
    cleaned = _clean_trials(study, responses, items)
    if filtered:
        cleaned = _filter_trials(study, cleaned)
    if progress and len(cleaned.exclusions):
        DISPLAY.print_message(variant, f"{len(cleaned.exclusions)} rows are excluded; `.exclusions` has them")
    family = registry.get_family(study.model)
    if isinstance(family, SupportsNorming) and (norming := family.clean_norming(study)):
        priors, _ = family.analyse_norming(study, norming.data)
        study = study.apply_default_priors(priors)
    model_spec = registry.build_model(study, cleaned.data, variant)
    with DISPLAY.track_task(variant) as task:
        return fit_model(model_spec, os.cpu_count() or 1, task if progress else SILENT, cleaned.exclusions)


def load_fit(
    path: str | Path,
    *,
    own_variants: str | Path | None = None,
    model: str | Path | Model | None = None,
    effects: Mapping[str, str] | None = None,
) -> Fit:
    """Open a fit that the pipeline or `Fit.save` stored. No code in the file, or named by it, is run.

    The estimates, scores and exclusions need only `path`. The other arguments supply your own code, which the
    likelihood of some fits needs.

    Parameters
    ----------
    path : path
        The stored fit.
    own_variants : path, optional
        The file that defines the variant's listener.
    model : path or Model, optional
        The `Model`, or the file that defines it or the family.
    effects : mapping of str to str, optional
        For a fit of format 1, each of its formulas that calls arbitrary Python and that you trust.

    Returns
    -------
    Fit

    Raises
    ------
    InputError
        If the code that you supply does not give the log-likelihood that the fit stored.

    Examples
    --------
    >>> load_fit("results/my-study/fits/all-full.nc").parameters  # doctest: +SKIP
    """
    from rsa_models.inference.storage import read_fit, verify_likelihood
    from rsa_models.inference.user_code import UserCode

    model_setting = _build_study(model, {}).model if model else None
    variants_path = resolve_path(str(own_variants), Path()) if own_variants else None
    stored_fit = read_fit(path, UserCode(model_setting, variants_path, effects or {}))
    if model or own_variants:
        verify_likelihood(stored_fit, path)
    return stored_fit
