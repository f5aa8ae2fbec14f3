import numpy as np
import pytest
from study_samples import STUDY_BUILDERS, build_sample_model
from support import make_study, simulate_dataset

from rsa_models import InputError, registry
from rsa_models.arrays import NUMPY
from rsa_models.schedule import select_distinct_variants


def list_fitted_names(model_spec):
    return [parameter.name for parameter in model_spec.population.parameters]


def make_own_study(tmp_path, model, variant_source):
    path = tmp_path / "variants.py"
    path.write_text(f"from rsa_models import Variant\nVARIANTS = {{'own': Variant('claim', {variant_source})}}")
    return make_study(model, own_variants=str(path))


def test_inactive_parameters_and_equivalent_variants_are_omitted():
    assert "alpha" not in list_fitted_names(build_sample_model("filtered", "literal"))
    assert "knowledge" not in list_fitted_names(build_sample_model("filtered"))
    assert not [each for each in build_sample_model("pads", "lesioned").population.parameters if each.theoretical]
    assert select_distinct_variants(*STUDY_BUILDERS["filtered"]())[1] == {
        "no_knowledge": "on these trials it equals full"
    }


@pytest.mark.parametrize(
    ("model", "fixed"),
    [
        ("common_ground", {"blind_spot_gain": 1, "referent_gain": 1}),
        ("implicature", {"lapse": 0.1, "prior_precision": 5}),
    ],
)
def test_a_variant_can_fix_response_parameters(tmp_path, model, fixed):
    study, data = make_own_study(tmp_path, model, f"fixed={fixed}"), simulate_dataset(model, 4)
    own, full = (registry.build_model(study, data, name) for name in ("own", "full"))
    assert set(list_fitted_names(full)) - set(list_fitted_names(own)) == set(fixed)
    assert "own" in select_distinct_variants(study, data)[0]
    values = full.compute_values(NUMPY, full.population.draw_state(np.random.default_rng(0)))
    expected = full.compute_log_likelihood(values | {name: np.full(4, value) for name, value in fixed.items()})
    assert own.compute_log_likelihood(values).total == pytest.approx(expected.total)


@pytest.mark.parametrize(
    ("model", "variant_source", "message"),
    [
        ("common_ground", "lambda trial: trial", "can set only `fixed`, `pooled` and `mixed_with`"),
        ("common_ground", "fixed={'referent': 1}", "'referent' is not a parameter"),
        ("implicature", "fixed={'base_rate': 1.5}", "base_rate must be from 0 to 1, got 1.5"),
        ("implicature", "mixed_with='literl'", "Did you mean 'literal'"),
        ("implicature", "mixed_with='pooled'", "neither pooled nor a mixture"),
    ],
)
def test_a_setting_that_would_have_no_effect_is_refused(tmp_path, model, variant_source, message):
    with pytest.raises(InputError, match=message):
        registry.build_model(make_own_study(tmp_path, model, variant_source), simulate_dataset(model, 4), "own")


def test_priors_can_share_or_fix_a_parameter():
    priors = {"lapse": {"ratio": "shared"}, "precision": {"fixed": 7}}
    model_spec = registry.build_model(
        make_study("implicature", priors=priors), simulate_dataset("implicature", 4), "full"
    )
    assert "lapse" in list_fitted_names(model_spec)
    assert "lapse" not in [parameter.name for parameter in model_spec.population.varying]
    assert model_spec.constants["precision"] == 7


@pytest.mark.parametrize("name", ["bets", "choices", "pads", "clicks"])
def test_every_lapse_varies_between_participants(name):
    lapses = [each for each in build_sample_model(name).population.parameters if each.name.endswith("lapse")]
    assert lapses and all(parameter.ratio for parameter in lapses)
