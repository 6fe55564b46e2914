"""Each format is run, or read back, outside approxlab's own evaluation."""

import csv
import json

import mpmath as mp
import numpy as np
import onnx
import onnxruntime
import pytest
from latex2mathml.converter import convert

from approxlab import Refusal, approximate
from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from approxlab.reading import read_formula
from truth import ACTIVATIONS, shallow, values

random = np.random.default_rng(0)
BESSEL = ["besselj(0, 30x)", "besselj(-3, 30x)", "besselj(40, 50x)", "besseli(-1, 3x)", "besseli(2, 3x)"]
REFLECTED = ["gamma(x/9 - 1.5)", "lgamma(x/9 - 2.5)", "atan2(x, x - 0.5)", "erfc(5x)"]
TYPED = [
    *BESSEL,
    *REFLECTED,
    "-x^2 + 2^x",
    "(x > 0 and x <= 1) or x < -1",
    "(-2)*x/(1+x^2) # import os",
    "3",
]


def layer_of(activation):
    return shallow(
        activation,
        random.uniform(-1, 1, (4, 2)),
        random.uniform(-1, 1, 4),
        random.normal(size=4) * [1, 1, 1e-7, 1],
        0.25,
    )


NETWORKS = {
    **{name: layer_of(name) for name in ACTIVATIONS},
    **{formula: layer_of({"formula": formula}) for formula in TYPED},
    "deep": approximate(target={"preset": "parabola"}, method="deep").network.model_dump(),
    "bumps": approximate("xy", method="bumps", width=40).network.model_dump(),
}


def exported(network, format_):
    return export(ExportRequest(network=network, format=format_)).content


def run(network, format_, x):
    content = exported(network, format_)
    if format_ == "onnx":
        return onnxruntime.InferenceSession(content).run(None, {"x": x})[0][:, 0]
    module = {}
    exec(compile(content, "network.py", "exec"), module)
    return np.asarray(module["f"](x))


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("format_", ["numpy", "torch", "onnx"])
def test_an_executable_export_gives_the_same_values(name, format_):
    if format_ == "torch":
        pytest.importorskip("torch")
    network = NETWORKS[name]
    x = random.random((40, len(network["layers"][0]["weights"][0])))
    expected = NetworkSpec(**network)(x) if name in TYPED else values(network, x)
    assert run(network, format_, x) == pytest.approx(expected, rel=1e-12, abs=1e-11)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_the_written_formats_hold_the_whole_network(name):
    network, x = NETWORKS[name], random.random((40, 2))
    assert read_formula(exported(network, "desmos").decode())(*x.T) == pytest.approx(values(network, x))
    assert json.loads(exported(network, "json")) == {"version": 1, "width": 4, **network}
    _, *rows = csv.reader(exported(network, "csv").decode().splitlines())
    hidden, output = network["layers"]
    assert [[float(cell) for cell in row[4:]] for row in rows] == hidden["weights"] + output["weights"]
    assert [float(row[3]) for row in rows] == hidden["biases"] + output["biases"]
    latex = exported(network, "latex").decode()
    assert all(repr(abs(float(bias))) in latex for bias in hidden["biases"])
    assert "<mtable" in convert(latex.partition("\n")[2])


@pytest.mark.parametrize(("name", "operator"), [("relu", "Relu"), ("sigmoid", "Sigmoid"), ("tanh", "Tanh")])
def test_onnx_has_only_the_operators_that_verifiers_load(name, operator):
    model = onnx.load_from_string(exported(NETWORKS[name], "onnx"))
    onnx.checker.check_model(model, full_check=True)
    assert [node.op_type for node in model.graph.node] == ["Gemm", operator, "Gemm"]


def test_desmos_gets_a_line_for_each_node_of_a_deep_network():
    *nodes, last = exported(NETWORKS["deep"], "desmos").decode().splitlines()
    assert len(nodes) == NETWORKS["deep"]["width"]
    assert last.startswith(r"f\left(x\right)=")


