"""The speakers and listeners of a reference game (Frank & Goodman, 2012; Frank et al., 2016).

    L0(o | u) ∝ meaning(u, o)
    Sn(u | o) ∝ exp(alpha · (ln Ln−1(o | u) − cost(u)))
    Ln(o | u) ∝ Sn(u | o)

The listener who answers multiplies by the objects' salience. The literal speaker has meaning(u, o) · exp(−cost(u)).
"""

from collections.abc import Mapping

from rsa_models import rsa
from rsa_models.arrays import Array

type NamedArrays = Mapping[str, Array]


def compute_meaning(design: NamedArrays, parameters: NamedArrays) -> Array:
    """A graded word is worth its class's fidelity where it is true, and 1 − fidelity elsewhere. Words multiply."""
    if "fidelity" not in parameters:
        return design["meaning"]
    fidelity = parameters["fidelity"]
    log_value = design["true_count"] * rsa.log(fidelity) + design["false_count"] * rsa.log(1 - fidelity)
    return design["meaning"] * rsa.exp(log_value.sum("word_class"))


def compute_cost(design: NamedArrays, parameters: NamedArrays) -> Array:
    if "cost" not in parameters:
        return design["fixed_cost"]
    return design["fixed_cost"] + (design["word_count"] * parameters["cost"]).sum("costly_word")


def predict(design: NamedArrays, parameters: NamedArrays, depth: int = 1) -> dict[str, Array]:
    """Return the speaker and the listener after `depth` rounds of recursion."""
    meaning, cost = compute_meaning(design, parameters), compute_cost(design, parameters)
    speaker, likelihood = rsa.normalize(meaning * rsa.exp(-cost), "utterance"), meaning
    for _ in range(depth):
        informativity = rsa.log(rsa.normalize(likelihood, "object"))
        speaker = likelihood = rsa.softmax(parameters["alpha"] * (informativity - cost), "utterance")
    return {"speaker": speaker, "listener": rsa.normalize(likelihood * design["salience"], "object")}


def predict_without_salience(design: NamedArrays, parameters: NamedArrays) -> dict[str, Array]:
    return predict({**design, "salience": 1.0}, parameters)
