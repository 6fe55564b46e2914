"""One record for each operator and function of a formula. The reader, the proofs, the tracer and the exports follow it.

To add a function, add its record to `FUNCTIONS`. If its exact value needs a method of Arb that no function uses yet,
also give that method's derivative in `SLOPES`, in `exact/program.py`.
"""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Literal

import numpy as np
from scipy import special

from approxlab.arrays import Array
from approxlab.formula.tree import Node, apply, minus
from approxlab.rigorous.enclosures import bessel, gamma
from approxlab.rigorous.enclosures import elementary as el
from approxlab.rigorous.enclosures import special as sp
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.exact import definitions as ex
from approxlab.rigorous.exact.program import Term

# Rounding adds this and takes the floor. Adding 0.5 itself would round the float just under it up to 1.
UNDER_HALF = math.nextafter(0.5, 0)
# From an array of this size, NumPy's clip is quicker than its maximum. The size is empirical.
LARGE_ARRAY = 2_000


@dataclass(frozen=True)
class Operation:
    value: Callable[..., Array]  # In float64. If this is a ufunc of NumPy or SciPy, the tracer knows it too.
    series: Callable[..., Series]  # Its range and Taylor coefficients on boxes.
    exact: Callable[..., Term]  # In Arb.
    # What each export format calls it. A format that lacks it writes `simpler`, or else refuses the activation.
    names: Mapping[str, str] = field(default_factory=dict)
    simpler: Callable[..., Node] | None = None
    arity: int | None = 1  # None stands for two or more arguments.
    # How far `value` may be off. Where that is uneven, only an enclosure at the very point bounds it.
    rounding: Literal["once", "a few ulps", "uneven"] = "a few ulps"
    may_leave_range: bool = False  # Whether it can underflow or overflow in a way that `series` does not allow for.
    is_analytic: bool = False  # Whether it is analytic at every real number, so that it adds no singular point.


def _called(name: str, **others: str) -> dict[str, str]:
    """For a function that every format has by this name, but for the others. An empty name means that it lacks it."""
    return {"numpy": f"np.{name}", "torch": f"torch.{name}", "c": name, "latex": name, "desmos": name} | others


def _larger(a: Array, b: Array) -> Array:
    """Against one number, as in a ReLU, clip is four times as fast as maximum."""
    return a.clip(b, np.inf) if a.size > LARGE_ARRAY and not b.ndim else np.maximum(a, b)


def _folded(pair: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *terms: reduce(pair, terms)


def _staircase(
    stairs: Callable[[Array], Array],
    exact: Callable[[Term], Term],
    names: Mapping[str, str],
    simpler: Callable[[Node], Node] | None = None,
) -> Operation:
    return Operation(stairs, lambda u: el.staircase(u, stairs), exact, names, simpler)


def _reciprocal(
    name: str, value: np.ufunc, series: Callable[[Series], Series], exact: Callable[[Term], Term]
) -> Operation:
    return Operation(
        lambda u: 1 / value(u),
        lambda u: series(u) ** -1,
        exact,
        simpler=lambda u: apply("/", 1, apply(name, u)),
        may_leave_range=name in ("sinh", "cosh"),
    )


def _logarithm(value: np.ufunc, base: int) -> Operation:
    return Operation(
        value,
        lambda u: el.log(u) / el.log(u.constant(base)),
        lambda u: ex.ln(u) / ex.ln(u.program.number(base)),
        simpler=lambda u: apply("/", apply("ln", u), math.log(base)),
    )


def _comparison(at_equality: int, direction: int) -> Operation:
    """It is 1 where a − b has the sign `direction`. An export writes a < b as b > a."""
    return Operation(
        lambda a, b: np.heaviside(direction * (a - b), float(at_equality)),
        lambda a, b: el.staircase(a - b if direction > 0 else b - a, lambda u: np.heaviside(u, float(at_equality))),
        lambda a, b: (a - b).branch(int(direction < 0), at_equality, int(direction > 0)),
        simpler=lambda a, b: apply("≥" if at_equality else ">", *(a, b)[::direction]),
        arity=2,
    )


def _bessel(name: str, value: Callable[..., Array], series: Callable[..., Series], in_scipy: str) -> Operation:
    """The order comes first, and is a constant whole number."""
    return Operation(value, series, ex.bessel(name), {"numpy": f"special.{in_scipy}"}, arity=2, rounding="uneven")


def _where(condition: Array, then: Array, otherwise: Array) -> Array:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, then, otherwise))


def _is_true(u: Series) -> Series:
    return el.where(u, u.constant(1), u.constant(0))


def _truth(u: Node) -> Node:
    return apply("abs", apply("sign", u))


