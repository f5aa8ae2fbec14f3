import numpy as np
import pytest
from model_samples import ALPHA, TRIALS, build_design, compute_speaker, make_model, predict
from support import build_model_spec, predict_at

from rsa_models import Choice, InputError, Parameter, Variant, rsa


def predict_with(transform):
    return {"predict": lambda design, parameters: {"listener": transform(compute_speaker(design, parameters))}}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (
            predict_with(lambda speaker: rsa.normalize(speaker, "stat")),
            r"(?s)test_validation.py, line \d+.*no dimension 'stat'",
        ),
        (
            predict_with(lambda speaker: speaker),
            "For utterance = some: the prediction 'listener' sums to 2.* over 'state'",
        ),
        (predict_with(lambda speaker: speaker * np.log(speaker - 2)), "is NaN"),
        (predict_with(lambda speaker: speaker.sum("state")), r"over 'state', but its dimensions are \['utterance'\]"),
        (predict_with(lambda speaker: rsa.normalize(speaker, "state").sel(state=[0, 1, 2, 3])), "not on PyTensor"),
        (
            predict_with(lambda speaker: rsa.normalize(speaker + speaker.sum(), "state")),
            "another value in the PyMC model",
        ),
        ({"predict": lambda design, parameters: parameters["alfa"]}, "Did you mean 'alpha'"),
        ({"responses": {"answer": Choice("listner", over="state")}}, "Did you mean 'listener'"),
        ({"responses": {"Answer": Choice("listener", over="state")}}, "lower-case identifier"),
        ({"build_design": lambda items: items["item"]}, "The study has no `items`"),
        (
            {"build_design": lambda items: build_design(items).where(lambda x: x["state"] > 0)},
            "NaN or infinite at utterance = none",
        ),
        ({"parameters": [ALPHA, Parameter("cost", "log", (0.1, 2), dims="word")]}, "'word' is not a dimension"),
        ({"variants": {"both": Variant("", mixed_with=("full", "ful"))}}, "Did you mean 'full'"),
    ],
)
def test_a_mistake_is_named_in_the_models_terms(fields, message):
    with pytest.raises(InputError, match=message):
        build_model_spec(make_model(**fields), TRIALS)


def test_an_impossible_response_is_noted_with_a_lapse_and_refused_without():
    trials = TRIALS.assign(answer=[2, 3, 0, 3, 3, 3])
    assert list(build_model_spec(make_model(), trials).trial_model.notes.index) == [2]
    with pytest.raises(InputError, match=r"Row 3 \(utterance = some\).*answer = 0 a probability of 0"):
        build_model_spec(make_model(responses={"answer": Choice("listener", over="state", lapse=False)}), trials)


def test_a_variant_replaces_predict_and_adds_a_vector_parameter():
    def predict_with_prior(design, parameters):
        return {"listener": rsa.normalize(predict(design, parameters)["listener"] * parameters["prior"], "state")}

    prior = Parameter("prior", "simplex", (0.1, 10), dims="state")
    model = make_model(variants={"biased": Variant("", predict=predict_with_prior, parameters=(prior,))})
    fitted = build_model_spec(model, TRIALS, "biased").population.parameters
    assert [each.name for each in fitted] == ["alpha", "lapse", "prior[0]", "prior[1]", "prior[2]", "prior[3]"]


@pytest.mark.parametrize("name", ["offset", "share", "answer"])
def test_a_reserved_parameter_name_is_refused(name):
    with pytest.raises(InputError, match="is reserved"):
        make_model(parameters=[Parameter(name, "log", (1, 2))])


def test_a_condition_that_a_configured_constant_rules_out_is_uniform():
    model = make_model(
        predict=lambda design, parameters: {
            "listener": rsa.normalize(
                design["meaning"] * (parameters["alpha"] + (design["meaning"].sum("state") < 2)), "state"
            )
        }
    )
    model_spec = build_model_spec(model, TRIALS, priors={"alpha": {"fixed": 0}})
    assert (predict_at(model_spec)[0][:, 0] == 0.25).all()
