"""How many participants a study needs, and which conditions tell two variants apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from rsa_models import registry
from rsa_models.arrays import NUMPY
from rsa_models.config.formulas import get_formula_columns
from rsa_models.config.schema import Planning
from rsa_models.dataset import Dataset, find_anonymous_trials
from rsa_models.exceptions import InputError, suggest_name
from rsa_models.inference.fit import Fit
from rsa_models.model.family import FULL_VARIANT, SupportsPlanning
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.validation.replication import create_generator, draw_population_terms, fit_and_compare

TARGET_POWER = 0.8
MAX_STRATA = 10
MAX_DEFAULT_WIDTH_COUNT = 5
SEPARATION_REPLICATE_COUNT = 1000


def _get_planning_family(pilot: Fit) -> SupportsPlanning:
    family = pilot.model_spec.family
    assert isinstance(family, SupportsPlanning)
    return family


def choose_rival(planning: Planning, pilot: Fit) -> str:
    """Return `planning.rival`, or else the family's lesion, or else its pooled variant."""
    variants = registry.get_variants(pilot.model_spec.study)
    pooled_name = next((name for name, variant in variants.items() if variant.pooled), "")
    rival = planning.rival or pilot.model_spec.family.lesion or pooled_name
    choices = [name for name in variants if name != FULL_VARIANT]
    if rival not in choices:
        raise InputError(f"planning.rival: '{rival}' is no rival of '{FULL_VARIANT}'. {suggest_name(rival, choices)}")
    return rival


def _interleave_groups[T](groups: Iterable[list[T]], rng: np.random.Generator) -> list[T]:
    """Merge the groups so that every prefix of the result has each of them in proportion."""
    members, positions = [], []
    for group in groups:
        members += group
        positions += [(index + 0.5) / len(group) for index in range(len(group))]
    return [members[index] for index in np.lexsort(np.array([rng.random(len(members)), positions]))]


def resize_dataset(data: Dataset, participant_count: int, design_columns: Sequence[str]) -> Dataset:
    """Return that many participants, each with the trials of one of the study's.

    Strata stay in proportion, and so do the lists within each. A list is a set of values of `design_columns`, and a
    stratum is a value of those columns that have few values and are constant within participants.
    """
    columns = [name for name in data.trials if name in (*design_columns, "table")]
    by_participant, rng = data.trials.groupby("participant"), np.random.default_rng(0)
    stratum_columns = [
        name
        for name in columns
        if by_participant[name].nunique().max() == 1 and data.trials[name].nunique() <= MAX_STRATA
    ]
    strata: dict[tuple, dict[frozenset, list[pd.Index]]] = defaultdict(lambda: defaultdict(list))
    for _, rows in by_participant:
        strata[tuple(rows[stratum_columns].iloc[0])][frozenset(rows[columns].itertuples(index=False))].append(
            rows.index
        )
    interleaved = _interleave_groups([_interleave_groups(lists.values(), rng) for lists in strata.values()], rng)
    chosen = [interleaved[index % len(interleaved)] for index in range(participant_count)]
    names = np.repeat([f"sim{index:05d}" for index in range(participant_count)], list(map(len, chosen)))
    trials = data.trials.iloc[np.concatenate(chosen)].assign(participant=names)
    return replace(data, trials=trials.reset_index(drop=True))


def _draw_planned_terms(planning: Planning, pilot: Fit, rng: np.random.Generator) -> np.ndarray:
    return pilot.model_spec.population.set_terms(draw_population_terms(pilot, rng), planning.values)


def simulate_studies(
    planning: Planning, pilot: Fit, participant_count: int, simulation_indices: Iterable[int], cores: int = 1
) -> pd.DataFrame:
    """Simulate studies of one size from `pilot`. Return each one's estimates, and whether it rejects the rival."""
    study, rival = pilot.model_spec.study, choose_rival(planning, pilot)
    if find_anonymous_trials(pilot.data.trials).any():
        raise InputError(
            "plan repeats the study's participants, but a table has a single id. Plan from simulated data."
        )
    design_columns = [
        *_get_planning_family(pilot).list_design_columns(study, pilot.data),
        *get_formula_columns(study.effects),
    ]
    model_spec = registry.build_model(
        study, resize_dataset(pilot.data, participant_count, design_columns), FULL_VARIANT
    )
    if model_spec.population.hyperparameter_labels != pilot.model_spec.population.hyperparameter_labels:
        raise InputError(f"planning.participants: {participant_count} are too few to cover the study's design.")
    tables = []
    for index in simulation_indices:
        rng = create_generator(study, "plan", participant_count, index)
        state = model_spec.population.draw_state(rng, _draw_planned_terms(planning, pilot, rng))
        fits, ranking = fit_and_compare(study, model_spec.simulate_dataset(state, rng), [FULL_VARIANT, rival], cores)
        verdicts, estimates = ranking.set_index("variant")["verdict"], fits[FULL_VARIANT].parameters
        tables.append(
            estimates.assign(
                width=estimates["upper"] - estimates["lower"],
                participants=participant_count,
                simulation=index,
                rejected=verdicts[rival] == "worse",
                untrusted=(verdicts == "untrusted").any(),
            )
        )
    return pd.concat(tables)


