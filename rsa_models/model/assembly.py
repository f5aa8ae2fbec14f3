"""Building a `HierarchicalModel` from a study's settings: its priors, fixed values, effects and fitted parameters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd

from rsa_models.config.formulas import get_fixed_formula, get_formula_columns
from rsa_models.config.schema import Prior, Study
from rsa_models.dataset import Dataset
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.model.effects import Effect
from rsa_models.model.family import FULL_VARIANT, ModelFamily
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.model.mixture import SHARE, SHARES, is_share, list_share_parameters
from rsa_models.model.parameter import Parameter
from rsa_models.model.population import Population
from rsa_models.model.random_effects import build_random_effects
from rsa_models.model.trial_model import TrialModel
from rsa_models.model.variant import Variant

PROBE_COUNT = 3


def index_units(study: Study, trials: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    """Return the unit of each trial, the participant index of each unit, and each unit's first trial."""
    unit_columns = list(dict.fromkeys(["participant", *get_formula_columns(study.effects)]))
    unit_index = trials.groupby(unit_columns).ngroup().to_numpy()
    first_rows = np.unique(unit_index, return_index=True)[1]
    participant_index = pd.factorize(trials["participant"], sort=True)[0]
    return unit_index, participant_index[first_rows], trials.iloc[first_rows]


def apply_prior(parameter: Parameter, prior: Prior | None) -> Parameter:
    """Return `parameter` with the intervals that the config gives for it."""
    if prior is None:
        return parameter
    ratio = None if prior.ratio == "shared" else prior.ratio or parameter.ratio
    typical = prior.typical or parameter.typical
    limit = parameter.limit if typical[1] < parameter.ceiling else None  # A prior that reaches the limit lifts it.
    try:
        return replace(parameter, typical=typical, ratio=ratio, limit=limit)
    except InputError as error:
        raise InputError(f"priors.{error}") from None


def resolve_fixed_values(fixed: Mapping[str, float], parameters: Sequence[Parameter], source: str) -> dict[str, float]:
    """Validate `fixed`, and replace each group name by the names of its parameters."""
    resolved: dict[str, float] = {}
    for name, value in fixed.items():
        matches = [parameter for parameter in parameters if name in (parameter.name, parameter.group)]
        if not matches:
            names = [parameter.name for parameter in parameters]
            raise InputError(f"{source}: '{name}' is not a parameter. {suggest_name(name, names)}")
        if not isinstance(value, Real):
            raise InputError(
                f"{source}: {name} must be a number, got {value!r}. Name one component as in '{matches[-1].name}'."
            )
        for parameter in matches:
            lower_bound = min(0, parameter.lower_bound)
            if not (lower_bound <= value <= parameter.ceiling and np.isfinite(value)):
                raise InputError(f"{source}: {name} must be from {lower_bound} to {parameter.ceiling:g}, got {value}.")
            if parameter.simplex_key and name == parameter.name and value != 0:
                raise InputError(f"{source}: one weight of a simplex can be fixed only at 0, got {name} = {value}.")
            resolved[parameter.name] = float(value)
    return resolved


def _list_components(trial_model: TrialModel, variants: Iterable[Variant]) -> list[Parameter]:
    declared = [*trial_model.parameters, *(parameter for variant in variants for parameter in variant.parameters)]
    return [component for parameter in declared for component in parameter.list_components(trial_model.coords)]


def configure_parameter(study: Study, parameter: Parameter, variant: Variant) -> Parameter:
    """Return a scalar parameter as `variant` fits it: with the study's priors, and shared if it is pooled."""
    prior = study.priors.get(parameter.name) or study.priors.get(parameter.group if parameter.is_component else "")
    configured = apply_prior(parameter, prior)
    return replace(configured, ratio=None) if variant.pooled and parameter.theoretical else configured


def list_parameters(
    study: Study, trial_model: TrialModel, components: Sequence[Variant], first_component_name: str = FULL_VARIANT
) -> list[Parameter]:
    """Return every scalar parameter that a variant, or a mixture, could fit, with the study's priors."""
    shares = list_share_parameters([first_component_name, *components[0].other_components])
    declared = [*_list_components(trial_model, components), *shares]
    return list({each.name: configure_parameter(study, each, components[0]) for each in declared}.values())


def get_default_constants(parameters: Sequence[Parameter]) -> dict[str, float]:
    """Return an arbitrary valid value for each parameter, which it keeps if it is inactive."""
    return {parameter.name: float(np.mean(parameter.typical)) for parameter in parameters}


def get_configured_constants(study: Study, parameters: Sequence[Parameter]) -> dict[str, float]:
    """Return the value of each of `parameters` that the study's `priors` fix."""
    names = {name for parameter in parameters for name in (parameter.name, parameter.group)}
    fixed = {name: prior.fixed for name, prior in study.priors.items() if prior.fixed is not None and name in names}
    return resolve_fixed_values(fixed, parameters, "priors")


