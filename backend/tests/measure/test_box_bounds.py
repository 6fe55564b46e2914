"""Each box's bound in the proof, against mpmath's values of |f − g| inside that box."""

from functools import cache

import mpmath as mp
import numpy as np
import pytest

from approxlab import approximate
from approxlab.contract.networks import NetworkSpec
from approxlab.measure.proofs.branch_and_bound import box_bounds, prove
from approxlab.measure.proofs.network_enclosure import enclose_network
from approxlab.targets.build import from_formula
from benchmarks.audit.exact import Exact, constant
from truth import shallow

BITS = 200
ACTIVATIONS = {
    "step": lambda z: mp.mpf(z >= 0),
    "relu": lambda z: max(z, 0),
    "leaky-relu": lambda z: max(z, z / 100),
    "tanh": mp.tanh,
    "gelu": lambda z: z * mp.ncdf(z),
    "cos": mp.cos,
    "identity": lambda z: z,
}
# The formula, its interval, and its singular place or just a place to look closely.
TARGETS = {
    "smooth": ("sin(9*x)*exp(x)", -1, 1, "0.25"),
    "peak": ("1/(1+400*(x-0.37)^2)", 0, 1, "0.37"),
    "kink": ("abs(x-7/9)+sin(3*x)", 0, 1, "7/9"),
    "cusp": ("abs(x^2-2)^0.1", 0, 3, "sqrt(2)"),
    "jump": ("x+atan(1/(x-0.3))", 0, 1, "0.3"),
    "hole with patches": ("(1-sin(x))/cos(x)^2", 0, 3, "pi/2"),
    "hole with a zone": ("x*ln(abs(x))", -1, 2, "0"),
    "overflow": ("exp(x)/(1+exp(x))", -800, 800, "710"),
}
KINDS = ["step", "relu", "tanh", "deep"]


@pytest.fixture(autouse=True)
def infinite_radii_allowed():
    """As they are in `prove`."""
    with np.errstate(all="ignore"):
        yield


def output(network, x):
    values = [x]
    for layer in network["layers"]:
        rows = zip(layer["weights"], layer["biases"], strict=True)
        values = [ACTIVATIONS[layer["activation"]](mp.fdot(row, values) + bias) for row, bias in rows]
    return values[0]


def drawn(activation, lo, hi, depth=1):
    """Nodes of many steepnesses, which bend inside the interval."""
    random = np.random.default_rng(depth)
    w = random.choice([-1, 1], 4) * 10 ** random.uniform(0, 1.5, 4) / (hi - lo)
    network = shallow(activation, w, -w * random.uniform(lo, hi, 4), random.normal(size=4), 0.3)
    for _ in range(depth - 1):
        weights, biases = random.normal(size=(4, 4)).tolist(), random.normal(size=4).tolist()
        network["layers"].insert(-1, {"weights": weights, "biases": biases, "activation": activation})
    return network


def network_for(kind, formula, lo, hi):
    """A fitted network cancels most of g, so that the remainder and the rounding decide the bound."""
    if kind == "deep":
        return drawn("relu", lo, hi, depth=3)
    method = "random" if kind == "tanh" else "grid"
    target = {"formula": formula, "domain": [[lo, hi]]}
    return approximate(target=target, method=method, activation=kind, width=5).network.model_dump(mode="json")


def corners_of(network, lo, hi):
    first = network["layers"][0]
    corners = [-mp.mpf(b) / w for [w], b in zip(first["weights"], first["biases"], strict=True) if w]
    return [corner for corner in corners if lo < corner < hi]


def partitions(lo, hi, marks):
    """Wide boxes, boxes that close in on the first mark, a box around each mark, and single floats."""
    for count in (1, 3, 8):
        edges = np.linspace(lo, hi, count + 1)
        yield edges[:-1], edges[1:]
    closing = marks[0] + np.outer([-1, 1], (hi - lo) * np.array([0.03, 1e-4, 1e-9, 1e-15]))
    edges = np.unique(np.clip(np.append(closing, marks[0]), lo, hi))
    yield edges[:-1], edges[1:]
    for share in (1e-2, 1e-15):
        radius = (hi - lo) * share
        yield np.maximum(np.sort(marks) - radius, lo), np.minimum(np.sort(marks) + 2 * radius, hi)
    points = np.linspace(lo, hi, 14)[1:-1]
    yield points, points


