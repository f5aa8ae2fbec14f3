"""The design and the numbers that Rubio-Fernández & Jara-Ettinger (2018) print."""

from typing import NamedTuple

from rsa_models.model.findings import PublishedValue

PAPER_NAME = "Rubio-Fernández and Jara-Ettinger (2018)"


class SpeakerParameters(NamedTuple):
    redundancy: tuple[float, float]  # The shapes (a, b) of the Beta prior on r.
    uncooperativeness: float


REDUNDANCY = (0.39, 0.32)
UNCOOPERATIVENESS = 0.055  # The norming study's share of bare choices on pairs, which the authors use as u.
VARIANT_PARAMETERS = {
    "full": SpeakerParameters(REDUNDANCY, UNCOOPERATIVENESS),
    "lesioned": SpeakerParameters((10, 1), 0.99),
}

# For each pair of display conditions, the overlap of each of its items.
OVERLAPS_BY_CONDITIONS = {
    "UU": ["none", "target-target"],
    "UR": ["none", "target-target"],
    "RR": ["none", "target-target"],
    "UA": ["none", "candidate-target"],
    "RA": ["none", "candidate-target"],
    "UC": ["none", "target-target", "target-contrast"],
    "RC": ["none", "target-target", "target-contrast"],
    "CC": ["none", "target-target", "target-contrast", "contrast-contrast", "double-same", "double-crossed"],
    "AC": ["none", "candidate-target", "candidate-contrast", "candidate-both"],
    "AA": ["both, diagonal", "both, adjacent"],
}

# The estimate, then the bounds of its 95% interval.
_CORRELATIONS = {
    "r_blind_spot_full": (0.95, 0.92, 0.97),
    "r_blind_spot_lesioned": (0.55, 0.28, 0.75),
    "r_blind_spot_difference": (0.4, 0.22, 0.67),
    "r_referents_full": (0.99, 0.989, 0.997),
    "r_referents_lesioned": (0.99, 0.989, 0.996),
    "r_referents_difference": (0.0006, -0.0039, 0.0051),
}
_CAVEATS_BY_METHOD_SUFFIX = {
    "": "the published predictions are Monte Carlo estimates, and these are closed forms; empty rows are excluded",
    "_exact": "the published model puts redundancy on a grid of nine values; this one integrates it exactly",
}
STATISTICS = {
    name + method_suffix + bound_suffix: PublishedValue(
        value, "as for the estimate, and resampling" if bound_suffix else caveat
    )
    for name, values in _CORRELATIONS.items()
    for method_suffix, caveat in _CAVEATS_BY_METHOD_SUFFIX.items()
    for bound_suffix, value in zip(("", "_lower", "_upper"), values, strict=True)
}
