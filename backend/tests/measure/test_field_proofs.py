"""Whole proofs and floors in several variables, and proofs of deep networks, against errors known in closed form."""

import math

import numpy as np
import pytest

import approxlab
from approxlab.contract.requests import MeasureRequest
from approxlab.measure.proofs import box_search
from approxlab.measure.proofs.models import Models
from approxlab.measure.proofs.one_direction import prove_along_one_direction
from approxlab.operations.experiment import measure
from approxlab.targets.build import from_formula
from approxlab.targets.narrow_features import feature_points
from benchmarks.audit.field_cases import field_cases
from benchmarks.audit.field_judge import judged, try_field
from benchmarks.audit.networks import network_values

SPIKE = "exp(-((x-0.3123)^2+(y-0.7311)^2)/0.0005^2)"
QUICK = {"effort": "quick"}


def network_of(activation, *layers, c=0.0):
    *hidden, a = layers
    layers = [{"weights": w, "biases": b, "activation": activation} for w, b in hidden]
    return {"layers": [*layers, {"weights": [a], "biases": [c], "activation": "identity"}]}


def zero(d=2, activation="relu"):
    return network_of(activation, ([[0] * d], [0]), [0])


def measured(target, network):
    reply = measure(MeasureRequest(target=target, network=network))
    return reply, {warning.code: warning.message for warning in reply.warnings}


@pytest.mark.parametrize(
    ("formula", "network", "error"),
    [
        ("x*(1-x)*y*(1-y)", zero(), 1 / 16),
        ("x1*(1-x1)*x2*(1-x2)*sin(3x3)*sin(5x4)", zero(4, "tanh"), 1 / 16),
        (SPIKE, zero(), 1),
        ("sin(9sqrt((x-0.3)^2+(y-0.3)^2))/sqrt((x-0.3)^2+(y-0.3)^2)", zero(2, "tanh"), 9),
        ("x*ln(x)+y*ln(y)", zero(), 2 / math.e),
        ("x^y", network_of("relu", ([[0, 0]], [0]), [0], c=0.4), 0.6),
        # Two steps a millionth apart, which no sample falls between.
        ("0*x*y", network_of("step", ([[1, 0], [1, 0]], [-0.3, -0.300001]), [2, -2]), 2),
        # Steps on a face, and on top of each other, never rise inside the box.
        ("x*y/8", network_of("step", ([[1, 0], [1, 2], [1, 2]], [0, -1, -1]), [5, 3, -3], c=-5), 1 / 8),
        # A ridge of the network itself, 0.0002 wide.
        ("0*x*y", network_of("relu", ([[1, 2]] * 3, [-1.2999, -1.3, -1.3001]), [1e4, -2e4, 1e4]), 1),
        ("0*x*y", network_of("gaussian", ([[1e3, 0], [0, 1e3]], [-310, -720]), ([[1, 1]], [-2]), [1]), 1),
        ("0*x", network_of("tanh", ([[1e3], [1e3]], [-309, -311]), ([[1, -1]], [0]), [1]), math.tanh(2 * math.tanh(1))),
    ],
)
def test_the_proof_and_the_measurement_meet_the_true_error(formula, network, error):
    reply, warnings = measured(formula, network)
    assert error * (1 - 1e-11) <= reply.proven_sup <= 1.02 * error
    assert 0.98 * error <= reply.errors.sup <= error * (1 + 1e-9)
    assert not {"loose", "unproven"} & set(warnings)


@pytest.mark.parametrize("tilt", [0, 1e-8, 1e-3])
def test_one_direction_is_proven_as_a_curve(tilt):
    """The chords of u² at every quarter, for u = x1 + x2 + x3. A tilted node adds its error away from the diagonal."""
    w, b = [[1 + tilt, 1 - tilt, 1]] + [[1, 1, 1]] * 11, [-k / 4 for k in range(12)]
    network = MeasureRequest(target="x1*x2*x3", network=network_of("relu", (w, b), [0.25] + [0.5] * 11)).network.built
    found = prove_along_one_direction(from_formula("(x1+x2+x3)^2"), network, 1 / 64, 1e-6)
    assert found is None if tilt > 1e-6 else 1 / 64 + tilt / 4 <= found.bound <= 1.005 / 64
    assert prove_along_one_direction(from_formula("(x1+x2+x3)^2+0.001(x1-x2)"), network, 1 / 64, 1e-6) is None


def test_a_proof_does_not_lean_on_the_measurement():
    field, network = from_formula(SPIKE), MeasureRequest(target=SPIKE, network=zero()).network.built
    proof = box_search.prove_on_field(field, network, 0.0)
    assert 1 <= proof.bound <= 1.02
    assert proof.witness == pytest.approx([0.3123, 0.7311], abs=1e-4)


