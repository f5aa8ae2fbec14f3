import numpy as np
import pytest
from model_samples import TRIALS, compute_all_given_some, make_model
from scipy import stats
from support import broadcast_values, build_model_spec, read_code_block

from rsa_models import Choice, Endorsement, Estimate, Slider
from rsa_models.arrays import NUMPY
from rsa_models.custom.responses import Question

BELIEF = np.array([[0.1], [0.2], [0.6], [0.1]])
ARGUMENTS = {"gain": 0.8, "bias": 0.1, "noise": 0.3, "heaping": 1.5, "lapse": 0.1}
ESTIMATE_WEIGHTS = stats.t.pdf(np.arange(4) / 3, 3, 0.6 + 0.8 * (1.7 / 3 - 0.5), 0.3) * [1.5, 1, 1, 1]
SLIDER_EDGES = stats.logistic.ppf(np.arange(12) / 11)


@pytest.mark.parametrize(
    ("spec", "outcomes", "expected"),
    [
        (Choice("", "state"), np.eye(4), BELIEF[:, 0]),
        (Endorsement(""), np.array([[0, 1]]), [0.9, 0.1]),
        (Estimate("", "state"), np.eye(4), ESTIMATE_WEIGHTS / ESTIMATE_WEIGHTS.sum()),
        (
            Slider(""),
            np.arange(11)[None],
            np.diff(stats.logistic.cdf(SLIDER_EDGES, 0.1 + 0.8 * np.log(0.101 / 0.901), 0.35)),
        ),
    ],
    ids=["choice", "endorsement", "estimate", "slider"],
)
def test_probabilities_and_simulated_responses_match_scipy(spec, outcomes, expected):
    expected = 0.9 * np.array(expected) + 0.1 / len(expected)
    question = Question("", list("0123"), np.array([list("0123")]).T, np.zeros(1, int))
    distribution, prediction = spec.build_distribution(outcomes, question), BELIEF[: len(outcomes)]
    assert np.exp(distribution.compute_log_likelihood(NUMPY, outcomes, prediction, ARGUMENTS)) == pytest.approx(
        expected
    )
    simulated = distribution.simulate_responses(prediction * np.ones(100_000), ARGUMENTS, np.random.default_rng(0))
    assert (simulated[:, None] == outcomes[..., None]).all(axis=0).mean(axis=1) == pytest.approx(expected, abs=0.005)


def test_the_manuals_response_model_works():
    variables = {}
    exec(read_code_block("own-model.md", "rating.py"), variables)
    model = make_model(responses={"rating": variables["Rating"]("listener", lapse=False)})
    model_spec = build_model_spec(model, TRIALS.assign(utterance="some", state=3, rating=0.2))
    scores = model_spec.compute_log_likelihood(broadcast_values(model_spec, {"alpha": 2, "noise": 0.3}))
    assert scores.by_trial == pytest.approx([stats.norm.logpdf(0.2, compute_all_given_some(2), 0.3)] * 6)
