"""Cross-validation that leaves out whole participants, or whole items."""

import numpy as np
import pandas as pd

from rsa_models.evaluation.comparison import Candidate, rank_variants
from rsa_models.evaluation.replicates import REPLICATE_COUNT
from rsa_models.inference.loo import score_held_out_trials
from rsa_models.inference.multimodal import sample_until_trusted
from rsa_models.inference.posterior import Posterior
from rsa_models.model.hierarchical import HierarchicalModel
from rsa_models.validation.replication import create_generator


def predict_held_out_trials(
    model_spec: HierarchicalModel, column: str, fold_count: int, cores: int = 1
) -> pd.DataFrame:
    """Return each trial's score, and each of its expected measures, from a fit that saw none of its fold.

    The folds partition the values of the trial column `column`.
    """
    cluster_index, clusters = pd.factorize(model_spec.data.trials[column], sort=True)
    rng, trial_model = create_generator(model_spec.study, "crossval", column), model_spec.trial_model
    fold_index = (rng.permutation(len(clusters)) % fold_count)[cluster_index]
    observed = trial_model.compute_measures(trial_model.observed)
    elpd, expected = np.empty(model_spec.trial_count), np.zeros(observed.shape)
    posterior, is_trusted, variance = Posterior(model_spec), True, 0.0
    for fold in np.unique(fold_index):
        is_held_out = fold_index == fold
        weights = 1.0 - is_held_out
        sample = sample_until_trusted(posterior, cores, weights=weights)
        is_trusted &= sample.trusted
        elpds, mcse = score_held_out_trials(model_spec, sample.draws, weights)
        elpd[is_held_out], variance = elpds[:, 0], variance + mcse**2
        states = list(sample.draws.thin_to(REPLICATE_COUNT))
        for state in states:
            measures = trial_model.compute_measures(model_spec.simulate_responses(state, rng, weights))
            expected[:, is_held_out] += measures[:, is_held_out] / len(states)

    trials = pd.DataFrame({"cluster": cluster_index, "condition": trial_model.conditions, "elpd": elpd}).assign(
        variant=model_spec.name,
        left_out=column,
        trusted=is_trusted,
        mcse=np.sqrt(variance),
        parameter_count=len(model_spec.population.hyperparameter_labels),
        readouts=", ".join(readout.name.replace("_", " ") for readout in trial_model.readouts),
        simulated=model_spec.data.simulated,
    )
    return pd.concat(
        trials.assign(group=label, measure=row, observed=observed[row], expected=expected[row])
        for label, rows in trial_model.measure_rows.items()
        for row in range(rows.start, rows.stop)
    )


def _rank_held_out_variants(predictions: pd.DataFrame) -> pd.DataFrame:
    trials_by_variant = dict(list(predictions[predictions["measure"] == 0].groupby("variant", sort=False)))
    candidates = {
        str(name): Candidate(trials["elpd"].to_numpy(), *trials[["trusted", "mcse", "parameter_count"]].iloc[0])
        for name, trials in trials_by_variant.items()
    }
    ranking = rank_variants(candidates, next(iter(trials_by_variant.values()))["cluster"].to_numpy())
    means = predictions.groupby(["group", "variant", "condition", "measure"])[["observed", "expected"]].mean()
    correlations = means.groupby(["group", "variant"]).corr().xs("observed", level=2)["expected"].unstack("group")
    return ranking.join(correlations.rename(columns=lambda label: f"r_{label.replace(' ', '_')}"), on="variant")


def tabulate_crossval(predictions: pd.DataFrame) -> pd.DataFrame:
    """Compare the variants for each kind of cluster, with each response's correlation over condition means."""
    rankings = {column: _rank_held_out_variants(rows) for column, rows in predictions.groupby("left_out", sort=False)}
    return pd.concat(rankings, names=["left_out"]).reset_index(level=0).reset_index(drop=True)
