"""The final check: a number that fails it is withheld with a warning, and no number is ever adjusted."""

import math
from dataclasses import replace

import pytest

from approxlab import approximate, error_curve
from approxlab.contract.requests import MeasureRequest
from approxlab.measure import on_curve
from approxlab.measure.assessment import Floor, Guarantee, Score
from approxlab.measure.consistency import Claims, Tolerance, vetted
from approxlab.measure.errors import Errors
from approxlab.operations import error_curve as curves
from approxlab.operations import experiment
from truth import shallow

GRID = {"target": "x^2", "method": "grid", "activation": "relu"}
NUMBERS = ("errors", "floor", "proven_sup", "guarantee")
SCORE = Score(Errors(sup=1.0, l2=0.5, l1=0.25), rounding_level=1e-9, worst_at=(0.5,))
ASK = {
    "approximate": lambda: approximate(GRID, width=4),
    "measure": lambda: experiment.measure(MeasureRequest(target="x^2", network=shallow("relu", [1], [0], [1]))),
    "error-curve": lambda: error_curve(GRID, widths=[4]),
}


def doctor(monkeypatch, module, name, change):
    honest = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: change(honest(*arguments)))


def doctor_fit(monkeypatch, change):
    def with_doctored_method(found):
        method, task = found
        return replace(method, build=lambda task: change(method.build(task))), task

    for module in (experiment, curves):
        doctor(monkeypatch, module, "task_for", with_doctored_method)


def raise_the_floor(monkeypatch):
    for module in (experiment, curves):
        doctor(monkeypatch, module, "floor_for", lambda floor: replace(floor, value=10 * floor.value))


def lower_the_proof(monkeypatch):
    doctor(monkeypatch, on_curve, "prove", lambda proof: replace(proof, bound=0.97 * proof.bound))


def lower_the_guarantee(monkeypatch):
    doctor_fit(monkeypatch, lambda fit: replace(fit, guarantee=replace(fit.guarantee, value=fit.guarantee.value / 3)))


DOCTORS = {"floor": raise_the_floor, "proven_sup": lower_the_proof, "guarantee": lower_the_guarantee}


def numbers(reply):
    holder = reply.points[0] if hasattr(reply, "points") else reply
    return {name: getattr(holder, name) for name in NUMBERS if hasattr(holder, name)}


def codes(reply):
    return [warning.code for warning in reply.warnings]


@pytest.mark.usefixtures("inconsistency_expected")
@pytest.mark.parametrize(
    ("route", "number"),
    [
        *(("approximate", number) for number in DOCTORS),
        ("measure", "floor"),
        ("measure", "proven_sup"),
        ("error-curve", "floor"),
        ("error-curve", "guarantee"),
    ],
)
def test_a_doctored_number_is_withheld_and_the_others_stay(monkeypatch, route, number):
    honest = ASK[route]()
    assert None not in numbers(honest).values()
    assert codes(honest) == []
    DOCTORS[number](monkeypatch)
    reply = ASK[route]()
    assert numbers(reply) == numbers(honest) | {number: None}
    assert codes(reply) == ["inconsistent"]
    assert route != "approximate" or "withheld" in reply.explanation


@pytest.mark.usefixtures("inconsistency_expected")
def test_a_missed_epsilon_is_reported_with_the_true_error(monkeypatch):
    narrow = approximate(GRID, width=2)
    doctor_fit(monkeypatch, lambda fit: replace(fit, network=narrow.network.built, guarantee=None))
    reply = approximate(GRID, epsilon=0.001)
    assert (reply.errors, reply.proven_sup) == (narrow.errors, narrow.proven_sup)
    assert codes(reply) == ["inconsistent"]
    assert "misses ε = 0.001" in reply.warnings[0].message


def test_the_warning_fails_a_test_that_does_not_expect_it(monkeypatch):
    lower_the_proof(monkeypatch)
    with pytest.raises(pytest.fail.Exception, match="final check"):
        ASK["approximate"]()


def floor(value):
    return Claims(Floor("sup", value, ""), {})


def promise(norm, value, kind="worst-case"):
    return Claims(None, {}, Guarantee(norm, value, kind, ""))


@pytest.mark.parametrize(
    ("claims", "asked"),
    [
        (floor(1 + 5e-10), None),
        (Claims(None, {"sup": 1 - 5e-10}), None),
        (promise("sup", 1 - 5e-10), Tolerance(1 - 5e-10, "sup")),
        (promise("l2", 0.5), None),
        (promise("l1", 0.25), Tolerance(0.25, "sup")),
        (promise("l2", 0.1, "expected"), None),
        (Claims(None, {}), Tolerance(0.5, "l2")),
    ],
)
def test_rounding_the_promises_own_norm_and_averages_are_allowed_for(claims, asked):
    assert vetted(claims, SCORE, asked) == claims


@pytest.mark.usefixtures("inconsistency_expected")
@pytest.mark.parametrize(
    ("claims", "asked"),
    [
        (floor(1 + 2e-9), None),
        (floor(math.nan), None),
        (Claims(None, {"sup": 1 - 2e-9}), None),
        (Claims(None, {"sup": math.nan}), None),
        (promise("sup", 1 - 2e-9), None),
        (promise("sup", math.nan), None),
        (promise("l2", 0.49), None),
        (promise("l1", 0.24), None),
        (promise("l1", 0.3), Tolerance(0.24, "l1")),
        (Claims(None, {}), Tolerance(0.9, "sup")),
        (Claims(Floor("sup", 2.0, ""), {"sup": 0.5}, Guarantee("sup", 0.5, "worst-case", "")), Tolerance(0.5, "sup")),
    ],
)
def test_anything_more_is_withheld_with_one_warning(claims, asked):
    found = vetted(claims, SCORE, asked)
    assert (found.floor, found.proven.get("sup"), found.guarantee) == (None, None, None)
    assert [notice.code for notice in found.notices] == ["inconsistent"]
