"""An export is compared with the network in exact arithmetic, and with the error that it states."""

import re
import subprocess

import mpmath as mp
import numpy as np
import pytest

from approxlab import Refusal, measure_network
from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from approxlab.export.rounding import layers_rounding
from approxlab.model.knots import knots_of
from benchmarks.audit import exports, running
from benchmarks.audit.cases import Case
from truth import shallow


def exported(network, format_, **fields):
    return export(ExportRequest(network=network, format=format_, **fields)).content


def errors_of(values, network, x):
    with mp.workprec(running.BITS):
        exact = running.exact_values(network, x)
        return np.array([[abs(a - b), abs(b)] for a, b in zip(values.tolist(), exact, strict=True)], float).T


def random_network(random, inputs, activations, nodes=4, decades=0):
    def numbers(*shape):
        return (random.normal(size=shape) * 10 ** random.uniform(-decades, decades, shape)).tolist()

    sizes = [inputs, *[nodes] * len(activations), 1]
    kinds = [name if re.fullmatch("[a-z-]+", name) else {"formula": name} for name in [*activations, "identity"]]
    rows = zip(sizes, sizes[1:], kinds, strict=False)
    return {"layers": [{"weights": numbers(m, n), "biases": numbers(m), "activation": kind} for n, m, kind in rows]}


def sawtooth(layers):
    first = {"weights": [[1.0], [1.0]], "biases": [0.0, -0.5], "activation": "relu"}
    later = {"weights": [[2.0, -4.0]] * 2, "biases": [0.0, -0.5], "activation": "relu"}
    return {"layers": [first, *[later] * (layers - 1), {"weights": [[2, -4]], "biases": [0], "activation": "identity"}]}


@pytest.mark.parametrize(
    ("formula", "lo", "hi", "settings"),
    [
        ("x^0.1", 0, 1, {"activation": "relu", "width": 32, "options": {"depth": 2}}),
        ("exp(-x)", 0, 1e15, {"activation": "relu", "width": 16, "options": {"depth": 2}}),
        ("exp(-30*x)", 0, 1, {"activation": "relu", "width": 16, "norm": "relative"}),
        ("exp(x)", 0, 1, {"activation": "tanh", "width": 3, "norm": "relative"}),
    ],
)
def test_the_code_keeps_the_error_that_it_states(formula, lo, hi, settings, monkeypatch):
    monkeypatch.delitem(exports.RUNNERS, "torch", raising=False)  # It is slow to import.
    outcome = exports.try_case(Case("", "", formula, lo, hi, settings=settings))
    assert outcome.findings == []
    assert outcome.proven


def test_the_stated_error_includes_a_rounding_that_is_larger_than_the_proof():
    network = shallow("square", [1.0, 1.0], [1e6, -1e6], [0.25e-6, -0.25e-6])
    source, x = exported(network, "c", target="x"), np.linspace(0, 1, 500)[:, None]
    stated = float(re.search(rb"at most (\S+), proven", source)[1])
    assert 1e-11 < np.abs(running.run_c(source, x) - x[:, 0]).max() <= stated < 1e-7


@pytest.mark.parametrize("activations", [["relu"], ["leaky-relu", "relu"], ["relu"] * 3, ["step"]], ids=str)
@pytest.mark.parametrize("decades", [0, 30])
def test_a_table_keeps_every_digit_everywhere(activations, decades):
    network = random_network(np.random.default_rng(decades), 1, activations, 6, decades)
    source = exported(network, "c", domain=[[0, 1]])
    starts = np.array(re.findall(rb"^    \{(\S+),", source, re.MULTILINE), float)[1:]
    x = np.concatenate(
        [np.outer([-1, 1], np.geomspace(1e-70, 1e70, 40)).ravel(), starts, np.nextafter(starts, -np.inf)]
    )
    errors, sizes = errors_of(running.run_c(source, x[:, None], "fused"), network, x[:, None])
    assert (errors <= 1e-15 * sizes).all()


@pytest.mark.parametrize("dead", [1e-20, 1e-300, 5e-324])
def test_a_weight_that_training_left_near_zero_spoils_no_table(dead):
    source = exported(shallow("relu", [1.0, -1.0, dead], [0.0, 0.0, 0.5], [1.0, 1.0, 1.0]), "c", domain=[[0, 1]])
    assert b"pieces" in source
    assert running.run_c(source, np.array([[-2.0], [0.25]])).tolist() == [2.5, 0.75]


def test_a_steep_corner_between_two_floats_tilts_no_piece():
    network = shallow("relu", [3.0], [-3e8 - 1], [1e9])
    x = np.linspace(1e8, 1e8 + 0.33, 9)[:, None]
    assert not running.run_breakpoints(exported(network, "breakpoints", domain=[[1e8, 1e8 + 1]]), x).any()