def test_a_proof_that_runs_out_of_budget_still_holds(monkeypatch):
    monkeypatch.setattr(box_search, "BUDGET", 1.0)
    reply, warnings = measured("sin(20x)^2*sin(21y)+cos(20x)^2*sin(21y)", zero())
    assert 1.02 < reply.proven_sup <= 3
    assert "budget" in warnings["loose"]


def test_a_hole_that_cannot_be_bounded_is_named():
    reply, warnings = measured("x*y/sqrt(x^2+y^2)", zero())
    assert reply.proven_sup is None
    assert "no bound on the formula near (0, 0)" in warnings["unproven"]


def test_an_exact_fit_of_a_kink_gets_a_loose_bound(monkeypatch):
    monkeypatch.setattr(box_search, "BUDGET", 1e8)
    reply, warnings = measured("max(x,y)", network_of("relu", ([[1, -1], [0, 1]], [0, 0]), [1, 1]))
    assert reply.errors.sup < 1e-15 < reply.proven_sup < 1e-2
    assert "kink" in warnings["loose"]


def test_each_tile_of_a_grid_network_is_bounded():
    reply = approxlab.approximate({"target": "1+sin(3x)*y", "method": "bumps", "width": 300})
    models = Models(from_formula("1+sin(3x)*y"), reply.network.built)
    lo, hi = models.first_boxes()
    upper, network = models.bounds(lo, hi, 0.0, 1.0).upper, reply.network.model_dump(mode="json")
    for x in (lo, hi, lo + 0.7 * (hi - lo)):
        assert (np.abs(network_values(network, x, float) - 1 - np.sin(3 * x[:, 0]) * x[:, 1]) <= upper).all()
    assert reply.errors.sup <= reply.proven_sup <= 1.02 * reply.errors.sup


def test_a_spike_gives_feature_points_and_a_smooth_field_gives_none():
    field = from_formula(f"x*y+{SPIKE}")
    assert field(feature_points(field)).max() > 1.2
    assert not len(feature_points(from_formula("sin(3x)cos(4y)")))


@pytest.mark.parametrize(
    ("formula", "activation", "floor"),
    [
        ("x*y", "relu", 1 / (8 * 5**2)),  # x² on the diagonal, in five pieces.
        ("x1+x2+x3", "step", 3 / (2 * 5)),
        ("x*y", "identity", 1 / 8),
        ("step(x+2y-1.3)", "tanh", 1 / 2),
    ],
)
def test_a_floor_comes_from_a_segment(formula, activation, floor):
    d = from_formula(formula).dimension
    reply, _ = measured(formula, network_of(activation, ([[1] * d] * 4, [0] * 4), [0] * 4))
    assert 0.98 * floor <= reply.floor.value <= floor
    assert "far from attained" in reply.floor.statement


def test_a_quick_fit_leaves_out_the_proof():
    reply = approxlab.approximate({"target": "x*y", "width": 4, "options": QUICK})
    assert (reply.proven_sup, reply.floor) == (None, None)


def test_epsilon_is_met_by_the_proof():
    error = approxlab.approximate({"target": "x*y", "width": 4, "options": QUICK}).errors.sup
    reply = approxlab.approximate({"target": "x*y", "epsilon": error * 1.0001, "options": QUICK})
    assert reply.proven_sup <= error * 1.0001


def test_two_stages_do_not_overlook_a_spike():
    with pytest.raises(approxlab.Refusal, match="Stage one failed"):
        approxlab.approximate({"target": f"x+{SPIKE}", "method": "two-stage", "epsilon": 0.2})
    reply = approxlab.approximate({"target": f"x+0.1{SPIKE}", "method": "two-stage", "epsilon": 0.3})
    assert 0.05 <= reply.details["stage_one"]["error"] <= 0.15
    assert reply.proven_sup <= reply.guarantee.value


@pytest.mark.parametrize("case", field_cases(4)[1:], ids=lambda case: case.id)
def test_the_audit_finds_no_false_number(case):
    outcome = try_field(case)
    assert [finding for finding in outcome.findings if finding.false] == [], outcome.request


def test_the_audit_catches_false_numbers():
    [case] = field_cases(1)
    request = case.request(1.0) | {"method": "random", "activation": "relu", "width": 8, "epsilon": None}
    reply = approxlab.approximate(request).model_dump(mode="json")
    sup = reply["errors"]["sup"]
    reply |= {"proven_sup": 0.99 * sup, "floor": {"value": 1.05 * sup}, "errors": reply["errors"] | {"sup": 0.9 * sup}}
    assert {finding.kind for finding in judged(case, request, reply)} == {
        "proof too low",
        "wrong sup",
        "floor too high",
    }


def test_a_search_that_is_closing_in_on_a_cones_tip_is_not_given_up():
    fit = approxlab.approximate("sqrt((x-0.5)^2+(y-0.5)^2)", width=64)
    assert fit.proven_sup <= 1.02 * fit.errors.sup
