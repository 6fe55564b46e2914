"""Each format is run, or read back, outside approxlab's own evaluation."""

import csv
import json

import numpy as np
import onnxruntime
import pytest
from latex2mathml.converter import convert

from approxlab import Refusal, approximate
from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from approxlab.formula import read_formula
from approxlab.formula.operations import FUNCTIONS
from truth import ACTIVATIONS, shallow, values

random = np.random.default_rng(0)
EVERY_FUNCTION = [
    f"{name}({', '.join(['x/9 + 1.5' if name == 'acosh' else 'x/9 + 0.5', '0.3', 'x'][: operation.arity or 3])})"
    for name, operation in FUNCTIONS.items()
    if name not in ("atan2", "gamma", "lgamma", "besselj", "besseli")
]
TYPED = [*EVERY_FUNCTION, "-x^2 + 2^x", "(x > 0 and x <= 1) or x < -1", "(-2)*x/(1+x^2) # import os", "3"]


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
