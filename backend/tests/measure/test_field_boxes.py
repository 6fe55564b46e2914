"""In several variables, each box's bound holds against long double, and is near the truth on a small box."""

from itertools import pairwise

import numpy as np
import pytest

from approxlab.measure.proofs.affine_forms import plane_of
from approxlab.measure.proofs.bernstein import chebyshev_roots, peaks_of
from approxlab.measure.proofs.interpolation_model import interpolation_bounds
from approxlab.measure.proofs.models import Models
from approxlab.measure.proofs.relaxation import line_through
from approxlab.model.activations import IDENTITY, NAMED, typed_activation
from approxlab.model.network import Layer, Network
from approxlab.targets.build import from_formula
from benchmarks.audit.field_truth import target_values
from benchmarks.audit.networks import ACTIVATIONS

TYPED = {"abs(x)": np.abs, "x/(1+abs(x))": lambda z: z / (1 + np.abs(z)), "floor(x)": np.floor}
TYPED |= {
    "where(x>0, x, expm1(x))": lambda z: np.where(z > 0, z, np.expm1(z)),
    "sin(x)/x": lambda z: np.sinc(z / np.pi),
}
TRUE = ACTIVATIONS | TYPED
SMOOTH = "sin(3*x1)*cos(4*x2)"
ROUGH = ["abs(x1-x2)", "sqrt(x1)+sin(3*x2)", "x1^x2", "step(x1+x2-0.9)*x2", "max(x1*x2,0.3)", "x2*sin(9*x1)/x1"]
ROUGH += ["sin(9*sqrt(x1^2+x2^2))/sqrt(x1^2+x2^2)", "x1*ln(x1)*x2", "floor(3*x1)+x2^2", "sin(sqrt(abs(x1-0.5))+x2)"]


def activation_of(name):
    return NAMED.get(name) or typed_activation(name)


def random_network(name, sizes, random, scale=2.0):
    layers = [
        Layer(random.normal(size=(n, m)) * scale / m**0.5, random.normal(size=n), activation_of(name))
        for m, n in pairwise(sizes)
    ]
    return Network((*layers, Layer(random.normal(size=(1, sizes[-1])), random.normal(size=1), IDENTITY)))


def true_values(network, x):
    h = x.astype(np.longdouble)
    for layer in network.layers:
        h = TRUE[layer.activation.name or layer.activation.definition](h @ layer.weights.T + layer.biases)
    return h[..., 0]


def random_boxes(random, d, count=40, sizes=(-3, 0)):
    """Of many sizes and shapes. Some touch a face."""
    half = 10 ** random.uniform(*sizes, (count, 1)) * random.uniform(0.1, 0.5, (count, d))
    centre = random.uniform(-0.1, 1.1, (count, d)).clip(half, 1 - half)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)


def points_in(lo, hi, random, count=200):
    """Indexed by box and point. Many lie on faces and corners."""
    u = random.uniform(-0.25, 1.25, (len(lo), count, lo.shape[1])).clip(0, 1)
    return np.clip(lo[:, None] + u * (hi - lo)[:, None], lo[:, None], hi[:, None])


def worst_in(formula, network, x):
    target = target_values(formula, x.reshape(-1, x.shape[2])).reshape(x.shape[:2])
    return np.nanmax(np.abs(true_values(network, x) - target), axis=1)


def nearly_fitted(network, formula, random):
    """With its last layer fitted, so that the error is small beside all that a bound has to allow for."""
    x = h = random.random((300, network.dimension))
    for layer in network.layers[:-1]:
        h = layer.activation(h @ layer.matrix + layer.biases)
    a = np.linalg.lstsq(np.column_stack([h, h[:, 0] * 0 + 1]), target_values(formula, x).astype(float), rcond=1e-6)[0]
    return Network((*network.layers[:-1], Layer(a[None, :-1], a[-1:], IDENTITY)))


@pytest.mark.parametrize("name", TRUE)
@np.errstate(invalid="ignore")  # A jump has no slope.
def test_an_activation_keeps_to_its_line(name):
    random = np.random.default_rng(0)
    centre, reach = random.normal(size=(200, 1)) * 2, 10 ** random.uniform(-3, 0.7, (200, 1))
    line, steps = line_through(activation_of(name), centre, reach), reach * np.linspace(-1, 1, 41) * (1 - 1e-12)
    strays = np.abs(TRUE[name](centre.astype(np.longdouble) + steps) - line.value - line.slope * steps)
    assert (strays <= line.radius + 4e-16 * np.abs(line.value)).all()


@pytest.mark.parametrize("formula", [SMOOTH, *ROUGH])
def test_a_target_keeps_within_its_sag_of_its_corners(formula):
    random = np.random.default_rng(1)
    lo, hi = random_boxes(random, 2, 150, (-1.5, 0))
    lo, x = lo + 1e-30, points_in(lo + 1e-30, hi, random, 60)
    series, u = from_formula(formula).on_boxes.along_axes(lo, hi, 2), (x - lo[:, None]) / (hi - lo)[:, None]
    values, between = target_values(formula, x.reshape(-1, 2)).reshape(len(lo), -1), 0
    for corner in np.ndindex(2, 2):
        between += np.where(corner, u, 1 - u).prod(axis=2) * target_values(formula, np.where(corner, hi, lo))[:, None]
    below, above = (sag.sum(axis=1, keepdims=True) + 1e-12 for sag in series.sag)
    assert np.isfinite(below + above).all()
    assert ((between - below <= values) & (values <= between + above)).all()
    assert ((series.range.lo[:, None] <= values) & (values <= series.range.hi[:, None])).all()


