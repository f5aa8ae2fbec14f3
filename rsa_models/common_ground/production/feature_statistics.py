"""How redundantly speakers use each feature, and what a listener can therefore learn from hearing it."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from rsa_models.common_ground.listener import listener

_RIVAL_CELL = 1
_POSSIBLE_BLIND_SPOT_COUNT = 3  # The speaker sees the target, one of four cells.


def order_feature_pairs(redundancy_draws: Mapping[str, np.ndarray]) -> list[tuple[str, str]]:
    """Return every pair of features, as (higher, lower) by median redundancy."""
    features = sorted(redundancy_draws, key=lambda feature: float(np.median(redundancy_draws[feature])))
    return [(higher, lower) for lower, higher in combinations(features, 2)]


def contrast_features(redundancy_draws: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Summarize the difference and the ratio of each pair of features, from draws of their typical redundancy.

    Returns
    -------
    pandas.DataFrame
        A row for each `contrast`, such as "color − size" and "color / size".
    """
    contrasts = {}
    for higher, lower in order_feature_pairs(redundancy_draws):
        contrasts[f"{higher} − {lower}"] = np.ravel(redundancy_draws[higher] - redundancy_draws[lower])
        contrasts[f"{higher} / {lower}"] = np.ravel(redundancy_draws[higher] / redundancy_draws[lower])
    draws = pd.DataFrame(contrasts)
    summary = {
        "mean": draws.mean(),
        "median": draws.median(),
        "lower": draws.quantile(0.025),
        "upper": draws.quantile(0.975),
        "sd": draws.std(ddof=0),
    }
    return pd.DataFrame(summary).rename_axis("contrast").reset_index()


def predict_revealed_information(betas: Mapping[str, tuple[float, float]], uncooperativeness: float) -> pd.DataFrame:
    """Predict what naming a star by each feature reveals, beside a star that differs in it and two other shapes.

    Parameters
    ----------
    betas
        The shapes (a, b) of each feature's redundancy.
    uncooperativeness
        The speaker's u.

    Returns
    -------
    pandas.DataFrame
        For each `adjective`, `p_speaker_sees_rival` and `bits_about_blind_spot`.
    """
    target_adjectives = " ".join(betas)  # Each feature's name serves as the target's adjective.
    rows = []
    for feature in betas:
        rival_adjectives = " ".join("other" if name == feature else name for name in betas)
        cells = [f"{target_adjectives} {noun}" for noun in ("star", "circle", "square")]
        cells.insert(_RIVAL_CELL, f"{rival_adjectives} star")
        blind_spot = listener([(f"{feature} star", cells)], betas, uncooperativeness).blind_spot
        bits = np.log2(_POSSIBLE_BLIND_SPOT_COUNT) - stats.entropy(blind_spot, base=2)
        rows.append((feature, 1 - blind_spot[_RIVAL_CELL], bits))
    return pd.DataFrame(rows, columns=["adjective", "p_speaker_sees_rival", "bits_about_blind_spot"])
