"""The function that nutpie calls, against automatic gradients and against nutpie's own compiler."""

import ctypes

import numpy as np
import nutpie
import pytest
from graph_support import AutomaticTensors, draw_point, evaluate_in_python
from model_samples import TRIALS, make_model
from study_samples import build_sample_model
from support import build_model_spec

from rsa_models import Variant
from rsa_models.arrays import NUMPY
from rsa_models.compilation import numba_dispatch  # noqa: F401  (nutpie's compiler needs the kernels)
from rsa_models.compilation.program import Workspace
from rsa_models.inference import pymc_model
from rsa_models.inference.centring import Warp, build_initial_centring
from rsa_models.inference.log_density import LogDensity, build_nutpie_model
from rsa_models.inference.pymc_model import build_pymc_model

C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_uint64, *[ctypes.c_void_p] * 4)


def compile_model(model):
    return build_nutpie_model(Workspace(LogDensity(model).compile_program()), np.zeros)


def evaluate_machine_code(compiled, point, expected_code=0):
    gradient, value = np.empty(len(point)), np.empty(1)
    addresses = [array.ctypes.data for array in (point, gradient, value, compiled.user_data)]
    assert C_FUNCTION(compiled.compiled_logp_func.address)(len(point), *addresses) == expected_code
    return value[0], gradient


@pytest.mark.parametrize(
    ("name", "variant"), [("bets", "mixture"), ("choices", "textbook"), ("pads", "full"), ("clicks", "full")]
)
def test_compiled_gradients_equal_automatic_ones(name, variant, monkeypatch):
    model_spec = build_sample_model(name, variant)
    point = draw_point(model_spec)
    value, gradient = evaluate_machine_code(compile_model(build_pymc_model(model_spec)), point)
    monkeypatch.setattr(pymc_model, "Tensors", AutomaticTensors)
    expected_value, expected_gradient = evaluate_in_python(build_pymc_model(model_spec), point)
    assert value == pytest.approx(expected_value, rel=1e-9)
    assert gradient == pytest.approx(expected_gradient, rel=1e-7, abs=1e-7)


def test_a_model_with_a_single_parameter_compiles_and_reports_nan():
    variants = {"flat": Variant("", fixed={"alpha": 1})}
    model_spec = build_model_spec(make_model(variants=variants), TRIALS, "flat")
    model, point = build_pymc_model(model_spec), draw_point(model_spec)
    _, gradient = evaluate_machine_code(compile_model(model), point)
    assert gradient == pytest.approx(evaluate_in_python(model, point)[1])
    evaluate_machine_code(compile_model(model), point * np.nan, expected_code=4)


def test_the_machine_code_equals_nutpies():
    model_spec = build_sample_model("pads", "lesioned")
    model, point = build_pymc_model(model_spec), draw_point(model_spec)
    value, gradient = evaluate_machine_code(compile_model(model), point)
    expected_value, expected_gradient = evaluate_machine_code(nutpie.compile_pymc_model(model, var_names=[]), point)
    assert value == pytest.approx(expected_value, rel=1e-9)
    assert gradient == pytest.approx(expected_gradient, rel=1e-7, abs=1e-7)


def test_the_warp_is_a_change_of_variable():
    """The warped density is the plain one at the same values, times a Jacobian from finite differences."""
    model_spec = build_sample_model("pads")
    population, point = model_spec.population, 3 * draw_point(model_spec)
    warp, terms = Warp.from_population(population), point[: len(population.labels)]
    coordinates = build_initial_centring(population).compute_coordinates(NUMPY, population, terms)
    spread = population.compute_spreads(NUMPY, terms)

    def convert_to_plain_offsets(offsets):
        return coordinates.to_offsets(warp.to_values(NUMPY, coordinates.to_values(offsets), spread)[0])

    offsets = point[len(terms) :].reshape(population.participant_shape)
    derivatives = (convert_to_plain_offsets(offsets + 1e-5) - convert_to_plain_offsets(offsets - 1e-5)) / 2e-5
    plain, _ = evaluate_in_python(build_pymc_model(model_spec), np.append(terms, convert_to_plain_offsets(offsets)))
    warped, _ = evaluate_machine_code(compile_model(build_pymc_model(model_spec, warp=warp)), point)
    assert np.log(derivatives).sum() > 0.1
    assert warped == pytest.approx(plain + np.log(derivatives).sum(), abs=1e-5)
    assert warp.to_warped(warp.to_values(NUMPY, offsets, spread)[0], spread) == pytest.approx(offsets)
