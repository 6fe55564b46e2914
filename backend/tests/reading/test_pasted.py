import math

import numpy as np
import pytest

from approxlab.reading import read_formula
from approxlab.refusal import Refusal

E = math.e
PYTHON = [
    ("g = lambda x: np.where(x < 1, x**2, 1.0)", 0.5, 0.25),
    ("x if x > 0 else -2*x", -1, 2),
    ("0 if x < 0 else x if x < 1 else 1", 0.4, 0.4),
    ("torch.relu(x) + math.pi", -1, math.pi),
    ("import numpy as np\n\ndef f(x):\n    # a bell\n    return np.exp(-x**2)\n", 1, 1 / E),
    ("def f(x: float) -> float: return x % 1", 2.25, 0.25),
    ("def f(x): return 2*x", 2, 4),
    ("return numpy.maximum(0, x) + np.e", -1, E),
    ("lambda theta: np.cos(theta)", 0, 1),
    ("lambda t: t // 2", 5, 2),
    ("np.where((x < 0) | (x > 1), 0, x)", 2, 0),
    ("np.where((x > 0) & (x < 1), x, 0)", 0.5, 0.5),
    ("np.where(x == 0, 1, np.sin(x)/x)", 0, 1),
    ("np.where(x != 0, 1/x, 0)", 4, 0.25),
    ("np.where(~(x > 0), 1, 2)", -1, 1),
    ("1 if not x > 0 else 2", 3, 2),
    ("np.piecewise(x, [x < 0, x >= 0], [lambda x: -x, lambda x: x**2])", 3, 9),
    ("np.select([x < 0, x < 1], [0, x], 1)", 3, 1),
    ("sp.Piecewise((0, x < 0), (x**2, True))", 3, 9),
    ("np.clip(x, 0, 1) + np.power(x, 2) + np.square(x)", 2, 9),
    ("torch.clamp(x, min=0) + x.clamp(max=1)", 3, 4),
    ("x.abs().pow(3) + (x > 0).float()", -2, 8),
    ("(x > 0).astype(float)", 2, 1),
    ("torch.nn.functional.softplus(x) + F.silu(x)", 0, math.log(2)),
    ("scipy.special.expit(x)", 0, 0.5),
    ("np.sinc(x)", 0.5, 2 / math.pi),
    ("np.heaviside(x, 0.5)", 0, 0.5),
    ("math.log(x, 2) + np.log1p(x - 8) + np.arctan(0)", 8, 3),
]
OTHER_LANGUAGES = [
    ("h = @(x) 2./(1 + x.^4);  % a bell", 1, 1),
    ("y = x.^2 .* sin(x) % the target", 1, math.sin(1)),
    ("function y = f(x)\n  y = nthroot(x, 5);\nend", -32, -2),
    ("x < 0 ? 0 : x^3", 2, 8),
    ("x < 0 ? -1 : x > 1 ? 1 : x", 0.5, 0.5),
    ("const f = (x) => Math.pow(x, 2) * Math.PI; // area", 2, 4 * math.pi),
    ("x => x < 0 || x > 1 ? 0 : Math.sqrt(x)", 0.25, 0.5),
    ("function f(x) { return Math.abs(x) /* size */; }", -2, 2),
    ("Math.E * (x % 2)", -3, -E),
    ("f <- function(x) ifelse(x > 0, x, 0)", 2, 2),
    ("x -> sin.(x) .+ 1", 0, 1),
    ("f[x_] := Sin[Pi x] + Log[2, 8]", 0.5, 4),
    ("Piecewise[{{x^2, x < 0}, {x, x > 0}}]", -2, 4),
    ("std::exp(x)", 1, E),
]
SPREADSHEETS = [
    ("=2*EXP(x)", 0, 2),
    ("=SIN(2*PI()*A2)", 0.25, 1),
    ("=IF($B$1>0;POWER(B1;2);0)", 3, 9),
    ("=IF(AND(x>0,x<1),1,0)", 0.5, 1),
    ("=IF(A1=0,1,LN(A1))", 0, 1),
    ("=LOG(x)+LOG(x,100)+LOG10(x)", 100, 5),
    ("=A1*50%", 3, 1.5),
]
LATEX = [
    (r"$\frac{x}{1+x^{2}}$", 1, 0.5),
    (r"\cos\left(3\pi x\right)", 1, -1),
    (r"\sqrt[3]{x}\cdot\left|x\right|", -8, -16),
    (r"\left\{x<1:x,2-x\right\}", 1.5, 0.5),
    (r"{x<0: 0, x<1: x, 1}", 0.25, 0.25),
    (r"x^{2}\left\{0<x<4\right\}", 3, 9),
    (r"\begin{cases}0&x<0\\x^2&\text{otherwise}\end{cases}", 3, 9),
    (r"f(x) = \begin{cases} -x, & \text{if } x \le 0, \\[2pt] x^2, & \text{if } x > 0. \end{cases}", 3, 9),
    (r"\left\{\begin{array}{ll} 1 & x \in [0, 1) \\ 2 & \text{else} \end{array}\right.", 1, 2),
    (r"\frac13x + \frac1x + \frac\pi2", 3, 1 + 1 / 3 + math.pi / 2),
    (r"\[ g\left(x\right)=\dfrac{1}{2}\,\mathrm{e}^{-x} \]", 1, 0.5 / E),
    (r"\operatorname{sgn}(x)\operatorname{sech}\left(x-2\right)", 2, 1),
    (r"\left|\left|x\right|-1\right| + \lvert x \rvert", -0.25, 1),
    (r"\lfloor 2x \rfloor + \left\lceil x \right\rceil", 1.2, 4),
    (r"\log_2 x + \log_{3}\left(x+1\right) + \ln e", 8, 6),
    (r"\sin^{2}\theta + \sin^{-1}(0)", math.pi / 2, 1),
    (r"\max\{0, x\} \times 2", 3, 6),
    (r"\sqrt2x", 2, 2 * math.sqrt(2)),
    (r"\sum_{n=1}^{3}\frac{x^{n}}{n} + 1", 1, 1 + 1 + 1 / 2 + 1 / 3),
    (r"\tanh\bigl(x\bigr) + \coth 1", 0, 1 / math.tanh(1)),
]
PRINT = [
    ("log_10(x)", 100, 2),
    ("log₂(x) + lg x", 100, math.log2(100) + 2),
    ("𝑓(𝑥) = 𝑥² − 2𝑥.", 3, 3),
    ("e⁻ˣ + x⁻¹", 1, 1 / E + 1),
    ("½x × 4 ÷ 2", 3, 3),
    ("⌊x⌋ + ∜16", 1.5, 3),
    ("arsinh(x) + arcsec(1) + cosec(π/2)", 0, 1),
    ("sinc(x)", math.pi / 2, 2 / math.pi),
]