def tabulate_power(planning: Planning, pilot: Fit, simulations: pd.DataFrame) -> pd.DataFrame:
    """Return the power and the median interval widths (`width_NAME`) for each number of participants."""
    by_size = simulations.drop_duplicates(["participants", "simulation"]).groupby("participants")
    table = by_size.agg(power=("rejected", "mean"), simulations=("rejected", "size"), untrusted=("untrusted", "sum"))
    tests = [stats.binomtest(int(rows["rejected"].sum()), len(rows)) for _, rows in by_size]
    table[["power_lower", "power_upper"]] = np.array([test.proportion_ci(method="wilson") for test in tests])
    widths = simulations.pivot_table("width", "participants", "parameter", "median")
    for name in planning.width:
        if name not in widths:
            raise InputError(f"planning.width: '{name}' is not a parameter. {suggest_name(name, widths.columns)}")
    theoretical_names = [
        parameter.name for parameter in pilot.model_spec.population.parameters if parameter.theoretical
    ]
    names = list(planning.width) or theoretical_names[:MAX_DEFAULT_WIDTH_COUNT]
    return table.join(widths[names].add_prefix("width_")).reset_index()


def _score_responses(
    model_spec: HierarchicalModel, values: dict[str, np.ndarray], responses: dict[str, np.ndarray]
) -> np.ndarray:
    inputs = model_spec.compute_scored_inputs(NUMPY, values, model_spec.variant)
    scores = [
        response.distribution.compute_log_likelihood(NUMPY, responses[response.name], *response_inputs)
        for response, response_inputs in zip(model_spec.trial_model.responses, inputs, strict=True)
    ]
    return np.sum(scores, axis=0)


def rank_candidates(planning: Planning, pilot: Fit) -> pd.DataFrame:
    """Return each candidate condition's expected log-likelihood ratio for one trial, when the full variant is true.

    The table is empty if the rival differs in its parameters, which one trial cannot show.
    """
    study = pilot.model_spec.study.model_copy(update={"planning": planning})
    rival_name = choose_rival(planning, pilot)
    rival_variant = registry.get_variants(study)[rival_name]
    if rival_variant.pooled or rival_variant.mixed_with or rival_variant.parameters:
        return pd.DataFrame()
    data = _get_planning_family(pilot).build_candidates(study, pilot.data)
    # Each candidate gets a participant of its own, at the average covariates.
    data = replace(data, trials=data.trials.assign(participant=[f"{index:05d}" for index in range(len(data.trials))]))
    study = study.model_copy(update={"effects": {}})
    full, rival = (registry.build_model(study, data, name) for name in (FULL_VARIANT, rival_name))

    rng, log_ratios = create_generator(study, "separation"), []
    prior_terms = dict(zip(full.population.labels, full.population.prior_mean, strict=True))
    for _ in range(SEPARATION_REPLICATE_COUNT):
        pilot_terms = dict(
            zip(pilot.model_spec.population.labels, _draw_planned_terms(planning, pilot, rng), strict=True)
        )
        terms = np.array([pilot_terms.get(label, prior_mean) for label, prior_mean in prior_terms.items()])
        state = full.population.draw_state(rng, terms)
        values, responses = full.compute_values(NUMPY, state), full.simulate_responses(state, rng)
        log_ratios.append(_score_responses(full, values, responses) - _score_responses(rival, values, responses))
    table = pd.DataFrame(
        {
            "candidate": full.trial_model.conditions,
            "separation": np.mean(log_ratios, axis=0),
            "se": stats.sem(log_ratios),
        }
    )
    return table.round(9).sort_values("separation", ascending=False, kind="stable")