def test_a_fixed_variable_is_not_rounded_into_a_table():
    w = 1e8 + 1
    network = shallow("relu", [[0.0, w], [1.0, 0.0]], [-w * w, 0.0], [1.0, 1.0])
    assert exported(network, "breakpoints", domain=[[0, 1], [w, w]]) == b"x,y\n0.0,1.0\n1.0,2.0\n"


@pytest.mark.parametrize("name", running.ACTIVATIONS)
def test_the_bound_on_rounding_holds_and_is_not_far_off(name):
    random = np.random.default_rng(len(name))
    network, centre = random_network(random, 2, [name, "tanh"]), np.array([1e6, -3e5])
    first = network["layers"][0]
    first["biases"] = (first["biases"] - np.array(first["weights"]) @ centre).tolist()  # The sums then cancel.
    x = centre + random.uniform(-1, 1, (30, 2))
    bound = layers_rounding(NetworkSpec(**network).built, np.add.outer(centre, [-1, 1]), 1e-8)
    assert errors_of(running.run_c(exported(network, "c"), x), network, x)[0].max() <= bound
    assert bound < (100 if name == "step" else 1e-5)


def test_code_whose_rounding_has_no_bound_carries_no_proof():
    network = shallow({"formula": "sin(x)/x"}, [1.0], [0.0], [1.0])
    source = exported(network, "c", target={"formula": "1-x^2/6", "domain": [[-1, 1]]})
    assert b"no upper bound is proven" in source
    assert b"at most" not in source


@pytest.mark.parametrize("flags", [["-Ddouble=float"], ["-U__DBL_MANT_DIG__", "-D__DBL_MANT_DIG__=24"]])
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_the_code_does_not_compile_with_a_short_double(activation, flags):
    source = exported(shallow(activation, [1.0], [0.0], [1.0]), "c")
    result = subprocess.run(["gcc", "-fsyntax-only", "-xc", *flags, "-"], input=source, capture_output=True)
    assert result.returncode
    assert re.search(rb"needs.a.64.bit.double", result.stderr)


REPEATING = {
    "sin(3πx)/sin(πx)": (1, lambda z: 1 + 2 * mp.cospi(2 * z)),
    "sin(2x)/sin(x)": (np.pi, lambda z: 2 * mp.cos(z)),
}


@pytest.mark.parametrize("formula", REPEATING)
def test_holes_that_repeat_are_filled_however_far_out(formula):
    (spacing, right), network = REPEATING[formula], shallow({"formula": formula}, [1.0], [0.0], [1.0])
    x = np.add.outer(np.array([0, 65, 111, -1234, 99_999]) * spacing, [0, 1e-13, -1e-9, 1e-5, 0.3]).reshape(-1, 1)
    expected = pytest.approx([float(right(mp.mpf(each))) for each in x[:, 0]], abs=1e-8)
    assert NetworkSpec(**network)(x) == expected
    for format_, run in {"c": running.run_c, "numpy": running.run_python, "onnx": running.run_onnx}.items():
        assert run(exported(network, format_), x) == expected


def test_holes_too_many_to_repair_are_right_in_the_network():
    network = NetworkSpec(**shallow({"formula": "sin(30πx)/sin(10πx)"}, [1.0], [0.0], [1.0]))
    assert network([40.3, 3.1 + 1e-12]) == pytest.approx([3, 3], abs=1e-9)


def test_holes_that_do_not_repeat_are_filled_or_refused():
    network = shallow({"formula": "sin(3πx/8)/sin(πx/8) + x"}, [1.0], [0.0], [1.0])
    assert NetworkSpec(**network)([888.0]) == pytest.approx(891)
    for fields in ({}, {"domain": [[0, 1000]]}):
        with pytest.raises(Refusal, match="holes without end"):
            exported(network, "numpy", **fields)
    inside, outside = running.run_python(exported(network, "numpy", domain=[[0, 20]]), np.array([16.0, 888.0]))
    assert inside == pytest.approx(19)
    assert np.isnan(outside)


@pytest.mark.parametrize("layers", [20, 30])
def test_a_sawtooth_with_too_many_pieces_is_refused_with_their_count(layers):
    with pytest.raises(Refusal, match=r"over 150,000 pieces.*131,072"):
        measure_network(NetworkSpec(**sawtooth(layers)), "x")


def test_a_sawtooth_has_its_exact_corners():
    x, y = running.breakpoints_in(exported(sawtooth(8), "breakpoints", domain=[[0, 1]]))
    assert (x.tolist(), y.tolist()) == ([k / 256 for k in range(257)], [k % 2 for k in range(257)])


def test_a_corner_just_beside_the_right_end_is_found():
    network = shallow("relu", [1.0], [1e-30], [1.0])
    network["layers"].insert(1, {"weights": [[1.0]], "biases": [0.0], "activation": "relu"})
    assert knots_of(NetworkSpec(**network).built, -1, 0)[0].tolist() == [-1, -1e-30, 0]
