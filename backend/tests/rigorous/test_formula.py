import math
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from approxlab.reading import read_formula
from approxlab.refusal import Refusal

TYPED = [
    ("-x^2", 3, -9),
    ("x^2+1", 3, 10),
    ("2^3^x", 2, 512),
    ("2^-x*4", 1, 2),
    ("x^(-2)", 4, 0.0625),
    ("(x)(2)+1", 3, 7),
    ("1/2x", 4, 2),
    ("-1/2x", 4, -2),
    ("2.5e-3*x", 2, 0.005),
    ("2e^x", 0, 2),
    ("3", 0.5, 3),
    ("sin(x)^2", math.pi / 6, 0.25),
    ("sin^2(x)", math.pi / 6, 0.25),
    ("sin^-1(x)", 0.5, math.pi / 6),
    ("sin x cos x", math.pi / 4, 0.5),
    ("sin 2x", math.pi / 4, 1),
    ("3xsin(πx)", 0.5, 1.5),
    ("e^-x^2", 1, 1 / math.e),
    ("3⋅x−1", 2, 5),
    ("x²+√x", 4, 18),
    ("||x|-1|", -0.25, 0.75),
    ("|x||x-1|", 3, 6),
    ("cbrt(x)", -8, -2),
    ("SIN(PI*X)", 0.5, 1),
    ("max(x, 1-x)", 0.2, 0.8),
    ("(x>=0.5)", 0.5, 1),
    ("0 < x < 1", 2, 0),
    ("(x>0 & x<1) + π # a note", 0.5, 1 + math.pi),
    ("softplus(x)", 800, 800),
    ("y = 2t + 1", 3, 7),
]
HOLES = [("sin(x)/x", 0, 1), ("x*log(x)", 0, 0), ("x sin(1/x)", 0, 0), ("(x^2-1)/(x-1)", 1, 2)]


def value(text, x):
    return read_formula(text)(np.array([float(x)]))[0]


@pytest.mark.parametrize(("text", "x", "expected"), TYPED + HOLES)
def test_a_formula_means_what_a_person_means_by_it(text, x, expected):
    assert value(text, x) == pytest.approx(expected, rel=1e-12, abs=1e-12)


@pytest.mark.parametrize(("text", "x", "expected"), TYPED)
def test_the_reading_reads_back_as_the_same_function(text, x, expected):
    formula = read_formula(text)
    assert value(formula.text, x) == pytest.approx(expected, rel=1e-12)
    assert ElementTree.fromstring(formula.mathml).tag == "math"


def test_the_reading_settles_an_ambiguous_fraction():
    assert read_formula("1/2x").text == "(1/2)·x"


@pytest.mark.parametrize(
    ("text", "says", "span"),
    [
        ("", "empty", (0, 0)),
        ("2*sin(x", "Unclosed bracket '('", (5, 6)),
        ("sinn(x)", "Did you mean sin?", (0, 4)),
        ("0,5*x", "decimal point", (1, 2)),
        ("x.__class__", "Unexpected text '.__class__'", (1, 11)),
        ("x +", "stops short", (3, 3)),
        ("a*x", "Unknown name 'a'", (0, 1)),
        ("1e999x", "too large", (0, 5)),
        ("9^9^9+x", "too large", None),
        ("x+1/0", "undefined", None),
        ("x" * 2001, "Shorten", None),
        ("(" * 200 + "x" + ")" * 200, "nests", (100, 101)),
    ],
)
def test_a_refusal_says_what_and_where(text, says, span):
    with pytest.raises(Refusal) as refusal:
        read_formula(text)
    assert says in refusal.value.message
    assert refusal.value.span == span


@pytest.mark.parametrize(
    ("text", "variables"), [("3", ("x",)), ("t^2", ("t",)), ("yx", ("x", "y")), ("x3", ("x1", "x2", "x3"))]
)
def test_variables(text, variables):
    assert read_formula(text).variables == variables


@settings(derandomize=True, max_examples=400, database=None, deadline=None)
@given(st.lists(st.sampled_from([*"x12.+-*/^()|,<=eπ² ", "sin", "max", "log"]), max_size=12).map("".join))
def test_any_text_is_refused_or_read_consistently(text):
    try:
        formula = read_formula(text)
    except Refusal:
        return
    point = [np.array([0.37])] * len(formula.variables)
    np.testing.assert_allclose(read_formula(formula.text)(*point), formula(*point), rtol=1e-9)


@pytest.mark.parametrize("text", ["⒈ 0.3", "①", "2⑳"])
def test_a_decorated_digit_is_not_a_variable(text):
    with pytest.raises(Refusal, match="digits 0 to 9"):
        read_formula(text)
