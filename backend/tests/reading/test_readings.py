"""A formula is read as its author meant it, or comes with both readings, or is refused with the real cause."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import special, stats

from approxlab.contract.requests import (
    ApproximateRequest,
    ErrorCurveRequest,
    FormulaRequest,
    MeasureRequest,
    TrainRequest,
)
from approxlab.operations.error_curve import trace
from approxlab.operations.evaluation import read
from approxlab.operations.experiment import measure, run
from approxlab.operations.training import snapshots
from approxlab.reading import read_formula
from approxlab.refusal import Refusal

E, PI = math.e, math.pi


def value(text, at):
    formula, at = read_formula(text), np.atleast_1d(at).astype(float)
    return formula(*at[: len(formula.variables), None])[0]


def reading(text):
    return read(FormulaRequest(formula=text))


def spellings(texts, at, expected):
    return [(text, at, expected) for text in texts.split("  ")]


INDEXED = [
    *spellings(
        r"x[0]**2 + x[1]  lambda x: x[0]**2 + x[1]  @(p) p(1).^2+p(2)  X[:,0]**2+X[:, 1]  x[...,0]**2+x[..., 1]"
        r"  x[:,[0]]**2+x[:,[1]]  x[:, 0:1]**2+x[:, 1:2]  x[[1]]^2+x[[2]]  function(v) v[1]^2+v[2]  X[,1]^2+X[,2]"
        r"  x_0^2+x_1  x0^2+x1  x₁²+x₂  u_{1}^2+u_{2}  \theta_1^2+\theta_2  t1^2+t2  X(:,1).^2+X(:,2)"
        r"  p => p[0]*p[0] + p[1]  pos[0]**2+pos[1]  lambda state: state[0]**2+state[1]  x[0,:]**2+x[1,:]"
        r"  theta[0]**2+theta[1]  a = p[0]; b = p[1]; a^2+b  f(\theta,\phi)=\theta^2+\phi",
        [3, 5],
        14,
    ),
    ("np.sin(x[:,[0]])*x[:,[1]]", [PI / 2, 5], 5),
    ("lambda x: x[1] - x[2]", [1, 5, 3], 2),
    (r"\sum_{i=1}^{2} i x_i x_{i+1}", [3, 5, 7], 85),
    ("2x[0]x[1]", [3, 5], 30),
    (r"\frac t2 + t[1-t]", 3, -4.5),
]
SPREADSHEET = [
    ("=MAX(A1;0,25)", 0.1, 0.25),
    ("=0,5*A1^2", 3, 4.5),
    ("=SIN(0,5*A1)+1,5E-1", PI, 1.15),
    ("=MAX(0,5*A1)", 2, 10),
    ("=MAX(A1,0,25)", 0.1, 25),
    ("=POWER(2,3*A1)", 1, 8),
    ("=WENN(A1>0,5;WURZEL(A1);0,25)", 4, 2),
    ("=ROUND(A1,2)", 0.126, 0.13),
    ("=ROUND(A1;-1)+ROUNDUP(A1;1)+ROUNDDOWN(A1;0)", -14.21, -10 - 14.3 - 14),
    ("=CEILING(A1,0.5)+FLOOR(A1,2)+MROUND(A1,5)", 3.1, 3.5 + 2 + 5),
    ("=ATAN2(A1,1)", 2, math.atan2(1, 2)),
    ("=ACOT(A1)", -1, 0.75 * PI),
    ("=FACT(A1)+GAMMALN(A1)+GAMMA(A1)", 3.5, 6 + math.lgamma(3.5) + math.gamma(3.5)),
    ("=-A1^3+1-A1^2", 2, -11),
    ("=IF(A1>0,A1)+A1%", -50, -0.5),
    ("=SUM(A1,1)*AVERAGE(A1,1,5)+Sheet1!B2", [3, 1], 13),
    ("=ROUND(A1*2,1) + $A$1", 0.33, 1.03),
    ("=IF(A1<0,0,1)", 2, 1),
    ("=X1-Y1", [5, 3], 2),
    ("=DEGREES(A1)", PI, 180),
]
DEFINED = [
    *spellings(
        "a = 2; a*x  a=2, a*x  a*x, a = 2  a x where a = 2  a = 2\nax  y = a*x; a = 2  a = 2; y = a*x"
        "  a = 2; f(x) = a*x  b = 1; a = 2b; a*x  a = 2; g = lambda x: a*x  lambda x, a=2: a*x"
        "  def f(x, a=2.0):\n return a*x  def f(x):\n k = 2\n return k*x  a <- 2; function(x) a*x"
        "  const a = 2; const f = x => a*x;  function f(x) { const a = 2; return a*x; }"
        "  function y = f(x)\n a = 2;\n y = a*x;\nend  a = 2; h = @(x) a.*x;  T = 2; T t  x0 = -3; x - x0"
        r"  sigma = 2; \sigma x  ω = 2; ωt  a_1 = 2; a_{1}x  e = 2; e*x  gamma = 2; gamma*x  rate = 2; rate*x"
        r"  y = ax+b, where a = 1 and b = 3  a = 1, b = 3, y = ax + b  r = x + 3; r  a = -2" + "\n-a*x",
        3,
        6,
    ),
    ("a = 1 + 1; x^a/a", 3, 4.5),
    ("a, b = 2, -1; a*x + b", 3, 5),
    ("_ = 2; x + 1", 3, 4),
    ("y = x\n + 1", 3, 4),
]
SPECIAL = [
    *spellings(r"atan2(y,x)  np.arctan2(y, x)  Math.atan2(y,x)  ArcTan[x,y]  atan(y, x)", [-1, 2], math.atan2(2, -1)),
    (r"\operatorname{atan2}\left(y,x\right)", [-1, 2], math.atan2(2, -1)),
    *spellings(r"gamma(x)  Γ(x)  \Gamma\left(x\right)  Gamma[x]  std::tgamma(x)  (x-1)!  x!/x", 0.5, PI**0.5),
    *spellings(r"lgamma(x)  scipy.special.gammaln(x)  LogGamma[x]  \ln\Gamma(x)  log(x!/x)", 4.5, math.lgamma(4.5)),
    *spellings(
        r"besselj(0, x)  j0(x)  special.jv(0,x)  J_0(x)  J_{0}\left(x\right)  J₀(x)  BesselJ[0,x]  besselJ(x, 0)"
        r"  =BESSELJ(A1,0)  besselj0(x)  n = 0; J_n(x)  \sum_{n=0}^{0} J_n(x)  xJ0(x)/x  besselJ(x, nu=0)",
        1.5,
        special.j0(1.5),
    ),
    *spellings("besseli(1,x)  i1(x)  iv(1, x)  I_1(x)  BesselI[1,x]  =BESSELI(A1;1)  I_{-1}(x)", 1.5, special.i1(1.5)),
    ("J_2^2(x) + np.i0(x) + i0e(x)", 1.5, special.jv(2, 1.5) ** 2 + special.i0(1.5) + special.i0e(1.5)),
    *spellings(
        r"scipy.stats.norm.cdf(x)  normcdf(x)  pnorm(x)  Φ(x)  \Phi(x)  ndtr(x)  =NORM.S.DIST(A1,TRUE)  =NORMSDIST(A1)"
        r"  norm.sf(-x)  pnorm(-x, lower.tail=FALSE)",
        -12,
        stats.norm.cdf(-12),
    ),
    *spellings(
        "norm.pdf(x, 1, 2)  stats.norm.pdf(x, scale=2, loc=1)  norm(1, 2).pdf(x)  dnorm(x, mean=1, sd=2)"
        "  normpdf(x,1,2)  =NORM.DIST(A1;1;2;FALSE)  PDF[NormalDistribution[1,2],x]  pdf(Normal(1,2),x)"
        "  φ((x-1)/2)/2  exp(norm.logpdf(x,1,2))  mu = 1; sigma = 2; NormalDist(mu=mu, sigma=sigma).pdf(x)",
        0.3,
        stats.norm.pdf(0.3, 1, 2),
    ),
    *spellings(r"sin(x°)  sin x°  \sin(x^\circ)  \sin x^{\circ}  sind(x)  Sin[x Degree]  cos(90°-x deg)", 30, 0.5),
    *spellings(r"\eta^2+1  λ²+1  \lambda^2+1  mu^2+1  \gamma(\gamma-1)+3  \varepsilon^2+1  phi^2+1", 2, 5),
    ("erfc(x)", 10, math.erfc(10)),
    ("2x! + (x != 3) + !x", 3, 12),
    (r"\sum_{n=0}^{3} x^n/n!", 1, 1 + 1 + 1 / 2 + 1 / 6),
    ("log3(x) + relu6(x) + np.round(x/7, decimals=1)", 9, 2 + 6 + 1.3),
]
ORDINARY = (
    r"2x  x(1-x)  sin 2x  sin2x  e^x sin x  x^2y  e^(2x)  e^{2}x  e²x  2^-x*4  e^-x^2  e^-x cos x  x^3/2  1/2*x  1/2 x"
    r"  sin x/x  sin(x)/2  pi^2x  π(x+1)  (x+1)(x-1)  xe^x  2xy  x1+x2  log2(x)  log2 x  sqrt(2)x  \sqrt2x  \frac12x"
    r"  1/sqrt(2π)exp(-x^2/2)  x^2(1-x)  e^x(1-x)  =A1-B1  =B1*A1  =-(A1^2)  max(0,5x)  x_3  x ln x  e^x/2  sin x^2"
)


@pytest.mark.parametrize(("text", "at", "expected"), INDEXED + SPREADSHEET + DEFINED + SPECIAL)
def test_a_formula_with_one_meaning_has_it_and_no_warning(text, at, expected):
    assert value(text, at) == pytest.approx(expected, rel=1e-12, abs=0)
    assert value(reading(text).text, at) == pytest.approx(expected, rel=1e-12, abs=0)
    assert ElementTree.fromstring(reading(text).mathml).tag == "math"
    assert reading(text).warnings == []


@pytest.mark.parametrize("text", ORDINARY.split("  "))
def test_ordinary_input_gets_no_warning(text):
    assert reading(text).warnings == reading(text).readings == []


@pytest.mark.parametrize(
    ("text", "at", "taken", "other"),
    [
        ("7e^-0.4x", 3, 21 * E**-0.4, 7 * E**-1.2),
        ("e^2x + e^3x", 2, 2 * E**2 + 2 * E**3, E**4 + E**6),
        ("e^-2t sin t", 2, 2 * E**-2 * math.sin(2), E**-4 * math.sin(2)),
        ("k = 3; e^-kx", 2, 2 * E**-3, E**-6),
        ("2^3x", 2, 16, 64),
        ("e^xy", [2, 3], 3 * E**2, E**6),
        ("e^-x^2/2", 2, E**-4 / 2, E**-2),
        ("x^1/2", 9, 4.5, 3),
        ("1/2x", 4, 2, 1 / 8),
        ("1/(x+1)(x+2)", 1, 1.5, 1 / 6),
        ("sin2(x)", 1, math.sin(1) ** 2, math.sin(2)),
        ("cos3(x+1)x", 2, 2 * math.cos(3) ** 3, 2 * math.cos(9)),
        ("sin2 x", 1, math.sin(2), math.sin(1) ** 2),
        ("sin 1/x", 2, math.sin(1) / 2, math.sin(0.5)),
        ("x{1}+x{2}", [3, 5], 8, 9),
        ("tan-1(x)", 2, math.atan(2), math.tan(-2)),
        ("sin 2(x+1)", 1, 2 * math.sin(2), math.sin(4)),
        ("sin pi*x/3", 1, math.sin(PI) / 3, math.sin(PI / 3)),
        ("cos x/2", 1, math.cos(1) / 2, math.cos(0.5)),
        ("√2x", 8, 8 * 2**0.5, 4),
        ("log2x", 8, 3, math.log(16)),
        ("(x+1)2", 2, 6, 9),
        ("e2x", 2, 4 * E, E**4),
        ("exp(-x2)", [2, 3], E**-3, E**-4),
        ("x(1)^2 + x(2)", [3, 5], 14, 9),
        ("x[1]*x[2]", [2, 3, 5], 6, 15),
        ("=EXP(-A1^2)", 2, E**4, E**-4),
        ("=3^A1^2", 3, 3**6, 3**9),
        ("=C2/A2", [1, 4], 1 / 4, 4),
        ("=IF(0<A1<1,2,3)", 0.5, 3, 2),
        ("=LOG(2,5*A1)", 4, math.log(2, 20), 1),
        ("=1,250*A1", 2, 2.5, 2500),
        ("max(x;0,25)", 0.1, 0.25, 25),
    ],
)
def test_two_natural_readings_are_both_given(text, at, taken, other):
    found = reading(text)
    (warning,) = found.warnings
    assert warning.code == "ambiguous"
    assert value(text, at) == pytest.approx(taken)
    assert [value(each.text, at) for each in found.readings] == pytest.approx([taken, other])
    assert f"read as {found.readings[0].text}, " in warning.message
    assert f"also mean {found.readings[1].text}, " in warning.message
    assert [reading(each.text).warnings for each in found.readings] == [[], []]


def test_two_kinds_of_doubt_are_offered_apart_and_together():
    texts = [each.text for each in reading("e^2x + 1/2x").readings]
    assert texts == ["e^2·x + (1/2)·x", "e^(2·x) + (1/2)·x", "e^2·x + 1/(2·x)", "e^(2·x) + 1/(2·x)"]


def test_the_reading_says_which_cell_or_element_is_which_variable():
    assert reading("=$A$1-b1").names == {"x": "A1", "y": "b1"}
    assert reading("p[1]**2 - p[0]").names == {"x1": "p[0]", "x2": "p[1]"}
    assert reading("x_1 + x_2").names == {}
    assert "C2 is x and A2 is y" in reading("=C2/A2").warnings[0].message


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("atan2(y/x)", "atan2 takes two arguments, but has 1"),
        ("hypot(x, 1, 2)", "hypot takes two arguments, but has 3"),
        ("sin(x, 2)", "sin takes one argument"),
        ("struve(0,x)", "Unknown name 'struve'"),
        ("=WEIBULL(A1,2,1,1)", "Unknown name 'weibull'"),
        ("zeta(x, 2)", "Unknown name 'zeta'"),
        ("y0(x)", "Unknown name 'y0'"),
        ("erf2(x)", "Unknown name 'erf2'"),
        ("sine(x)", "Did you mean sin"),
        ("bessely(0, x)", "not available"),
        ("stats.t.pdf(x, 3)", "only distribution"),
        (r"x\sum_{i=1}^{2} x_i", "no index"),
        (r"\foo1", "Unknown name 'foo'"),
        ("gauss(x)", "Unknown name 'gauss'"),
        ("np.sum(x**2)", "Unknown name 'sum'"),
        ("H(x)", "not a known function"),
        ("(x, y)", "one formula"),
        ("besselj(0.5, x)", "order of a Bessel function is 0.5"),
        ("besselj(x, 2)", "order of a Bessel function depends on a variable"),
        ("J_{101}(x)", "whole number from −100 to 100"),
        ("x[-1]", "does not pick one variable"),
        ("x[0:2]", "does not pick one variable"),
        ("x[0][1]", "does not pick one variable"),
        ("x[0] + x", "mixed with"),
        ("x[0]*y[0]", "one vector"),
        ("x(2) + x", r"write a product as x\*2"),
        ("x^2 + y2", r"write a power as y\^2"),
        ("x - x0", "give it a value first"),
        ("x[101]", "past the limit"),
        ("x!!", "double factorial"),
        ("norm(x)", "is a distribution"),
        ("norm.pdf(x, 0, -1)", "positive standard deviation"),
        ("normpdf(x, log=1)", "no argument named log"),
        ("=SUM(A1:A9)", "range of cells"),
        ("a = 2; a*x + b", "Unknown name 'b'"),
        ("a = b; b = a; a*x", "in terms of itself"),
        ("a = 1; a = 2; a*x", "defined twice"),
        ("x = 2; x^2", "no variable"),
        (
            "a = x*x; "
            + "; ".join(f"{new} = {old}*{old}" for old, new in zip("abcdfghklmnopq", "bcdfghklmnopqr", strict=True))
            + "; r",
            "Simplify",
        ),
    ],
)
def test_a_refusal_names_the_real_cause(text, says):
    with pytest.raises(Refusal, match=says) as refusal:
        read_formula(text)
    assert "decimal" not in refusal.value.message


@pytest.mark.parametrize(
    ("text", "factor"),
    [
        ("".join(f"(1+x/{k})" for k in range(1, 201)), lambda k: 1 + 0.5 / k),
        (" * ".join(f"cos(x / {k})" for k in range(1, 201)), lambda k: math.cos(0.5 / k)),
        ("*".join(f"(x+{k})/{k}" for k in range(1, 201)), lambda k: 1 + 0.5 / k),
        (r"\prod_{k=1}^{200}(1+x/k)", lambda k: 1 + 0.5 / k),
    ],
    ids=["unwritten", "spaced", "divided", "latex"],
)
def test_a_product_of_200_factors(text, factor):
    expected = math.prod(map(factor, range(1, 201)))
    assert value(text, 0.5) == pytest.approx(expected, rel=1e-12)
    assert value(reading(text).text, 0.5) == pytest.approx(expected, rel=1e-12)
    assert "·(((" not in reading(text).text


def test_the_warning_travels_with_a_fit_and_an_error_curve():
    request = {"target": "e^2x", "method": "random", "activation": {"formula": "tanh2(x)"}}
    for reply in (
        run(ApproximateRequest(**request, width=2)),
        trace(ErrorCurveRequest(**request, widths=[2], trials=1)),
    ):
        (message,) = [warning.message for warning in reply.warnings if warning.code == "ambiguous"]
        assert "e^(2·x)" in message
        assert "tanh(2·x)" in message


def test_the_warning_travels_with_training_and_measuring():
    first = next(snapshots(TrainRequest(target="x", activation={"formula": "tanh2(x)"}, width=2)))
    for reply in (first, measure(MeasureRequest(target="x", network=first.network.model_dump()))):
        assert any(warning.code == "ambiguous" and "tanh(2·x)" in warning.message for warning in reply.warnings)
