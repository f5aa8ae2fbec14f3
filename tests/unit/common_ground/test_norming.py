import numpy as np
from support import make_study

from rsa_models import clean
from rsa_models.common_ground.norming import analyse_norming
from rsa_models.common_ground.simulate import simulate_norming


def analyse_responses(responses):
    return analyse_norming(make_study("common_ground"), clean(responses, "production").data)


def test_norming_sets_the_priors_of_redundancy_and_uncooperativeness():
    priors, part = analyse_responses(simulate_norming(np.random.default_rng(0)))
    assert list(priors) == ["redundancy_mean", "uncooperativeness"]
    assert part.blocks["methods"][0].text.startswith("A simulated norming study set the priors")


def test_pairs_alone_set_no_prior():
    responses = simulate_norming(np.random.default_rng(0))
    priors, part = analyse_responses(responses[responses["condition"] == "pair"])
    assert priors == {}
    assert part.tables["norming"]["parameter"].tolist() == ["share_ambiguous"]
    assert part.blocks["norming"][-1].is_warning