@pytest.mark.parametrize(("text", "x", "expected"), PYTHON + OTHER_LANGUAGES + SPREADSHEETS + LATEX + PRINT)
def test_a_pasted_formula_means_what_it_meant_where_it_came_from(text, x, expected):
    formula, point = read_formula(text), np.array([float(x)])
    assert formula(point)[0] == pytest.approx(expected, abs=1e-12)
    assert read_formula(formula.text)(point)[0] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("text", ["lambda a, b: a - b", "f(u, v) = u - v", "x_{1} - x_2", "=A1-B1"])
def test_named_parameters_keep_their_order(text):
    assert read_formula(text)(np.array([5.0]), np.array([3.0]))[0] == 2


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("__import__('os').system('true')", "Unexpected"),
        ("np.load(x)", "Unknown name 'load'"),
        (r"\int x dx", "Unknown name"),
        (r"\frac{x}", "stops short"),
        ("x > 0 ? 1", "second branch"),
        ("sin(0,5)", "decimal point"),
        ("(0,5)x", "decimal point"),
        (r"\sum_{n=1}^{100000} x", "too long"),
        (r"\sum_{n=1}^{3} x + n", "Unknown name 'n'"),
        ("sinc(" * 30 + "x" + ")" * 30, "Simplify"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, says):
    with pytest.raises(Refusal, match=says):
        read_formula(text)


def test_a_refusal_points_into_the_text_as_it_was_pasted():
    text = "f = lambda x: np.sinn(x)"
    with pytest.raises(Refusal) as refusal:
        read_formula(text)
    assert text[slice(*refusal.value.span)] == "sinn"
