"""A seeded part of the audit, and checks of the audit itself: its truth is right, and it catches false replies."""

import copy
import math

import numpy as np
import pytest
from scipy import special

import approxlab
from benchmarks.audit.cases import textbook_cases
from benchmarks.audit.errors import true_errors
from benchmarks.audit.generator import generated_cases
from benchmarks.audit.judge import Judge, judge_refusal
from benchmarks.audit.target import Target
from benchmarks.audit.trial import try_case
from truth import shallow

INF = math.inf
TEXTBOOK = textbook_cases()


@pytest.mark.parametrize("case", [*TEXTBOOK[::43], *generated_cases(30)], ids=lambda case: case.id)
def test_no_number_is_false(case):
    outcome = try_case(case)
    assert [finding for finding in outcome.findings if finding.false] == [], outcome.request
    assert outcome.proven or case.family != "textbook", outcome.request


def test_the_audit_has_enough_distinct_formulas():
    assert len({case.formula for case in TEXTBOOK}) >= 300
    assert len({case.formula for case in generated_cases(300)}) == 300


@pytest.mark.parametrize(
    ("formula", "lo", "hi", "place", "values"),
    [
        ("(1+x)^(1/x)", 0, 1, "0", [math.e]),
        ("(1-sin(x))/cos(x)^2", 0, 3, "pi/2", [0.5, 0.5]),
        ("2+1/ln(abs(x-0.3)/5)", 0, 1, "0.3", [2, 2]),
        ("1+abs(x^2-2)^0.1", 0, 3, "sqrt(2)", [1, 1, 1]),
        ("where(x==0.3, 7, atan(1/(x-0.3)))", 0, 1, "0.3", [-math.pi / 2, 7, math.pi / 2]),
        ("floor(x^2)", 1.1, 1.5, "sqrt(2)", [1, 2, 2]),
    ],
)
def test_the_truth_has_the_limits(formula, lo, hi, place, values):
    [found] = [spot for spot in Target(formula, lo, hi, (place,)).places if spot.sides[0].singular]
    assert found.values == pytest.approx(values, abs=1e-14)


@pytest.mark.parametrize(
    ("formula", "lo", "hi", "places", "variation", "slope", "curvature"),
    [
        ("sin(3*x)", 0, math.pi, (), 6, 3, 9),
        ("abs(x-7/9)", 0, 1, ("7/9",), 1, 1, INF),
        ("x^2*ln(x)", 0, 1, ("0",), 1 / math.e, 1, INF),
        ("x*ln(x)", 0, 1, ("0",), 2 / math.e, INF, INF),
        ("(x-0.3)*abs(x-0.3)", 0, 1, ("0.3",), 0.58, 1.4, 2),
        ("exp(x)/(1+exp(x))", -800, 800, (), 1, 0.25, 3**0.5 / 18),
        ("(1-cos(x))/x^2", 0, 0.1, ("0",), 4.16528e-4, 8.32778e-3, 1 / 12),
        ("cos(x)", -16 * math.pi, 16 * math.pi, (), 64, 1, 1),
        ("sqrt(x)", 1e-12, 1, (), 1 - 1e-6, 5e5, 2.5e17),
    ],
)
def test_the_truth_has_the_constants(formula, lo, hi, places, variation, slope, curvature):
    expected = {"total_variation": variation, "lipschitz": slope, "curvature": curvature}
    assert Target(formula, lo, hi, places).constants == pytest.approx(expected, rel=1e-4)


def test_the_truth_survives_cancellation():
    x = np.linspace(0, 26, 200)
    assert Target("exp(x^2)*(1-erf(x))", 0, 26)(x) == pytest.approx(special.erfcx(x), abs=1e-12)


@pytest.mark.parametrize(
    ("formula", "limit"),
    [("(sin(x)/x)^(1/x^2)", math.exp(-1 / 6)), ("1/x-1/(exp(x)-1)", 0.5), ("(sin(x)-x+x^3/6)/x^5", 1 / 120)],
)
def test_the_truth_holds_however_near_to_a_hole(formula, limit):
    target = Target(formula, 0, 1, ("0",))
    for x in ("1e-30", "1e-300", "1e-400"):
        assert target.exactly(np.longdouble(x)) == pytest.approx([limit], rel=1e-14)


# The float 0.3 is below 3/10, and the float 0.1 is above 1/10.
@pytest.mark.parametrize("place", ["0.3", "0.1"])
@pytest.mark.parametrize("way", [-1, 1])
def test_an_end_stands_for_the_place_that_rounds_to_it(place, way):
    ends = sorted([float(place), float(place) + way])
    target = Target(f"({way}*(x-{place}))^0.1", *ends, (place,))
    assert [spot.values for spot in target.places][::way] == [pytest.approx([0, 0]), pytest.approx([1, 1])]
    assert target.constants == pytest.approx({"total_variation": 1, "lipschitz": INF, "curvature": INF})


def test_the_true_error_includes_a_tip_between_two_floats():
    one = shallow("relu", [1], [0], [0], 1.0)
    assert true_errors(Target("abs(x^2-2)^0.1", 1, 2, ("sqrt(2)",)), one).sup == pytest.approx(1, abs=1e-15)


