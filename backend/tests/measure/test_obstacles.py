"""Where a proof is missing or loose, the warning gives the true reason."""

import pytest

from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import MeasureRequest
from approxlab.measure.proofs import branch_and_bound
from approxlab.measure.proofs.obstacles import LoosestBox, obstacle_at
from approxlab.operations.experiment import measure
from approxlab.targets.build import from_formula
from truth import shallow

LINE = shallow("relu", [1], [0], [1])
ZERO = shallow("relu", [1], [0], [0])


def line_with_cancelling_weights(size):
    return shallow("relu", [1, 1, 1], [1, 1, 0], [size, -size, 1])


def check(formula, network, code, reason):
    reply = measure(MeasureRequest(target=formula, network=network))
    [warning] = [warning for warning in reply.warnings if warning.code in ("unproven", "loose")]
    assert warning.code == code
    assert reason in warning.message
    if code == "loose":
        assert reply.proven_sup > 1.018 * reply.errors.sup
    else:
        assert reply.proven_sup is None


@pytest.mark.parametrize(
    ("formula", "network", "code", "reason"),
    [
        ("x", shallow({"formula": "tan(x)"}, [1], [1], [1e-30]), "unproven", "the activation has no bound"),
        ("x^2", line_with_cancelling_weights(1e15), "unproven", "too many digits in the network's large weights"),
        ("x^2", line_with_cancelling_weights(1e13), "loose", "too many digits in the network's large weights"),
        ("x", shallow("step", [3, 3], [-1, -1], [5, -5]), "unproven", "the network's steps"),
        ("step(x-0.3)", shallow("tanh", [1e18], [-3e17], [0.5], 0.5), "loose", "the network changes too much"),
        ("exp(-1e40(2x^2-1)^2)", ZERO, "unproven", "the target changes too much between neighbouring floats"),
        ("where(x==0, 1, x lgamma(1/x)/ln(2/x))", LINE, "unproven", "singular point near x = 0"),
    ],
)
def test_the_reason_is_named(formula, network, code, reason):
    check(formula, network, code, reason)


@pytest.mark.parametrize(
    ("formula", "network", "reason"),
    [
        ("x^2", shallow("cos", [1e3, 1e3, 1], [0, 0, 0], [10, -10, 1]), "ran out of its budget"),
        ("cos(1e6x)", shallow("cos", [1e6], [0], [1], 0.01), "more detail than the proof's budget"),
    ],
)
def test_the_budget_is_blamed_where_it_ran_out(monkeypatch, formula, network, reason):
    monkeypatch.setattr(branch_and_bound, "BUDGET", 100)
    check(formula, network, "unproven", reason)


def test_rounding_is_blamed_on_the_formula_if_that_rounds_more():
    box = LoosestBox(1e-12, 0.3, 0.31, "rounding")
    assert "digits in the formula" in obstacle_at(from_formula("(100+x)-100"), NetworkSpec(**LINE).built, box)


def test_a_front_between_two_floats_is_warned_of():
    formula = "tanh(1e17(x^2-2))"
    step = shallow("step", [1], [-(2**0.5)], [2], -1)
    reply = measure(MeasureRequest(target={"formula": formula, "domain": [[1, 2]]}, network=step))
    assert "unresolved" in [warning.code for warning in reply.warnings]
    assert reply.errors.sup == pytest.approx(2)
