"""A traced formula is the function itself, and a function that cannot be traced is told why."""

import math
from functools import partial

import numpy as np
import pytest
from scipy import special

from approxlab import Refusal
from approxlab.contract.targets import SampledSpec
from approxlab.library.targets import given
from approxlab.library.tracing.vocabulary import ELEMENTWISE
from approxlab.reading import ambiguity, read_formula


def trace_of(function, domain):
    target = given(function, domain).fields
    assert not isinstance(target, SampledSpec), target.reason
    return target["formula"]


def masked(x):
    x = np.asarray(x, dtype=float)
    y = np.zeros_like(x)
    y[x > 0.3] = x[x > 0.3] ** 2
    y += 1
    return y


def logistic_map(x):
    for _ in range(40):
        x = 2.5 * x * (1 - x)
    return x


def guarded_spike(x):
    try:
        return 5 if abs(x - 0.3) < 1e-9 else x
    except Exception:
        return x


K = np.arange(1, 4)
# Each function, with the same one as a person would type it.
TRACEABLE = {
    "sin(3x)": lambda x: np.sin(3 * x),
    "exp(x)": np.exp,
    "2": lambda x: 2,
    "(-2)^2 - x^(-2)": lambda x: 4 - x**-2,
    "where(x < 0.5, x, 1 - x)": lambda x: np.where(x < 0.5, x, 1 - x),
    "(x > 0.3)*(x <= 0.6) + (x < 0.2)": lambda x: ((x > 0.3) & ~(x > 0.6)).astype(float) + (x < 0.2),
    "min(max(x, 0.3), 0.6) + max(x, 0.5)": lambda x: np.clip(x, 0.3, 0.6) + x.clip(min=0.5),
    "1 + (x > 0.3)*x^2": masked,
    "where(x < 0.5, -1, x^2)": lambda x: np.piecewise(x, [x < 0.5], [-1, lambda t: t**2]),
    "1 - abs(2x - 1)": lambda x: np.interp(x, [0, 0.5, 1], [0, 1, 0]),
    "sin(x) + sin(2x)/2 + sin(3x)/3": lambda x: (np.sin(x[:, None] * K) / K).sum(axis=1),
    "cos(x) + cos(2x) + cos(3x)": lambda x: np.sum(np.cos(K * x)),
    "3x^2 + 2x + 1": np.polynomial.Polynomial([1, 2, 3]),
    "x^2 + 2x + 3": partial(np.polyval, K),
    "sin(πx)/(πx)": np.sinc,
    "besselj(2, 5x) + erf(x)*gamma(x)": lambda x, a=5: special.jv(2, a * x) + special.erf(x) * special.gamma(x),
    "sqrt(x^2 + y^2)": np.hypot,
    "x*y^2": lambda v: v[0] * v[1] ** 2,
    "x - 2y": lambda rows: rows[:, 0] - 2 * rows[:, 1],
    "x1 + 2x2 + 3x3 + sqrt(x1^2 + x2^2 + x3^2)": lambda v: v @ K + np.linalg.norm(v),
    "0*x1*x3 + x2": lambda a, b, c: b,
    "max(x1, x2, x3)": lambda v: v.max(),
}


@pytest.mark.parametrize("typed", TRACEABLE)
def test_the_trace_is_the_formula_that_a_person_would_type(typed):
    truth = read_formula(typed)
    points = np.random.default_rng(7).uniform(0.1, 0.9, (len(truth.variables), 50))
    formula = read_formula(text := trace_of(TRACEABLE[typed], [(0.1, 0.9)] * len(points)))
    assert formula(*points[: len(formula.variables)]) == pytest.approx(truth(*points), rel=1e-12, abs=1e-14)
    assert not ambiguity(text)


def test_every_known_ufunc_passes_the_check_against_its_own_values():
    for name in ELEMENTWISE:
        ufunc = getattr(np, name) if isinstance(getattr(np, name, None), np.ufunc) else getattr(special, name)
        if name.startswith(("bitwise", "invert")):
            trace_of(lambda x, f=ufunc: f(*(x > 0.3, x < 0.6)[: f.nin]), (0, 1))
        elif name in ("jv", "iv", "ive"):
            trace_of(partial(ufunc, 3), (0, 5))
        else:
            positive = {"arccosh": (1, 3), "beta": (0.1, 3), "betaln": (0.1, 3), "loggamma": (0.1, 3)}
            trace_of(ufunc, positive.get(name, (0.1, 0.9) if "log" in name or "divide" in name else (-0.9, 0.95)))


def test_halves_are_rounded_as_numpy_rounds_them():
    halves = np.arange(-7, 8) / 2
    assert list(read_formula(trace_of(np.round, (-4, 4)))(halves)) == list(np.round(halves))


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (math.sin, "math module"),
        (lambda x: x if x > 0.5 else 0, "branches"),
        (lambda x: max(x, 0.5), "branches"),
        (guarded_spike, "branches"),
        (special.dawsn, "dawsn"),
        (lambda x: np.exp(1j * x).real, "complex"),
        (lambda x: x.astype(np.float32), "float32"),
        (logistic_map, "parts"),
        (lambda x: special.jv(0.5, x), "Bessel"),
        (lambda x: x / np.max(x), "function itself gives"),
        (lambda x: x + 1e-9 * np.random.default_rng().random(x.shape), "function itself gives"),
        (lambda x: x + 1e-9 * (type(x) is np.ndarray), "function itself gives"),
    ],
)
def test_what_cannot_be_traced_is_sampled_and_told_why(function, cause):
    assert cause in given(function, (0, 1)).fields.reason


@pytest.mark.parametrize(
    ("function", "domain", "cause"),
    [
        (math.sqrt, (-1, 1), "no finite real value at -1"),
        (lambda x: x + undefined, (0, 1), "NameError"),  # noqa: F821
        (lambda x: (x, x), (0, 1), "one number"),
        (lambda x: None, (0, 1), "NoneType"),
        (lambda x, y: x, [(0, 1)] * 3, "2 arguments"),
        (np.sin, (1, 0), "wrong way round"),
        (np.sin, (0, 1, 2), "low, high"),
    ],
)
def test_a_function_that_cannot_be_used_is_refused(function, domain, cause):
    with pytest.raises(Refusal, match=cause):
        given(function, domain)
