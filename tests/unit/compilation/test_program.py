"""Machine code against PyTensor's own Python implementation of the same graph."""

import numpy as np
import pytensor
import pytensor.tensor as pt
import pytest
from pytensor.compile.ops import wrap_py

from rsa_models.compilation.loops import PythonCall
from rsa_models.compilation.program import Program, Workspace
from rsa_models.compilation.rewrites import differentiate_log_density, simplify_graph

INDEX = np.array([4, 0, 0, 2, 2, 2, 2, 2, 1])
MATRIX = np.random.default_rng(0).normal(size=(20, 3))
# Each takes a matrix of 5 × 20 and a vector of 20.
NATIVE_GRAPHS = {
    "broadcast": lambda x, y: x * y / (2 + y**2) - pt.exp(x[:, :1]),
    "powers": lambda x, y: x**3 + abs(x) ** 0.3 + (1 + y**2) ** x,
    "short sum": lambda x, y: pt.sigmoid(x).sum(axis=0) * y,
    "long sum": lambda x, y: pt.softplus(x * y).sum(axis=1),
    "maximum": lambda x, y: x.max(axis=1) + x.min() + pt.maximum(x, y).max(axis=0).mean(),
    "softmax": lambda x, y: pt.special.softmax(x + y, axis=0) + pt.special.log_softmax(x, axis=1),
    "log-sum-exp": lambda x, y: pt.logsumexp(x, axis=0) + pt.logaddexp(y, x[0]),
    "slices": lambda x, y: x[::-2, 3:9].T + y[-3:],
    "gather": lambda x, y: pt.exp(x)[INDEX] * y[np.arange(20) % 3],
    "paired gather": lambda x, y: x[INDEX, INDEX[::-1]] * y[0],
    "scatter": lambda x, y: x[INDEX].inc(pt.exp(y)) * x,
    "two increments of one array": lambda x, y: (z := x[0].inc(y))[1].inc(y) * z[2].inc(y**2),
    "assignment": lambda x, y: x[1:3].set(y * 2)[4, ::2].set(0.5),
    "assignment to a repeated index": lambda x, y: x[INDEX].set(pt.exp(x[INDEX[::-1]]) * y),
    "reshape": lambda x, y: pt.exp(x.T).reshape((4, 25))[:, :20] * y,
    "concatenation": lambda x, y: pt.concatenate([x, pt.stack([y, y**2]), np.ones((1, 20))]) * pt.stack([y[0]]),
    "products": lambda x, y: (x @ MATRIX).sum(axis=1) * (x @ y) + y @ y,
    "conditions": lambda x, y: pt.where((x > 0) & ~(y > x) | pt.eq(y, 9), pt.clip(x, 0.2, 0.9), pt.sign(y) * x),
    "count": lambda x, y: (x > 0).sum(axis=0) * y + pt.neq(x, y) * pt.sqrt(1 + x**2),
    "repeat": lambda x, y: pt.repeat(x[:, :10], 2, axis=1) * pt.ones_like(y) * pt.log1p(y**2),
    "empty": lambda x, y: x[:0].sum(axis=0) + y,
}
PYTHON_GRAPHS = {
    "special functions": lambda x, y: pt.gammaln(1 + x**2) + pt.erf(y) * pt.tanh(x),
    "cumulative sum": lambda x, y: pt.cumsum(x * y, axis=1) + x.prod(axis=0),
    "inverse": lambda x, y: pt.linalg.inv(x[:, :5]) @ y[:5],
    "computed index": lambda x, y: x[:, y.argmax()] * pt.floor(y[:5]),
}


def evaluate_machine_code(inputs, outputs, values):
    program = Program({each: value.shape for each, value in zip(inputs, values, strict=True)}, outputs)
    return Workspace(program).compute_outputs(*values), any(isinstance(each, PythonCall) for each in program.statements)


@pytest.mark.parametrize("name", [*NATIVE_GRAPHS, *PYTHON_GRAPHS])
def test_values_and_gradients_equal_pytensors(name):
    inputs, rng = [pt.matrix(shape=(5, 20)), pt.vector(shape=(20,))], np.random.default_rng(1)
    values = [rng.normal(size=each.type.shape) for each in inputs]
    output = (NATIVE_GRAPHS | PYTHON_GRAPHS)[name](*inputs)
    total = pt.sqr(pt.sigmoid(output) - 0.3).sum()
    expected = pytensor.function(
        inputs, [output, total, *pt.grad(total, inputs)], mode=pytensor.compile.Mode("py", None)
    )(*values)
    outputs = [*simplify_graph([output]), *differentiate_log_density(total, inputs)]
    actual, uses_python = evaluate_machine_code(inputs, outputs, values)
    for actual_array, expected_array in zip(actual, expected, strict=True):
        assert actual_array == pytest.approx(expected_array, rel=1e-11, abs=1e-12)
    assert uses_python == (name in PYTHON_GRAPHS)


@pytest.mark.parametrize("name", ["exp", "log", "log1p", "sigmoid", "softplus"])
def test_elementary_functions_are_accurate_over_the_whole_range(name):
    rng = np.random.default_rng(0)
    magnitudes = np.concatenate(
        [10 ** rng.uniform(-320, 308, 5000), rng.uniform(0, 700, 5000), rng.uniform(0, 2, 5000)]
    )
    values = np.concatenate([magnitudes, -magnitudes, [0, 1, -1, np.inf, -np.inf, np.nan, -1e30]])
    x = pt.vector()
    (actual,), _ = evaluate_machine_code([x], [getattr(pt, name)(x)], [values])
    with np.errstate(all="ignore"):
        references = {"sigmoid": lambda x: 1 / (1 + np.exp(-x)), "softplus": lambda x: np.logaddexp(0, x)}
        expected = references.get(name, getattr(np, name, None))(values)
    np.testing.assert_allclose(actual, expected, rtol=2e-15, atol=1e-307)


def test_an_error_of_a_python_operation_reaches_the_caller():
    @wrap_py([pt.dvector], [pt.dvector])
    def require_non_positive(values):
        if (values > 0).any():
            raise ValueError("values must not be positive")
        return values.copy()

    x = pt.dvector()
    with pytest.raises(ValueError, match="must not be positive"):
        evaluate_machine_code([x], [require_non_positive(x)], [np.ones(3)])


def test_a_shape_that_depends_on_the_inputs_is_refused():
    x = pt.vector()
    with pytest.raises(ValueError, match="must not depend on the parameters"):
        evaluate_machine_code([x], [x[x > 0].shape[0] * x], [np.ones(3)])