def compute_probe_scores(
    model: HierarchicalModel, parameters: Sequence[Parameter], seed: int, changed_name: str = ""
) -> np.ndarray:
    """Return the log-likelihood terms at arbitrary values of `parameters`, which depend on `seed` and the names alone.

    The parameter `changed_name` gets a different value.
    """
    values = dict(model.constants)
    for parameter in parameters:
        rng = np.random.default_rng([seed, parameter.name == changed_name, *parameter.name.encode()])
        values[parameter.name] = parameter.to_natural(rng.uniform(*parameter.to_link(parameter.typical)))
    log_likelihood = model.compute_log_likelihood({name: x * model.population.unit_ones for name, x in values.items()})
    return np.append(log_likelihood.by_trial, log_likelihood.total)


def _select_active_parameters(model: HierarchicalModel, candidates: Sequence[Parameter]) -> list[Parameter]:
    """Return the candidates that the likelihood depends on. A lesion or a design can leave the others inactive."""
    baselines = [compute_probe_scores(model, candidates, seed) for seed in range(PROBE_COUNT)]
    if not np.isfinite(baselines).all():
        raise InputError(f"The variant '{model.name}' gives an observed response a probability of 0, or NaN.")

    def is_active(parameter: Parameter) -> bool:
        changed_scores = (compute_probe_scores(model, candidates, seed, parameter.name) for seed in range(PROBE_COUNT))
        return not all(
            np.allclose(*pair, rtol=1e-11, atol=1e-8) for pair in zip(changed_scores, baselines, strict=True)
        )

    active_names = {each.name for each in candidates if is_share(each.name) or is_active(each)}
    # A simplex is reported whole, so it keeps each weight that some component does not fix.
    active_simplexes = {each.simplex_key for each in candidates if each.name in active_names} - {None}
    fixed_names = set.intersection(*(set(component.fixed) for component in model.components))
    active_names |= {each.name for each in candidates if each.simplex_key in active_simplexes} - fixed_names
    return [parameter for parameter in candidates if parameter.name in active_names]


def _validate_parameter_names(study: Study, parameters: Sequence[Parameter]) -> None:
    names = [parameter.name for parameter in parameters]
    # The weights of a simplex are comparable only if all of them are shared, or none.
    prior_names = [parameter.name for parameter in parameters if not parameter.simplex_key]
    prior_names += [parameter.group for parameter in parameters if parameter.is_component]
    for key, settable_names in {"priors": [*prior_names, SHARE.name, SHARES.name], "effects": names}.items():
        for name in getattr(study, key):
            if name not in settable_names:
                suggestion = suggest_name(name, settable_names)
                raise InputError(f"{key}: '{name}' is not a parameter that it can set. {suggestion}")
    for name in (SHARE.name, SHARES.name):
        if isinstance(study.priors.get(name, Prior()).ratio, tuple):
            raise InputError(f"priors.{name}.ratio: the share is one value for the population, so it has no ratio.")


def _build_population(
    study: Study, fitted: Sequence[Parameter], unit_trials: pd.DataFrame, participant_of_unit: np.ndarray
) -> Population:
    formulas = {parameter.name: get_fixed_formula(study.effects.get(parameter.name, "")) for parameter in fitted}
    effects = {name: Effect.build(name, formula, unit_trials) for name, formula in formulas.items() if formula}
    random_effects = build_random_effects(fitted, study.effects, effects, unit_trials, participant_of_unit)
    return Population(fitted, effects, participant_of_unit, random_effects)


def assemble_model(
    family: ModelFamily, study: Study, data: Dataset, variants: Mapping[str, Variant], name: str
) -> HierarchicalModel:
    """Build the model of the variant `name`, one of `variants`, on `data`."""
    unit_index, participant_of_unit, unit_trials = index_units(study, data.trials)
    trial_model = family.build_trial_model(study, data, unit_index)
    _validate_parameter_names(study, _list_components(trial_model, variants.values()))

    variant = variants[name]
    components = [variant, *(variants[other_name] for other_name in variant.other_components)]
    first_name = FULL_VARIANT if variant.has_same_prediction(variants[FULL_VARIANT]) else name
    parameters = list_parameters(study, trial_model, components, first_name)
    components = [replace(each, fixed=resolve_fixed_values(each.fixed, parameters, "fixed")) for each in components]
    fixed_shares = {key: value for key, value in components[0].fixed.items() if is_share(key)}
    configured = get_configured_constants(study, parameters) | fixed_shares
    constants = get_default_constants(parameters) | configured
    population = Population([], {}, participant_of_unit)
    model = HierarchicalModel(
        family, study, data, name, components, population, constants, unit_index, lambda: trial_model, first_name
    )

    active = _select_active_parameters(model, [each for each in parameters if each.name not in configured])
    fitted = sorted(active, key=lambda parameter: parameter.ratio is None)
    if not fitted:
        raise InputError(
            f"The variant '{name}' has no free parameter on these trials. Give its responses a lapse, or leave it"
            " out of `variants`."
        )
    for parameter in fitted:
        del constants[parameter.name]
    return replace(model, population=_build_population(study, fitted, unit_trials, participant_of_unit))
