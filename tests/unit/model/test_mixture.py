import numpy as np
import pytest
from model_samples import TRIALS, make_model
from support import broadcast_values, build_model_spec, build_prior_fit

from rsa_models import Variant
from rsa_models.model.estimates import compute_population_values

VARIANTS = {
    "weak": Variant("", fixed={"alpha": 0.1}),
    "strong": Variant("", fixed={"alpha": 9}),
    "types": Variant("", mixed_with=("weak", "strong")),
}


def test_three_types_are_summed_out_for_each_participant():
    model = make_model(variants=VARIANTS)
    values = {"alpha": 1.5, "lapse": 0.1, "share[full]": 2, "share[weak]": 5, "share[strong]": 3}

    def compute_scores(name):
        model_spec = build_model_spec(model, TRIALS, name)
        return model_spec.compute_log_likelihood(broadcast_values(model_spec, values))

    likelihoods = np.exp([compute_scores(name).by_trial for name in ("full", "weak", "strong")]).reshape(3, 3, 2)
    shares = np.array([0.2, 0.5, 0.3])
    joint, mixture = shares[:, None] * likelihoods.prod(axis=-1), compute_scores("types")
    assert mixture.total == pytest.approx(np.log(joint.sum(axis=0)).sum())
    assert mixture.component_probabilities == pytest.approx(joint / joint.sum(axis=0))
    other_trial = np.tensordot(shares, likelihoods[..., ::-1], 1)
    assert np.exp(mixture.by_trial) == pytest.approx((joint.sum(axis=0)[:, None] / other_trial).ravel())


def test_reported_shares_and_type_probabilities_sum_to_1():
    fit = build_prior_fit(build_model_spec(make_model(variants=VARIANTS), TRIALS, "types"))
    assert fit.parameters.query("parameter.str.startswith('share')")["mean"].sum() == pytest.approx(1)
    assert fit.types.groupby("participant")["probability"].sum().to_numpy() == pytest.approx([1, 1, 1])
    assert list(fit.types["type"].unique()) == ["full", "weak", "strong"]


def test_a_share_that_is_set_is_the_share_that_is_reported():
    population = build_model_spec(make_model(variants=VARIANTS), TRIALS, "types").population
    values = compute_population_values(population, population.set_terms(population.prior_mean, {"share[weak]": 0.7}))
    assert [values[f"share[{name}]"] for name in ("full", "weak", "strong")] == pytest.approx([0.15, 0.7, 0.15])
