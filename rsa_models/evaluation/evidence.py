"""Each participant's evidence for the full variant against the lesion."""

import numpy as np
import pandas as pd
from scipy import stats

from rsa_models.evaluation.comparison import MIN_DIFFERENCE
from rsa_models.inference.fit import Fit

FALSE_DISCOVERY_RATE = 0.05
PRIOR_DEGREES_OF_FREEDOM = 2


def classify_participants(differences: np.ndarray, participant_index: np.ndarray) -> pd.DataFrame:
    """Test each participant's mean score difference over their trials, with Benjamini–Hochberg control.

    Parameters
    ----------
    differences : numpy.ndarray
        Each trial's score under the full variant, less that under the lesion.
    participant_index : numpy.ndarray
        Each trial's participant.
    """
    by_participant = pd.Series(differences).groupby(participant_index)
    total, trial_count = by_participant.sum(), by_participant.size()
    # A participant who repeats one choice has a variance of 0, so each variance is shrunk towards the sample's mean.
    variance, degrees_of_freedom = by_participant.var(), trial_count - 1 + PRIOR_DEGREES_OF_FREEDOM
    moderated = ((trial_count - 1) * variance + PRIOR_DEGREES_OF_FREEDOM * variance.mean()) / degrees_of_freedom
    standard_error = np.sqrt(trial_count * moderated)
    p_values = 2 * stats.t.sf((total / standard_error).abs(), degrees_of_freedom)
    q_values = stats.false_discovery_control(np.nan_to_num(p_values, nan=1.0))
    is_decided = (q_values <= FALSE_DISCOVERY_RATE) & (total.abs() > MIN_DIFFERENCE)
    verdict = np.select([~is_decided, total > 0], ["undecided", "reasons"], "only deduces")
    return pd.DataFrame({"elpd_diff": total, "dse": standard_error, "q_value": q_values, "verdict": verdict})


def tabulate_evidence(full: Fit, lesion: Fit, supported_mixture: Fit | None) -> pd.DataFrame:
    """Return a row for each participant. A mixture adds its probabilities only if the comparison supports it."""
    differences = (full.loo["elpd"] - lesion.loo["elpd"]).to_numpy()
    table = classify_participants(differences, full.model_spec.participant_index)
    table.insert(0, "participant", full.model_spec.participants)
    if not (full.is_comparable and lesion.is_comparable):
        table["verdict"] = "untrusted"
    if supported_mixture:
        table["p_full_in_mixture"] = supported_mixture.scores.component_probabilities[0]
    return table