@pytest.mark.parametrize("format_", ["numpy", "torch", "latex", "desmos", "csv"])
def test_typed_text_never_reaches_code(format_):
    assert b"import os" not in exported(NETWORKS[TYPED[-2]], format_)


def test_what_a_format_cannot_express_is_refused():
    with pytest.raises(Refusal, match="one or two variables"):
        exported(shallow("relu", [[1, 2, 3]], [0], [1]), "desmos")
    with pytest.raises(Refusal, match=r"Desmos has no besseli.*json"):
        exported(NETWORKS[BESSEL[-1]], "desmos")


def alone(formula):
    return shallow({"formula": formula}, [1.0], [0.0], [1.0])


@pytest.mark.parametrize(
    ("formula", "format_", "written"),
    [
        ("gamma(x^2 + 1)", "latex", r"\Gamma\left(z^{2}+1\right)"),
        ("besselj(-1, x)", "latex", r"-J_{1}\left(z\right)"),
        ("atan2(x, 2)", "latex", r"\operatorname{atan2}\left(z,2\right)"),
        ("atan2(x, 2)", "desmos", r"\operatorname{arctan}\left(\left(x\right),2\right)"),
        ("gamma(x^2 + 1)", "desmos", r"+1-1\right)!"),
        ("sin(x)/x", "latex", r"\begin{cases} 1 & z=0 \\ \frac"),
    ],
)
def test_the_written_formats_spell_special_functions_and_holes(formula, format_, written):
    assert written in exported(alone(formula), format_).decode()


HOLES = {  # Where the hole is, and its limit.
    "sin(x)/x": (0, 1),
    "x/(1 - exp(-x))": (0, 1),
    "(1 - cos(x))/x^2": (0, 0.5),
    "where(x == 0, 0.5, (1 - cos(x))/x^2)": (0, 0.5),
    "sin(x - 1)/(x - 1)": (1, 1),
    "sin(x - 1/3)/(x - 1/3)": (1 / 3, 1),
    "sin(x + 200)/(x + 200)": (-200, 1),
    "x*ln(abs(x))": (0, 0),
    "sinh(x)/x": (0, 1),
    "erf(x)/x": (0, 2 / np.sqrt(np.pi)),
}


@pytest.mark.parametrize("formula", HOLES)
@pytest.mark.parametrize("format_", ["numpy", "torch", "onnx", "desmos"])
def test_a_hole_has_its_limit_and_the_same_values_beside_it(formula, format_):
    if format_ == "torch":
        pytest.importorskip("torch")
    (hole, limit), network = HOLES[formula], alone(formula)
    x = hole + np.append(0, np.outer([-1, 1], np.geomspace(1e-17, 3, 40)))
    if format_ == "desmos":
        found = read_formula(exported(network, "desmos").decode()).raw(x)
    else:
        found = run(network, format_, x[:, None])
    assert found[0] == pytest.approx(limit, abs=1e-7)
    assert found[0] == pytest.approx(NetworkSpec(**network)(x[:1])[0], abs=1e-12)
    assert found == pytest.approx(read_formula(formula)(x), abs=1e-10)


def test_a_hole_leaves_no_nan_in_a_gradient():
    torch = pytest.importorskip("torch")
    module = {}
    exec(exported(alone("sin(x)/x"), "torch"), module)
    x = torch.tensor([[0.0], [np.pi]], dtype=torch.float64, requires_grad=True)
    module["model"](x).sum().backward()
    assert x.grad[:, 0].tolist() == pytest.approx([0, -1 / np.pi])


@pytest.mark.parametrize("name", ["expm1", "log1p", "sinh", "asinh", "atanh", "asin", "atan", "erf", "erfc", "cos"])
def test_onnx_keeps_the_digits_of_small_values(name):
    x = {"erfc": [5.0, 25.0], "cos": [np.pi / 2, 1e6]}.get(name, [1e-20, -1e-9, 0.01, -0.9])
    expected = [float(getattr(mp, name)(each)) for each in x]
    assert run(alone(f"{name}(x)"), "onnx", np.array(x)[:, None]) == pytest.approx(expected, rel=1e-12, abs=0)
