"""The parameters of the implicature families, and their default priors."""

from functools import partial

from rsa_models.implicature.design import Design
from rsa_models.model.parameter import Parameter

ResponseParameter = partial(Parameter, theoretical=False)

THEORY_PARAMETERS = [
    Parameter("alpha", "log", (0.7, 15), (1.15, 2.5), "how strongly the speaker prefers informative words"),
    Parameter("base_rate", "logit", (0.15, 0.9), (1.15, 3), "probability that one object has the property"),
    Parameter("knowledge", "logit", (0.03, 0.8), (1.3, 8), "probability that the speaker knows all, whatever she saw"),
]
RESPONSE_PARAMETERS = [
    ResponseParameter("precision", "log", (1, 50), (1.2, 4), "how closely bets follow the belief"),
    ResponseParameter("lapse", "logit", (0.003, 0.2), (1.3, 20), "share of the belief spread evenly over states"),
    ResponseParameter("prior_precision", "log", (1, 50), None, "how closely prior bets follow the base rate"),
    ResponseParameter("knowledge_precision", "log", (0.5, 30), None, "how closely knowledge bets follow k"),
    ResponseParameter("readout_lapse", "logit", (0.005, 0.3), (1.3, 20), "the lapse of the prior and knowledge bets"),
]
MEANS_PARAMETERS = [
    ResponseParameter("misfit", "log", (1, 30), None, "the variant's error on a mean, beyond sampling error"),
    ResponseParameter(
        "ruled_out_misfit_ratio", "logit", (0.005, 0.9), None, "that error where the word is false, as a share"
    ),
]


def list_cost_parameters(design: Design) -> list[Parameter]:
    return [Parameter(name, "log", (0.02, 3), None, "the word's cost") for name in design.latent_costs]
