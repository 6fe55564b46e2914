"""The C is compiled and run, and the table of breakpoints is interpolated, outside approxlab."""

import ctypes
import io
import subprocess

import numpy as np
import pytest

from approxlab import Refusal, approximate
from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from truth import ACTIVATIONS, shallow, values

random = np.random.default_rng(1)
GCC = ["gcc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror", "-shared", "-fPIC"]


def exported(network, format_, **fields):
    return export(ExportRequest(network=network, format=format_, **fields)).content.decode()


def run(source, x, folder):
    (folder / "f.c").write_text(source)
    subprocess.run([*GCC, "f.c", "-o", "f.so", "-lm"], cwd=folder, check=True)
    f = ctypes.CDLL(str(folder / "f.so")).f
    f.restype = ctypes.c_double
    return np.array([f((ctypes.c_double * len(row))(*row)) for row in x])


def layered(inputs, activations, nodes=5):
    sizes = [inputs, *[nodes] * len(activations), 1]
    return {
        "layers": [
            {"weights": random.normal(size=(m, n)).tolist(), "biases": random.normal(size=m).tolist(), "activation": a}
            for n, m, a in zip(sizes, sizes[1:], [*activations, "identity"], strict=False)
        ]
    }


TABLES = [["relu"], ["leaky-relu"], ["relu", "identity", "leaky-relu", "relu"]]


@pytest.mark.parametrize("activations", TABLES, ids=str)
def test_relus_of_one_variable_become_a_table_that_is_the_network(activations, tmp_path):
    network, x = layered(1, activations), np.sinh(np.linspace(-8, 8, 801))[:, None]
    source = exported(network, "c", domain=[[-1, 2]])
    assert "while" in source
    assert "weights" not in source
    assert run(source, x, tmp_path) == pytest.approx(values(network, x), rel=1e-11, abs=1e-12)
    table = np.genfromtxt(io.StringIO(exported(network, "breakpoints", domain=[[-1, 2]])), delimiter=",", names=True)
    x = np.linspace(-1, 2, 500)
    assert (table["x"][0], table["x"][-1]) == (-1, 2)
    assert np.interp(x, table["x"], table["y"]) == pytest.approx(values(network, x[:, None]), abs=1e-12)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_the_layers_in_c_give_the_same_values(name, tmp_path):
    network, x = layered(2, [name]), random.random((30, 2))
    assert run(exported(network, "c"), x, tmp_path) == pytest.approx(values(network, x), rel=1e-12, abs=1e-12)


@pytest.mark.parametrize(
    "formula",
    [
        "sin(x)/x",
        "3",
        "besselj(2, 9x) + besseli(1, x) + gamma(x^2 + 1) + erfc(x) + atan2(x, -2) + asinh(x)",
        "where(x > 0 and x <= 1, -x^2, sign(x)) + min(x, 1) + ln(2 + cos(x))",
    ],
)
def test_typed_activations_in_c(formula, tmp_path):
    network, x = shallow({"formula": formula}, [1.0], [0.0], [1.0]), np.arange(-20, 21)[:, None] * 0.0937
    assert run(exported(network, "c"), x, tmp_path) == pytest.approx(NetworkSpec(**network)(x), abs=1e-11)


def test_a_sparse_layer_in_c(tmp_path):
    network = layered(2, ["relu", "tanh"], 70)
    network["layers"][1]["weights"] = np.diag(random.normal(size=70)).tolist()
    source, x = exported(network, "c"), random.random((20, 2))
    assert "columns_2" in source
    assert run(source, x, tmp_path) == pytest.approx(values(network, x), abs=1e-12)


def test_the_header_states_the_domain_and_an_error_that_the_code_keeps(tmp_path):
    target = {"formula": "exp(x)", "domain": [[-8, 0]]}
    network = approximate(target=target, norm="relative", width=17).network.model_dump()
    source, x = exported(network, "c", target=target, norm="relative"), np.linspace(-8, 0, 4001)
    stated = float(source.split("|f - g|/|g|: at most ")[1].split(",")[0])
    assert "-8.0 <= x[0] <= 0.0" in source
    assert 0.97 * stated < np.abs(run(source, x[:, None], tmp_path) / np.exp(x) - 1).max() <= stated


def test_no_text_ends_the_comment(tmp_path):
    network = shallow("relu", [1.0], [0.0], [2.0])
    source = exported(network, "c", inputs=["*/ #error /* **// *\\\n/ #error ??/ / \u202e *"])
    assert source.count("*/") == source.count("/*") == 2
    assert run(source, [[3.0]], tmp_path) == [6.0]


def test_what_is_no_table_is_refused():
    with pytest.raises(Refusal, match="Give a domain"):
        exported(layered(1, ["relu"]), "breakpoints")
    with pytest.raises(Refusal, match="Only a network of ReLUs"):
        exported(layered(1, ["tanh"]), "breakpoints", domain=[[0, 1]])
    with pytest.raises(Refusal, match="low below high"):
        exported(layered(1, ["relu"]), "c", domain=[[1, 0]])
