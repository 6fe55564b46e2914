"""A verdict claims only what is proven, and says so where a number is only measured."""

import re

import numpy as np
import pytest

import approxlab
from approxlab.contract.verdict import Purpose, Verdict
from approxlab.measure.assessment import Floor, Guarantee
from approxlab.measure.consistency import Claims
from approxlab.measure.errors import Errors
from approxlab.refusal import Notice


def said(kind="field", sup=0.12345, proven=None, floor=None, guarantee=None, loose=False, details=(), **purpose):
    """The part of the verdict that the page shows."""
    usual = {"rounding_level": 1e-15, "standard_deviation": 0.5, "float32_added": 0.0, "depth": 1}
    details = usual | {"shallow_floor": None, "shallow_floor_by_weights": None} | dict(details)
    claims, warnings = Claims(floor, {"sup": proven}, guarantee), [Notice("loose", "")] * loose
    wording = Verdict(kind, 8, Errors(sup, 0.05, 0.04), [0.5], claims, details, warnings, Purpose(**purpose)).wording()
    return f"{wording.claim} {wording.beside}"


def test_in_several_variables_it_says_whether_the_worst_error_is_proven_and_how_tightly():
    assert not re.search("proven|at most", said())
    assert "at most 0.125, proven" in said(proven=0.12401)
    assert "at least 0.123 and, by a loose proof, at most 0.9" in said(proven=0.9, loose=True)
    assert "None does better." in said(floor=Floor("sup", 0.01, "None does better."))


def test_a_draw_that_misses_epsilon_is_not_said_to_meet_it():
    expected = Guarantee("l2", 0.04, "expected", "")
    assert re.search("is missed in the RMS error.*on average", said(guarantee=expected, norm="l2", epsilon=0.04))
    assert "is met in the RMS error at the points tried" in said(guarantee=expected, norm="l2", epsilon=0.06)


@pytest.mark.parametrize("kind", ["curve", "field", "sampled"])
def test_an_epsilon_that_no_proof_meets_is_said_to_be_met_at_the_points_tried(kind):
    caveat = "ε = 0.2 is met at the points tried, with no proof."
    assert caveat in said(kind, epsilon=0.2)
    assert caveat in said(kind, proven=0.9, loose=True, epsilon=0.2)
    assert "no proof" not in said(kind, proven=0.125, epsilon=0.2)


def test_on_data_an_epsilon_is_met_at_the_fitted_points():
    x = np.linspace(0, 1, 30)
    assert "met at the fitted points, with no proof" in approxlab.approximate((x, x**2), epsilon=0.02).verdict


@pytest.mark.parametrize(
    ("sup", "proven", "by_weights", "words"),
    [
        (0.9, 1.01, 3, r"9\.9 times below .* nodes, and 2\.9 times below .* weights"),
        (0.9, 1, 1.05, "and just below"),
        (0.9, 1, 0.95, "but not proven to be below"),
        (0.9, 1, 0.5, "but not below"),
        (0.9, 1, None, "No floor is known for as many weights"),
        (0.9, None, 3, "It is not proven to be below"),
        (11, 12, 3, "It is not below"),
    ],
)
def test_a_gain_over_a_floor_is_claimed_only_where_it_is_proven_and_is_rounded_down(sup, proven, by_weights, words):
    floors = {"depth": 2, "shallow_floor": 10, "shallow_floor_by_weights": by_weights}
    assert re.search(words, said("curve", sup, proven, details=floors))


def test_the_reply_carries_the_verdict_that_python_prints():
    fit = approxlab.approximate("x^2", width=4)
    assert fit.model_dump()["verdict"] == fit.verdict == " ".join(line.strip() for line in repr(fit).splitlines()[1:])
    assert fit.verdict.startswith(f"{fit.wording.claim} {fit.wording.beside}")
    assert fit.proven_sup <= float(re.search(r"at most (\S+), proven", fit.verdict)[1]) <= 1.01 * fit.proven_sup


def test_the_error_curve_of_samples_shows_the_unseen_errors_and_no_slope():
    samples = {"formula": "sin(6x)", "samples": 20, "noise": 0.1, "holdout": 0.2}
    curve = approxlab.error_curve(samples, method="random", widths=[4, 64], trials=2)
    assert curve.rate is None
    assert re.search("At the fitted points.*held out.*true function", curve.verdict)
    assert "width^" not in curve.verdict
    assert [trace.name for trace in curve.plot().data] == ["fitted", "held out", "true"]


def test_an_error_curve_in_several_variables_says_that_it_is_not_proven():
    curve = approxlab.error_curve("x*y", widths=[1])
    assert "at the points tried, with no proof" in curve.verdict
    assert [notice.code for notice in curve.warnings] == ["estimated"]


@pytest.mark.parametrize(
    ("formula", "domain", "ending"),
    [
        ("x^2 * y", [(0, 1), (0.5, 0.5)], " Here y is fixed at 0.5."),
        ("x^2", [(0, 1), (2, 2)], " Here y is fixed at 2."),
        ("x1 + x2^2 + x3", [(3, 3), (0, 1), (0, 0)], " Here x1 is fixed at 3, x3 is fixed at 0."),
        ("x1^2 + x9", [(0, 1), *[(1, 1)] * 8], "x7 is fixed at 1, and 2 more."),
    ],
)
def test_it_names_the_fixed_variables(formula, domain, ending):
    assert approxlab.approximate(formula, domain=domain, width=2).wording.beside.endswith(ending)