def points_in(lo, hi, marks, count=7):
    even = [lo + (mp.mpf(hi) - lo) * k / (count - 1) for k in range(count)] if lo < hi else [mp.mpf(lo)]
    return even + [mark for mark in marks if lo < mark < hi]


@cache
def exactly(formula):
    return cache(Exact(formula).at)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", TARGETS)
def test_no_point_of_a_box_is_above_its_bound(name, kind):
    formula, lo, hi, place = TARGETS[name]
    curve, network, g = from_formula(formula, ((lo, hi),)), network_for(kind, formula, lo, hi), exactly(formula)
    built, order = NetworkSpec(**network).built, {"step": 2, "tanh": 7}.get(kind, 3)
    with mp.workprec(BITS):
        marks = [constant(place), *corners_of(network, lo, hi)]
        for left, right in partitions(lo, hi, np.array(marks, float)):
            bounds, at_centre, noise = box_bounds(curve, built, left, right, order)
            for a, b, bound in zip(left.tolist(), right.tolist(), bounds.tolist(), strict=True):
                # The float nearest to the place stands for the place.
                points = [marks[0] if x == float(marks[0]) else x for x in points_in(a, b, marks)]
                worst = max(abs(output(network, x) - g(x)) for x in points if g(x) is not None)
                assert worst <= bound, (a, b)
        # The last boxes are single floats, on which only rounding separates the bound from the truth.
        truth = np.array([abs(output(network, x) - g(x)) for x in map(mp.mpf, left)], float)
    assert (np.abs(at_centre - truth) <= noise + np.spacing(truth)).all()
    assert bounds == pytest.approx(truth, abs=1e-11 * max(1, np.abs(built.layers[-1].weights).sum()))


@pytest.mark.parametrize("order", [2, 3, 7])
def test_the_remainder_bounds_what_the_taylor_polynomial_cannot_see(order):
    """At the box's centre x^order has no coefficient below that order."""
    zero = NetworkSpec(**shallow("relu", [0], [0], [0])).built
    [bound], _, _ = box_bounds(from_formula(f"x^{order}", ((-1, 1),)), zero, np.array([-0.5]), np.array([0.5]), order)
    assert 0.5**order <= bound <= 0.5**order * (1 + 1e-12)


@pytest.mark.parametrize("top", [-0.9, -0.37, 0.11, 0.6])
def test_a_peak_anywhere_inside_a_box_is_bounded_closely(top):
    zero = NetworkSpec(**shallow("relu", [0], [0], [0])).built
    [bound], _, _ = box_bounds(from_formula(f"4-(x-{top})^2", ((-1, 1),)), zero, -np.ones(1), np.ones(1), 3)
    assert 4 <= bound <= 4.02


@pytest.mark.parametrize(
    ("activation", "depth"),
    [*((name, 1) for name in ACTIVATIONS), ("relu", 2), ("relu", 4), ("leaky-relu", 3)],
)
def test_a_networks_enclosure_holds_its_values_and_slopes(activation, depth):
    network = drawn(activation, -1, 2, depth)
    built, hair = NetworkSpec(**network).built, mp.ldexp(1, -80)
    with mp.workprec(BITS):
        marks = corners_of(network, -1, 2)
        for left, right in partitions(-1, 2, np.array(marks, float)):
            balls = enclose_network(built, left, right, 2)
            for box, (a, b) in enumerate(zip(left.tolist(), right.tolist(), strict=True)):
                (value, slope, _), (value_radius, slope_radius, _) = balls.mid[:, box], balls.rad[:, box]
                for x in points_in(a, b, marks, 4):
                    here = output(network, x)
                    assert not abs(here - value) > value_radius, (a, b)
                    if x < b:
                        quotient = (output(network, x + hair) - here) / hair
                        assert not abs(quotient - slope) > slope_radius + 1e-20, (a, b)


@pytest.mark.parametrize("measured", [0.0, 0.1, 0.2, 0.25])
def test_the_proof_does_not_rest_on_the_measurement(measured):
    """The chord of x² misses it by 1/4, at 1/2."""
    proof = prove(from_formula("x^2"), NetworkSpec(**shallow("relu", [1], [0], [1])).built, measured)
    assert 0.25 <= proof.bound <= 0.255
    assert proof.witness == (None if measured == 0.25 else pytest.approx(0.5, abs=0.05))


def test_the_proof_is_not_raised_to_the_measurement():
    assert prove(from_formula("x^2"), NetworkSpec(**shallow("relu", [1], [0], [1])).built, 3.0).bound < 0.26
