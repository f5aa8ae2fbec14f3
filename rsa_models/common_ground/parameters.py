"""The parameters of the common-ground family, and their default priors."""

from functools import partial

from rsa_models.common_ground.schema import CommonGroundStudy
from rsa_models.model.parameter import Parameter

ResponseParameter = partial(Parameter, theoretical=False)

# Below this the Beta prior is nearly a coin toss between 0 and 1, which gives a misspecified lesion a second mode.
MIN_CONCENTRATION = 0.1
# A larger gain or noise sends responses to the corners, as `commitment` does, which gives a posterior two modes.
MAX_GAIN = 2.0
MAX_NOISE = 0.5

# A logit-normal population with a spread above about 1.5 has two modes, near 0 and near 1. The wide ratios allow that.
UNCOOPERATIVENESS = Parameter(
    "uncooperativeness", "logit", (0.002, 0.9), (2, 1e6), "probability that the speaker keeps an ambiguous draft"
)
RESPONSE_PARAMETERS = [
    ResponseParameter(
        "blind_spot_noise", "log", (0.02, 0.3), (1.25, 4), "scatter on the blind-spot pad", limit=MAX_NOISE
    ),
    ResponseParameter("referent_noise", "log", (0.01, 0.2), (1.25, 4), "scatter on the referent pads", limit=MAX_NOISE),
    ResponseParameter(
        "blind_spot_gain", "log", (0.5, 1.7), (1.1, 6), "stretch of the belief on the blind-spot pad", limit=MAX_GAIN
    ),
    ResponseParameter(
        "referent_gain", "log", (0.5, 1.7), (1.1, 6), "stretch of the belief on the referent pads", limit=MAX_GAIN
    ),
    ResponseParameter(
        "blind_spot_lapse", "logit", (0.003, 0.3), (1.5, 20), "probability of ignoring the belief on the blind-spot pad"
    ),
    ResponseParameter(
        "referent_lapse", "logit", (0.002, 0.1), (1.5, 20), "probability of ignoring the belief on a referent pad"
    ),
    ResponseParameter(
        "blind_spot_commitment", "logit", (0.005, 0.5), (1.5, 200), "probability of choosing a blind-spot corner"
    ),
    ResponseParameter(
        "referent_commitment", "logit", (0.005, 0.5), (1.5, 200), "probability of choosing a referent corner"
    ),
    ResponseParameter("lapse", "logit", (0.005, 0.3), (1.3, 6), "probability of clicking a cell at random"),
    ResponseParameter("rating_noise", "log", (0.03, 0.4), (1.2, 3), "scatter of the redundancy rating"),
]


def list_feature_suffixes(study: CommonGroundStudy) -> list[str]:
    """Return the suffix of each feature's parameter names, which is empty if there is one feature."""
    return [f"_{feature}" for feature in study.features] if len(study.features) > 1 else [""]


def list_parameters(study: CommonGroundStudy) -> list[Parameter]:
    suffixes = list_feature_suffixes(study)
    # Several features are integrated by quadrature, which cannot resolve a much narrower Beta.
    max_concentration = 300 if len(suffixes) == 1 else 30
    parameters = []
    for suffix in suffixes:
        mean = Parameter(
            f"redundancy_mean{suffix}",
            "logit",
            typical=(0.03, 0.97),
            ratio=(1.5, 1000),
            meaning="expected probability of a needless adjective",
            group="redundancy_mean",
        )
        concentration = Parameter(
            f"redundancy_concentration{suffix}",
            "log",
            typical=(0.3, max_concentration),
            ratio=(1.3, 2.5),
            meaning="how sure the listener is of the redundancy (a + b)",
            floor=MIN_CONCENTRATION,
            group="redundancy_concentration",
        )
        parameters += [mean, concentration]
    return [*parameters, UNCOOPERATIVENESS, *RESPONSE_PARAMETERS]