CASES = [(name, (2, 24), SMOOTH) for name in TRUE if name != "identity"]
CASES += [(name, (2, 12), formula) for name in ("relu", "tanh") for formula in ROUGH]
CASES += [(name, (2, 8, 8, 16), SMOOTH) for name in ("relu", "leaky-relu", "tanh", "step", "abs(x)", "gelu")]
CASES += [(name, (d, 16), "+".join(f"x{i}*x{i + 1}" for i in range(1, d))) for name in ("relu", "tanh") for d in (3, 7)]


@pytest.mark.parametrize(("name", "sizes", "formula"), CASES)
def test_each_box_is_bounded(name, sizes, formula):
    random = np.random.default_rng(2)
    network = nearly_fitted(random_network(name, sizes, random), formula, random)
    lo, hi = random_boxes(random, sizes[0])
    worst = worst_in(formula, network, points_in(lo, hi, random))
    models = Models(from_formula(formula), network)
    # No effort goes into a box under the goal, nor into a grid for one far over it, so several goals are tried.
    upper = np.min([models.bounds(lo, hi, goal, 1.0).upper for goal in np.quantile(worst, [0.1, 0.9])], axis=0)
    assert (upper >= worst).all()
    assert np.median(upper / worst) < (1.1 if sizes[0] < 7 else 2)


@pytest.mark.parametrize("sign", ["", "-"])
def test_a_target_that_is_0_at_the_corners_is_bounded_by_its_sag(sign):
    zero = Network.shallow(NAMED["relu"], np.zeros((1, 2)), np.zeros(1), np.zeros(1), 0.0)
    models = Models(from_formula(f"{sign}(x*(1-x)+y*(1-y))"), zero)
    assert 0.5 <= models.bounds(np.zeros((1, 2)), np.ones((1, 2)), 0.0, 1.0).upper[0] < 0.501


@pytest.mark.parametrize("name", ["relu", "leaky-relu"])
def test_creases_inside_a_box_are_bounded_from_both_sides(name):
    random = np.random.default_rng(3)
    for _ in range(30):
        w, a = random.normal(size=(3, 2)), random.normal(size=3)
        network = Network.shallow(
            NAMED[name], w, -(w * random.uniform(0.4, 0.6, (3, 2))).sum(axis=1), a, random.normal()
        )
        lo, hi = random.uniform(0, 0.45, (6, 2)), random.uniform(0.55, 1, (6, 2))
        upper = Models(from_formula("0.01*x1*x2"), network).bounds(lo, hi, 0.0, 1.0).upper
        assert (upper >= worst_in("0.01*x1*x2", network, points_in(lo, hi, random))).all()


@pytest.mark.parametrize("sizes", [(2, 1), (2, 1, 1)])
def test_a_peak_between_the_interpolation_points_is_covered_by_the_remainder(sizes):
    """At the four roots these are all but 0, and the middle of the box is far from that."""
    field, (lo, hi) = from_formula("0*x1*x2"), np.array([[[0.0, 0.0]], [[1.0, 1.0]]])
    peak = Layer(np.array([[0.0, 12.0]]), np.array([-6.0]), NAMED["gaussian"])
    passing = [Layer(np.ones((1, 1)), np.zeros(1), NAMED["tanh"])] * (len(sizes) - 2)
    network = Network((peak, *passing, Layer(np.ones((1, 1)), np.zeros(1), IDENTITY)))
    for f, g in (
        (network, field),
        (Network.shallow(NAMED["tanh"], *[np.empty((0, 2))] * 3, 0), from_formula("0*x1+exp(-(12*x2-6)^2)")),
    ):
        with np.errstate(all="ignore"):
            assert 0.76 < interpolation_bounds(g, f, plane_of(f, lo, hi), lo, hi, 4, 1e30, 1.0)[0].upper[0] < np.inf


@pytest.mark.parametrize(
    ("name", "sizes"), [("relu", (2, 6)), ("tanh", (2, 6)), ("relu", (2, 6, 6)), ("tanh", (2, 6, 6))]
)
def test_rounding_is_allowed_for(name, sizes):
    """Each last node has a twin with the opposite huge weight, so float64 is off by far more than the true error."""
    random = np.random.default_rng(4)
    *first, last, output = random_network(name, sizes, random).layers
    twins = Layer(np.vstack([last.weights] * 2), np.append(last.biases, np.nextafter(last.biases, 9)), last.activation)
    network = Network((*first, twins, Layer(np.hstack([output.weights, -output.weights]) * 1e9, np.zeros(1), IDENTITY)))
    lo, hi = random_boxes(random, 2, sizes=(-13, -9))
    upper = Models(from_formula("0*x1*x2"), network).bounds(lo, hi, 1e-9, 1.0).upper
    assert (upper >= worst_in("0*x1*x2", network, points_in(lo, hi, random, 4))).all()
    assert upper.max() < 1e-2


@pytest.mark.parametrize("d", [1, 2, 3])
def test_the_peak_of_a_polynomial_is_found_and_bounded(d):
    top, roots = np.array([0.31, -0.62, 0.83])[:d], np.stack(np.meshgrid(*[chebyshev_roots(8)] * d, indexing="ij"), -1)
    peaks = peaks_of((12 - ((roots - top) ** 2).sum(axis=-1))[None], np.zeros(1), 0.0, 1.00001)
    assert peaks.height[0] <= 12 <= peaks.bound[0] <= 12.001
    assert peaks.place[0] == pytest.approx(top, abs=0.03)