OPERATORS: dict[str, Operation] = {
    "+": Operation(_folded(np.add), _folded(operator.add), _folded(ex.plus), arity=None, is_analytic=True),
    "neg": Operation(np.negative, operator.neg, operator.neg, rounding="once", is_analytic=True),
    "*": Operation(
        np.multiply, operator.mul, operator.mul, arity=2, rounding="once", may_leave_range=True, is_analytic=True
    ),
    "/": Operation(np.divide, operator.truediv, operator.truediv, arity=2, rounding="once", may_leave_range=True),
    "^": Operation(np.power, el.varying_power, ex.power, arity=2, may_leave_range=True),
    ">": _comparison(0, 1),
    "≥": _comparison(1, 1),
    "<": _comparison(0, -1),
    "≤": _comparison(1, -1),
    "and": Operation(
        lambda a, b: np.abs(np.sign(a) * np.sign(b)),
        lambda a, b: el.where(a, _is_true(b), a * 0),
        lambda a, b: ex.where(a, ex.where(b, 1, 0), 0),
        simpler=lambda a, b: apply("*", _truth(a), _truth(b)),
        arity=2,
    ),
    "or": Operation(
        lambda a, b: np.sign(np.abs(a) + np.abs(b)),
        lambda a, b: el.where(a, a.constant(1), _is_true(b)),
        lambda a, b: ex.where(a, 1, ex.where(b, 1, 0)),
        simpler=lambda a, b: apply("max", _truth(a), _truth(b)),
        arity=2,
    ),
}

