"""Reading format 1, which stored a study's settings but not the defaults and design matrices that they resolved to."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NoReturn, cast

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models.config.schema import Study
from rsa_models.dataset import Dataset
from rsa_models.inference.loo import SAMPLE_DIMS
from rsa_models.inference.safe_formulas import is_safe_formula
from rsa_models.inference.user_code import UserCode, build_missing_code_error
from rsa_models.model import assembly
from rsa_models.model.effects import Effect
from rsa_models.model.family import ModelFamily
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.model.mixture import SHARE
from rsa_models.model.parameter import Parameter
from rsa_models.model.population import Population
from rsa_models.model.variant import Variant

UNKNOWN_CLAIM = "a variant from a file that was not given"
FORMAT_1_SHARE_PRIOR = {"typical": (0.05, 0.95)}


@dataclass(frozen=True)
class _UnevaluatedEffect:
    """The effect of a stored formula that calls arbitrary Python. Its coefficients are known, but not its matrix."""

    names: list[str]
    parameter_name: str
    formula: str

    @property
    def matrix(self) -> NoReturn:
        argument = f"effects={{{self.parameter_name!r}: {self.formula!r}}}"
        build_missing_code_error("a formula that calls Python", argument)()

    contrasts = matrix


def _write_old_defaults(family: ModelFamily, study: Study) -> Study:
    """Return `study` with each default of format 1 written out, wherever it sets nothing itself."""
    defaults = family.get_format_1_defaults(study)
    settings = study.model_dump(exclude_none=True)
    priors = {SHARE.name: FORMAT_1_SHARE_PRIOR, **defaults.priors}
    for name, prior in settings["priors"].items():
        priors[name] = {**priors.get(name, {}), **prior}
    return family.study_schema.model_validate({**defaults.settings, **settings, "priors": priors})


def _restore_parameters(labels: list[str], declared: Mapping[str, Parameter]) -> list[Parameter]:
    """Return the parameters that the term labels name. One from a missing file gets placeholder priors."""
    parameters = []
    for label in labels:
        if label.startswith(("log spread of ", "effect of ")):
            continue
        link, name = label.split(" ", 1)
        parameter = declared.get(name) or Parameter(name, "log" if link == "log" else "logit", (0.1, 0.9), (2, 3))
        parameters.append(
            replace(parameter, ratio=parameter.ratio if f"log spread of {name}" in labels else None, limit=None)
        )
    return parameters


def _restore_effect(
    name: str, formula: str, labels: list[str], unit_trials: pd.DataFrame, user_code: UserCode
) -> Effect:
    if user_code.effects.get(name) == formula or is_safe_formula(formula):
        return Effect.build(name, formula, unit_trials)
    matches = (re.fullmatch(rf"effect of (.*) on {re.escape(name)}", label) for label in labels)
    return cast(Effect, _UnevaluatedEffect([match[1] for match in matches if match], name, formula))


def _restore_components(family: ModelFamily, study: Study, name: str, user_code: UserCode) -> list[Variant]:
    variants = dict(user_code.get_variants(family, study))
    for variant_name, fixed in family.get_format_1_defaults(study).fixed_values.items():
        variants[variant_name] = replace(variants[variant_name], fixed=fixed)
    if name not in variants:
        return [Variant(UNKNOWN_CLAIM, build_missing_code_error(f"the variant '{name}'", "own_variants=FILE"))]
    variant = variants[name]
    return [variant, *(variants[other_name] for other_name in variant.other_components)]


def _migrate_draws_and_scores(tree: xr.DataTree, population: Population) -> None:
    posterior = tree["posterior"]
    participants = np.empty((posterior.sizes["chain"], posterior.sizes["draw"], *population.participant_shape))
    for row, parameter in enumerate(population.varying):
        participants[:, :, row] = parameter.to_link(posterior[f"{parameter.name}_participant"])
    tree["unconstrained_posterior/participants"] = xr.DataArray(
        participants, dims=(*SAMPLE_DIMS, "parameter", "participant")
    )
    scores = tree["loo"].to_dataset()
    first_probability = scores["chance_full"].to_numpy()  # NaN if the variant is no mixture.
    is_mixture = not np.isnan(first_probability).all()
    probabilities = [first_probability, 1 - first_probability] if is_mixture else [np.ones(len(first_probability))]
    scores = scores.drop_vars("chance_full").assign(
        component_probabilities=(("mixture_component", "participant"), np.array(probabilities))
    )
    tree["loo"] = scores.assign_attrs(mcse=np.nan)


def migrate_format_1(tree: xr.DataTree, user_code: UserCode) -> HierarchicalModel:
    """Return the model of a format 1 tree, and convert the tree's draws and scores to the current format in place."""
    family, stored_study = user_code.restore_study(json.loads(tree.attrs["settings"]))
    study = _write_old_defaults(family, stored_study)
    trials, items = (
        tree["constant_data"].children[name].to_dataset().to_pandas().reset_index(drop=True)
        for name in ("trials", "items")
    )
    data = Dataset(trials, items, filtered=tree.attrs["data"] == "filtered")
    unit_index, participant_of_unit, unit_trials = assembly.index_units(study, trials)
    trial_model = family.build_trial_model(study, data, unit_index)

    name = tree.attrs["variant"]
    components = _restore_components(family, study, name, user_code)
    declared = assembly.list_parameters(study, trial_model, components)
    labels = tree["unconstrained_posterior"]["term"].to_numpy().tolist()
    fitted = _restore_parameters(labels, {parameter.name: parameter for parameter in declared})
    effects = {
        parameter.name: _restore_effect(parameter.name, study.effects[parameter.name], labels, unit_trials, user_code)
        for parameter in fitted
        if parameter.name in study.effects
    }
    population = Population(fitted, effects, participant_of_unit)
    _migrate_draws_and_scores(tree, population)

    # In format 1, `fixed` had no effect on the parameters of a response model.
    theory_parameters = [parameter for parameter in declared if parameter.theoretical and parameter.name != SHARE.name]
    theory_names = {key for parameter in theory_parameters for key in (parameter.name, parameter.group)}
    for index, component in enumerate(components):
        fixed = {key: value for key, value in component.fixed.items() if key in theory_names}
        components[index] = replace(component, fixed=assembly.resolve_fixed_values(fixed, theory_parameters, "fixed"))
    constants = assembly.get_default_constants(declared) | assembly.get_configured_constants(study, declared)
    return HierarchicalModel(
        family, study, data, name, components, population, constants, unit_index, lambda: trial_model
    )
