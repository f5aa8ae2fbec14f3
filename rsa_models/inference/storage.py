"""The file of a fit. It holds all that the estimates and scores need as plain data, so opening it runs no code."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from io import StringIO
from pathlib import Path, PurePath
from urllib.parse import unquote

import numpy as np
import pandas as pd
import xarray as xr

from rsa_models.arrays import NUMPY
from rsa_models.config.paths import map_input_paths
from rsa_models.dataset import Dataset
from rsa_models.exceptions import InputError
from rsa_models.inference import trees
from rsa_models.inference.fit import Fit
from rsa_models.inference.loo import SAMPLE_DIMS, Scores
from rsa_models.inference.migration import UNKNOWN_CLAIM, migrate_format_1
from rsa_models.inference.user_code import UserCode, build_missing_code_error
from rsa_models.model.draws import Draws
from rsa_models.model.effects import Effect
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.model.parameter import Parameter
from rsa_models.model.population import Population
from rsa_models.model.random_effects import RandomEffect
from rsa_models.model.variant import Variant

FORMAT_VERSION = 2
ROW_DIM = "%row"  # No column has this name, because `_escape_name` escapes "%".


def _escape_name(name: str) -> str:
    return name.replace("%", "%25").replace("/", "%2F")


def _convert_table_to_group(table: pd.DataFrame) -> xr.Dataset:
    variables = {}
    for name, column in table.items():
        is_numeric = column.dtype.kind in "iufb"
        values = column.to_numpy() if is_numeric else column.astype(str).fillna("").to_numpy(object)
        variables[_escape_name(str(name))] = ROW_DIM, values, {"is_text": int(not is_numeric)}
    return xr.Dataset(variables)


def _convert_group_to_table(group: xr.DataTree) -> pd.DataFrame:
    return pd.DataFrame(
        {
            unquote(str(name)): pd.Series(column.to_numpy(), dtype=str if column.attrs.get("is_text") else None)
            for name, column in group.data_vars.items()
        }
    )


def _describe_structure(model_spec: HierarchicalModel) -> dict[str, object]:
    """Return the parts of a model that were resolved from code, as JSON values."""
    if model_spec.variant.claim == UNKNOWN_CLAIM:
        build_missing_code_error(f"the priors of the variant '{model_spec.name}'", "own_variants=FILE")()
    population = model_spec.population
    return {
        "parameters": [asdict(parameter) for parameter in population.parameters],
        "constants": dict(model_spec.constants),
        "first_component_name": model_spec.first_component_name,
        "random_effects": [[each.parameter_name, each.column, each.slope] for each in population.random_effects],
        "components": [
            {"claim": each.claim, "fixed": dict(each.fixed), "pooled": each.pooled, "mixed_with": each.mixed_with}
            for each in model_spec.components
        ],
        "effects": {
            name: {
                "names": effect.names,
                "contrasts": {label: np.array(rows).tolist() for label, rows in effect.contrasts.items()},
            }
            for name, effect in population.effects.items()
        },
    }


def _build_design_group(model_spec: HierarchicalModel) -> xr.Dataset:
    population = model_spec.population
    variables: dict[str, tuple] = {
        "unit_index": ("trial", model_spec.unit_index),
        "participant_of_unit": ("unit", population.participant_of_unit),
    }
    for index, effect in enumerate(population.effects.values()):
        variables[f"effect_{index}"] = ("unit", f"effect_{index}_column"), effect.matrix
    for index, random_effect in enumerate(population.random_effects):
        variables[f"level_index_{index}"] = "unit", random_effect.level_index
        variables[f"multiplier_{index}"] = "unit", random_effect.multiplier
    return xr.Dataset(variables)


def write_fit(fit: Fit, path: Path) -> None:
    """Write `fit` to `path`, atomically. Input files are recorded by their names alone."""
    model_spec, draws, scores = fit.model_spec, fit.draws, fit.scores
    link_values = {
        "population": ((*SAMPLE_DIMS, "term"), draws.population),
        "participants": ((*SAMPLE_DIMS, "parameter", "participant"), draws.participants),
    }
    score_values = {
        **{name: ("trial", column.to_numpy()) for name, column in scores.by_trial.items()},
        "total_log_likelihood": (("chain", "scored_draw"), scores.total_log_likelihood),
        "component_probabilities": (("mixture_component", "participant"), scores.component_probabilities),
    }
    groups = {
        "posterior": trees.build_posterior_group(model_spec, draws),
        "unconstrained_posterior": xr.Dataset(
            link_values, {**trees.build_sample_coords(draws.shape), "term": model_spec.population.labels}
        ),
        "sample_stats": trees.build_stats_group(draws),
        "observed_data": trees.build_observed_group(model_spec),
        "constant_data": _build_design_group(model_spec),
        "trials": _convert_table_to_group(fit.data.trials),
        "items": _convert_table_to_group(fit.data.items),
        "loo": xr.Dataset(score_values, attrs={"mcse": scores.mcse}),
    }
    if fit.exclusions is not None:
        groups["exclusions"] = _convert_table_to_group(fit.exclusions)
    study = map_input_paths(model_spec.study, lambda input_path: PurePath(input_path).name)
    tree = xr.DataTree.from_dict(groups)
    tree.attrs = {
        "format_version": FORMAT_VERSION,
        "rsa_models_version": version("rsa-models"),
        "variant": fit.name,
        "data": fit.data.name,
        "simulated": int(fit.data.simulated),
        "trusted": int(fit.trusted),
        "attempts": fit.attempts.to_json(orient="table", double_precision=15),
        "settings": json.dumps(study.model_dump(mode="json", exclude_defaults=True) | {"model": study.model}),
        "structure": json.dumps(_describe_structure(model_spec)),
    }
    partial_path = Path(f"{path}.partial")
    tree.to_netcdf(partial_path, engine="h5netcdf")
    partial_path.replace(path)


def _restore_components(stored: list[dict], name: str, variants: Mapping[str, Variant]) -> list[Variant]:
    """Return the stored variants, each with the listener of the variant of that name."""
    components = []
    for fields, component_name in zip(stored, [name, *Variant(**stored[0]).other_components], strict=True):
        missing_listener = build_missing_code_error(
            f"the listener of the variant '{component_name}'", "own_variants=FILE"
        )
        declared = variants.get(component_name, Variant("", missing_listener))
        components.append(Variant(**fields, listener=declared.listener, parameters=declared.parameters))
    return components


def _restore_model(tree: xr.DataTree, user_code: UserCode) -> HierarchicalModel:
    family, study = user_code.restore_study(json.loads(tree.attrs["settings"]))
    structure, design = json.loads(tree.attrs["structure"]), tree["constant_data"]
    trials, items = _convert_group_to_table(tree.children["trials"]), _convert_group_to_table(tree.children["items"])
    data = Dataset(trials, items, filtered=tree.attrs["data"] == "filtered")
    parameters = [
        Parameter(**fields | {"typical": tuple(fields["typical"]), "ratio": fields["ratio"] and tuple(fields["ratio"])})
        for fields in structure["parameters"]
    ]
    effects = {}
    for index, (name, fields) in enumerate(structure["effects"].items()):
        contrasts = {
            label: (np.array(first), np.array(second)) for label, (first, second) in fields["contrasts"].items()
        }
        effects[name] = Effect(fields["names"], design[f"effect_{index}"].to_numpy(), contrasts)
    random_effects = [
        RandomEffect(
            name, column, slope, *(design[f"{stem}_{index}"].to_numpy() for stem in ("level_index", "multiplier"))
        )
        for index, (name, column, slope) in enumerate(structure["random_effects"])
    ]
    unit_index = design["unit_index"].to_numpy()
    return HierarchicalModel(
        family,
        study,
        data,
        tree.attrs["variant"],
        _restore_components(structure["components"], tree.attrs["variant"], user_code.get_variants(family, study)),
        Population(parameters, effects, design["participant_of_unit"].to_numpy(), random_effects),
        structure["constants"],
        unit_index,
        lambda: family.build_trial_model(study, data, unit_index),
        structure["first_component_name"],
    )


def read_fit(path: str | Path, user_code: UserCode | None = None) -> Fit:
    """Read a fit of any format version. Only `user_code` can make it run a user's Python."""
    try:
        tree = xr.load_datatree(path, engine="h5netcdf")
    except OSError as error:
        raise InputError(f"{path}: cannot be read as a stored fit: {error}") from error
    format_version = tree.attrs.get("format_version")
    if format_version is None:
        raise InputError(f"{path}: not a fit that rsa-models stored; it has no format_version attribute.")
    if format_version > FORMAT_VERSION:
        raise InputError(f"{path}: format version {format_version} is newer than {FORMAT_VERSION}. Upgrade rsa-models.")
    if format_version == 1:
        model_spec = migrate_format_1(tree, user_code or UserCode())
    else:
        model_spec = _restore_model(tree, user_code or UserCode())

    link_values = tree["unconstrained_posterior"]
    stats = {str(name): values.to_numpy() for name, values in tree["sample_stats"].data_vars.items()}
    draws = Draws(link_values["population"].to_numpy(), link_values["participants"].to_numpy(), stats)
    columns = {str(name): values.to_numpy() for name, values in tree["loo"].data_vars.items()}
    total, probability = columns.pop("total_log_likelihood"), columns.pop("component_probabilities")
    scores = Scores(pd.DataFrame(columns), float(tree["loo"].attrs["mcse"]), total, probability)
    attempts = pd.read_json(StringIO(tree.attrs["attempts"]), orient="table")
    exclusions = _convert_group_to_table(tree.children["exclusions"]) if "exclusions" in tree.children else None
    return Fit(model_spec, draws, attempts, scores, exclusions)


def verify_likelihood(fit: Fit, path: str | Path) -> None:
    """Raise an `InputError` if the caller's code does not give the stored log-likelihood of the first draw."""
    model_spec, expected = fit.model_spec, fit.scores.total_log_likelihood[0, 0]
    actual = model_spec.compute_log_likelihood(model_spec.compute_values(NUMPY, next(iter(fit.draws)))).total
    if not np.isclose(actual, expected, rtol=1e-6):
        raise InputError(
            f"{path} was fitted with other equations: its log-likelihood is {expected:.2f}, and your file gives"
            f" {actual:.2f}. Pass the version that it was fitted with, or fit again."
        )