FUNCTIONS: dict[str, Operation] = {
    "sin": Operation(np.sin, el.sin, ex.sin, _called("sin"), is_analytic=True),
    "cos": Operation(np.cos, el.cos, ex.cos, _called("cos"), is_analytic=True),
    "tan": Operation(np.tan, el.tan, lambda u: ex.sin(u) / ex.cos(u), _called("tan")),
    "sec": _reciprocal("cos", np.cos, el.cos, lambda u: 1 / ex.cos(u)),
    "csc": _reciprocal("sin", np.sin, el.sin, lambda u: 1 / ex.sin(u)),
    "cot": Operation(
        lambda u: np.cos(u) / np.sin(u),
        lambda u: el.cos(u) / el.sin(u),
        lambda u: ex.cos(u) / ex.sin(u),
        simpler=lambda u: apply("/", 1, apply("tan", u)),
    ),
    "asin": Operation(np.arcsin, el.asin, ex.asin, _called("arcsin", c="asin")),
    "acos": Operation(np.arccos, el.acos, lambda u: u.pi / 2 - ex.asin(u), _called("arccos", c="acos")),
    "atan": Operation(np.arctan, el.atan, ex.atan, _called("arctan", c="atan"), is_analytic=True),
    "sinh": Operation(np.sinh, el.sinh, ex.sinh, _called("sinh"), may_leave_range=True),
    "cosh": Operation(np.cosh, el.cosh, ex.cosh, _called("cosh"), may_leave_range=True),
    "tanh": Operation(np.tanh, el.tanh, lambda u: 1 - 2 / (ex.exp(2 * u) + 1), _called("tanh"), is_analytic=True),
    "sech": _reciprocal("cosh", np.cosh, el.cosh, lambda u: 1 / ex.cosh(u)),
    "csch": _reciprocal("sinh", np.sinh, el.sinh, lambda u: 1 / ex.sinh(u)),
    "coth": _reciprocal("tanh", np.tanh, el.tanh, lambda u: 1 + 2 / (ex.exp(2 * u) - 1)),
    "asinh": Operation(np.arcsinh, el.asinh, ex.asinh, _called("arcsinh", c="asinh")),
    "acosh": Operation(np.arccosh, el.acosh, ex.acosh, _called("arccosh", c="acosh")),
    "atanh": Operation(np.arctanh, el.atanh, ex.atanh, _called("arctanh", c="atanh")),
    "exp": Operation(np.exp, el.exp, ex.exp, _called("exp"), may_leave_range=True, is_analytic=True),
    "ln": Operation(np.log, el.log, ex.ln, _called("log", latex="ln", desmos="ln")),
    "log2": _logarithm(np.log2, 2),
    "log10": _logarithm(np.log10, 10),
    "sqrt": Operation(np.sqrt, lambda u: u**0.5, Term.sqrt, _called("sqrt")),
    "cbrt": Operation(
        np.cbrt, el.cbrt, ex.cbrt, simpler=lambda u: apply("*", apply("sign", u), apply("^", apply("abs", u), 1 / 3))
    ),
    "abs": Operation(np.abs, el.absolute, lambda u: u.branch(-u, 0, u), _called("abs", c="fabs"), rounding="once"),
    "max": Operation(
        _folded(_larger),
        _folded(el.maximum),
        _folded(ex.larger),
        _called("maximum", c="fmax", latex="max", desmos="max"),
        arity=None,
        rounding="once",
    ),
    "min": Operation(
        _folded(np.minimum),
        _folded(lambda a, b: -el.maximum(-a, -b)),
        _folded(ex.smaller),
        _called("minimum", c="fmin", latex="min", desmos="min"),
        arity=None,
        rounding="once",
    ),
    "floor": _staircase(np.floor, ex.floor, _called("floor")),
    "ceil": _staircase(np.ceil, lambda u: -ex.floor(-u), _called("ceil")),
    "round": _staircase(
        lambda u: np.copysign(np.floor(np.abs(u) + UNDER_HALF), u),
        ex.nearest_whole,
        {"latex": "round"},
        lambda u: apply("*", apply("sign", u), apply("floor", apply("+", apply("abs", u), UNDER_HALF))),
    ),
    "sign": _staircase(np.sign, lambda u: u.branch(-1, 0, 1), _called("sign", c="")),
    "step": _staircase(
        lambda u: np.floor(np.clip(u, -1.0, 0.0)) + 1, lambda u: u.branch(0, 1, 1), {}, lambda u: apply("≥", u, 0)
    ),
    "mod": Operation(
        lambda a, b: a - b * np.floor(a / b),
        lambda a, b: a - b * el.staircase(a / b, np.floor),
        lambda a, b: a - b * ex.floor(a / b),
        simpler=lambda a, b: minus(a, apply("*", b, apply("floor", apply("/", a, b)))),
        arity=2,
    ),
    "where": Operation(_where, el.where, ex.where, arity=3, rounding="once"),
    "provided": Operation(
        lambda value, test: np.where(test != 0, value, np.nan),
        lambda value, _: value,
        lambda value, test: ex.where(test, value, test.undefined),
        simpler=lambda value, _: value,
        arity=2,
        rounding="once",
    ),
    "relu": Operation(
        lambda u: np.maximum(u, 0.0),
        lambda u: el.maximum(u, u.constant(0)),
        lambda u: u.branch(0, 0, u),
        simpler=lambda u: apply("max", u, 0),
        rounding="once",
    ),
    "sigmoid": Operation(
        special.expit,
        el.sigmoid,
        lambda u: 1 / (1 + ex.exp(-u)),
        simpler=lambda u: apply("*", 0.5, apply("+", 1, apply("tanh", apply("*", 0.5, u)))),
        may_leave_range=True,
        is_analytic=True,
    ),
    "softplus": Operation(
        lambda u: np.maximum(u, 0.0) + np.log1p(np.exp(-np.abs(u))),
        el.softplus,
        lambda u: ex.ln(1 + ex.exp(u)),
        simpler=lambda u: apply(
            "+", apply("max", u, 0), apply("ln", apply("+", 1, apply("exp", apply("neg", apply("abs", u)))))
        ),
        may_leave_range=True,
    ),
    "gelu": Operation(
        lambda u: u * special.ndtr(u),
        el.gelu,
        lambda u: u * ex.erfc(-u / u.program.number(2).sqrt()) / 2,
        simpler=lambda u: apply("*", apply("*", 0.5, u), apply("+", 1, apply("erf", apply("*", math.sqrt(0.5), u)))),
        rounding="uneven",
        may_leave_range=True,
    ),
    "erf": Operation(special.erf, el.erf, lambda u: 1 - ex.erfc(u), _called("erf", numpy="math.erf"), is_analytic=True),
    "erfc": Operation(
        special.erfc,
        sp.erfc,
        ex.erfc,
        _called("erfc", numpy="math.erfc", desmos=""),
        lambda u: minus(1, apply("erf", u)),
        rounding="uneven",
    ),
    "expm1": Operation(
        np.expm1,
        sp.expm1,
        lambda u: ex.exp(u) - 1,
        _called("expm1", latex="", desmos=""),
        lambda u: minus(apply("exp", u), 1),
    ),
    "log1p": Operation(
        np.log1p,
        sp.log1p,
        lambda u: ex.ln(1 + u),
        _called("log1p", latex="", desmos=""),
        lambda u: apply("ln", apply("+", 1, u)),
    ),
    "atan2": Operation(
        sp.angle, sp.atan2, ex.atan2, _called("arctan2", c="atan2", latex="atan2", desmos="arctan"), arity=2
    ),
    "gamma": Operation(
        special.gamma, gamma.gamma, ex.primitive("gamma"), {"numpy": "special.gamma"}, rounding="uneven"
    ),
    "lgamma": Operation(
        gamma.log_gamma,
        gamma.lgamma,
        ex.primitive("lgamma"),
        _called("lgamma", numpy="special.gammaln", latex="", desmos=""),
        lambda u: apply("ln", apply("abs", apply("gamma", u))),
        rounding="uneven",
    ),
    "besselj": _bessel("besselj", bessel.j_value, bessel.besselj, "jv"),
    "besseli": _bessel("besseli", bessel.i_value, bessel.besseli, "iv"),
}

OPERATIONS = OPERATORS | FUNCTIONS

# These are other names for the same functions.
ALIASES = {
    "log": "ln",
    "sgn": "sign",
    "signum": "sign",
    **{f"ar{name}": f"a{name}" for name in ("sinh", "cosh", "tanh")},
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}

# Each named constant has its value, and the symbol that is shown for it.
CONSTANTS = {
    "pi": (math.pi, "π"),
    "π": (math.pi, "π"),
    "tau": (math.tau, "τ"),
    "τ": (math.tau, "τ"),
    "e": (math.e, "e"),
}
