"""The benchmark's studies, and their data as the plain arrays that a peer starts from."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import choice_cases
from rsa_models import registry
from rsa_models.common_ground.layout import Layout
from rsa_models.common_ground.listener import Listener
from rsa_models.implicature.design import compute_observation_probabilities
from rsa_models.implicature.lexicon import Lexicon
from rsa_models.model.draws import Draws
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.responses.pads import CENTRE_BIN
from rsa_models.responses.slider import BIN_COUNT, OPEN_BIN_EDGE
from rsa_models.simulation import simulate_study
from rsa_models.studies import build_study, load_studies

type PeerData = dict[str, Any]

ROOT = Path(__file__).parents[1]
# Each case's family and number of participants: that of its paper, or ten times as many.
SIMULATED_CASES = {
    "simulated-implicature": ("implicature", 100),
    "simulated-implicature-x10": ("implicature", 1000),
    "simulated-common-ground": ("common_ground", 60),
    "simulated-common-ground-x10": ("common_ground", 600),
}
CASES = ["blind-spot", *SIMULATED_CASES, *choice_cases.DESIGN_ARRAYS]
# The peers' libraries have the plain Dirichlet-multinomial, which is the model of bets with a step of 1.
SHARED_SETTINGS = {"implicature": {"bet_step": 1}, "common_ground": {}, "reference_game": {}}
MAX_CENTRED_VARIANCE = 0.5  # A parameter is centred if the data remove half the variance of participants' values.


def build_case(case: str) -> HierarchicalModel:
    """Return the model of the full variant."""
    if case not in SIMULATED_CASES:
        study = next(iter(load_studies(ROOT / "examples" / case / "config.yaml").values()))
        data = registry.get_family(study.model).clean_trials(study, study.responses, study.items).data
    else:
        model, participant_count = SIMULATED_CASES[case]
        study = build_study({"model": model, **SHARED_SETTINGS[model]})
        data, _ = simulate_study(model, "full", participant_count, {}, np.random.default_rng(2027))
    return registry.build_model(study, data, "full")


def _export_common_ground(model_spec: HierarchicalModel) -> PeerData:
    layout, observed = Layout.from_items(model_spec.data.items), model_spec.trial_model.observed
    bins = np.concatenate([observed["blind_spot"], observed["referent"]]).T
    is_first_bin, is_last_bin = bins == 0, bins == BIN_COUNT - 1
    return {
        "table": Listener(list(layout.items.values()), layout.pad_readout).table,
        "item_index": model_spec.data.trials["item"].map(list(layout.items).index).to_numpy(),
        "lower_edge": np.where(is_first_bin, -OPEN_BIN_EDGE, bins / BIN_COUNT),
        "upper_edge": np.where(is_last_bin, OPEN_BIN_EDGE, (bins + 1) / BIN_COUNT),
        "is_untouched": (bins == CENTRE_BIN).reshape(-1, 3, 2).all(axis=-1).astype(float),
    }


def _export_implicature(model_spec: HierarchicalModel) -> PeerData:
    lexicon, trials = Lexicon.build(3), model_spec.data.trials
    # Access × observation × state, and access × observation × word.
    observation_probabilities = np.array([compute_observation_probabilities(access, 3) for access in (1, 2, 3)])
    is_known = [
        [lexicon.truth[:, row > 0].all(axis=1) & row.any() for row in table] for table in observation_probabilities
    ]
    return {
        "word_index": trials["word"].map(lexicon.words.index).to_numpy(),
        "access_index": trials["access"].to_numpy() - 1,
        "observation_probabilities": observation_probabilities,
        "is_known": np.array(is_known, float),
        "is_same_scale": (lexicon.scale[:, None] == lexicon.scale).astype(float),
        "truth": lexicon.truth.astype(float),
        "number": lexicon.number,
        **{name: counts.T.astype(int) for name, counts in model_spec.trial_model.observed.items()},
    }


def export_case(case: str, model_spec: HierarchicalModel, draws: Draws) -> PeerData:
    """Return the priors, the design's precomputed tables, and the better parameterisation of each parameter."""
    population = model_spec.population
    locations = draws.population[..., : len(population.varying), None]
    standardized = (draws.participants - locations) / np.exp(draws.population[..., population.spread_terms, None])
    exporters = {
        "common_ground": _export_common_ground,
        "implicature": _export_implicature,
        "reference_game": choice_cases.export_reference_game,
    }
    export_design = exporters.get(model_spec.study.model, partial(choice_cases.export_counts, case))
    return {
        "model": model_spec.study.model,
        "variant": model_spec.name,
        "filtered": model_spec.data.filtered,
        "constants": dict(model_spec.constants),
        "fixed": [dict(component.fixed) for component in model_spec.components],
        "names": [parameter.name for parameter in population.parameters],
        "floor": np.array([parameter.floor for parameter in population.parameters]),
        "inverse_ceiling": np.array([1 / parameter.ceiling for parameter in population.parameters]),
        "is_signed": np.array([parameter.link == "identity" for parameter in population.parameters], int),
        "prior_mean": population.prior_mean,
        "prior_sd": population.prior_sd,
        "is_centred": (standardized.var(axis=(0, 1)).mean(axis=1) < MAX_CENTRED_VARIANCE).astype(int),
        "participant_index": model_spec.participant_index,
        "participant_count": len(model_spec.participants),
        **export_design(model_spec),
    }