def test_only_steps_are_excused_beside_a_jump():
    target = Target("step(x-1/3)", 0, 1, ("1/3",))
    assert true_errors(target, shallow("step", [1], [-1 / 3 - 5e-13], [1])).sup < 1e-13
    assert true_errors(target, shallow("step", [1], [-1 / 3 - 2e-12], [1])).sup == pytest.approx(1)
    ramp = shallow("relu", [2.0**44] * 2, [-(2**44 // 3) - 1, -(2**44 // 3) - 2], [1, -1])
    assert true_errors(target, ramp).sup == pytest.approx(1)


def test_the_true_errors_of_a_chord():
    errors = true_errors(Target("x^2", 0, 1), shallow("relu", [1], [0], [1]))
    assert (errors.sup, errors.l2, errors.l1) == pytest.approx((1 / 4, 30**-0.5, 1 / 6), rel=1e-6)


HONEST = {
    "smooth": ("exp(x)", (), {"method": "grid", "activation": "relu", "epsilon": 0.01}),
    "steps": ("exp(x)", (), {"method": "random", "activation": "step", "width": 8}),
    "kink": ("abs(x-0.3)", ("0.3",), {"method": "grid", "activation": "relu", "width": 4}),
    "jump": ("x+step(x-0.5)", ("0.5",), {"width": 4}),
}
# The experiment, the field, what is done to it, and what the judge must then say.
DOCTORED = [
    ("smooth", "proven_sup", lambda proof: proof / 1.03, "proof too low"),
    ("smooth", "proven_sup", lambda proof: proof * 1.03, "proof too loose"),
    ("smooth", "errors.sup", lambda error: error * 0.98, "wrong sup"),
    ("smooth", "errors.sup", lambda error: error * 1.02, "wrong sup"),
    ("smooth", "errors.l2", lambda error: error * 1.05, "wrong l2"),
    ("smooth", "errors.l1", lambda error: error * 0.95, "wrong l1"),
    ("smooth", "guarantee.value", lambda bound: bound * 0.8, "guarantee broken"),
    ("smooth", "network.layers.1.biases.0", lambda bias: bias + 0.01, "epsilon missed"),
    ("smooth", "floor.value", lambda _: 0.02, "floor too high"),
    ("smooth", "floor.value", lambda floor: floor * 2, "floor too high"),
    ("steps", "floor.value", lambda floor: floor * 1.05, "floor too high"),
    ("smooth", "floor.statement", lambda _: "None, however wide, can get below that.", "false jump"),
    ("smooth", "details.largest_jump", lambda _: 1e-9, "false jump"),
    ("jump", "details.largest_jump", lambda _: 0.0, "missed jump"),
    ("jump", "network.layers.1.biases.0", lambda bias: bias + 2, "a constant beats best"),
    ("jump", "floor.value", lambda _: 0.1, "missed jump"),
    ("smooth", "details.lipschitz", lambda _: 2.718, "wrong lipschitz"),
    ("smooth", "details.total_variation", lambda total: total * 1.06, "wrong total_variation"),
    ("smooth", "details.infinite", lambda _: ["curvature"], "wrong curvature"),
    ("kink", "details", lambda details: details | {"infinite": [], "curvature": 0.0}, "wrong curvature"),
    ("smooth", "plot.target.7", lambda value: value + 1e-5, "wrong plot"),
    ("smooth", "warnings", lambda _: [{"code": "inconsistent", "message": ""}], "warned inconsistent"),
]


@pytest.fixture(scope="module")
def honest():
    found = {}
    for name, (formula, places, settings) in HONEST.items():
        request = {"target": formula, **settings}
        found[name] = Target(formula, 0.0, 1.0, places), request, approxlab.approximate(request).model_dump(mode="json")
    return found


def false_kinds(target, request, reply):
    return {finding.kind for finding in Judge(target, request, reply).findings() if finding.false}


@pytest.mark.parametrize(("name", "path", "change", "kind"), DOCTORED)
def test_a_doctored_reply_is_caught(honest, name, path, change, kind):
    target, request, reply = honest[name]
    assert not false_kinds(target, request, reply)
    holder = doctored = copy.deepcopy(reply)
    *outer, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in outer:
        holder = holder[key]
    holder[last] = change(holder[last])
    assert kind in false_kinds(target, request, doctored)


def test_a_huge_rounding_level_excuses_nothing(honest):
    target, request, reply = honest["smooth"]
    doctored = reply | {"proven_sup": 0.0, "details": reply["details"] | {"rounding_level": 1.0}}
    assert "proof too low" in false_kinds(target, request, doctored)


def test_a_refusal_needs_a_true_cause(honest):
    smooth, jump, grid = honest["smooth"][0], honest["jump"][0], {"method": "grid"}
    assert judge_refusal(smooth, grid, "undefined", "The formula is undefined at x = 0.").false
    assert judge_refusal(smooth, grid, "unreachable", "The target jumps.").false
    assert not judge_refusal(jump, grid, "unreachable", "The target jumps.").false
