"""Everything a formula can do: each operation's value beside its Taylor arithmetic."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import special

from approxlab.arrays import Array
from approxlab.rigorous.enclosures import bessel, gamma
from approxlab.rigorous.enclosures import elementary as el
from approxlab.rigorous.enclosures import special as sp
from approxlab.rigorous.enclosures.series import Series

# Adding 0.5 itself would round the float just under it up to 1, and move odd numbers past 2^52.
UNDER_HALF = math.nextafter(0.5, 0)


@dataclass(frozen=True)
class Operation:
    value: Callable[..., Array]
    series: Callable[..., Series]
    arity: int | None = 1  # None: two or more.


def _larger(a: Array, b: Array) -> Array:
    """Against one number, as in a ReLU, clip is four times as fast as maximum."""
    return a.clip(b, np.inf) if a.size > 2_000 and not b.ndim else np.maximum(a, b)


def _folding(value: Callable[[Array, Array], Array], series: Callable[[Series, Series], Series]) -> Operation:
    return Operation(lambda *terms: reduce(value, terms), lambda *terms: reduce(series, terms), None)


def _staircase(stairs: Callable[[Array], Array]) -> Operation:
    return Operation(stairs, lambda u: el.staircase(u, stairs))


def _reciprocal(value: np.ufunc, series: Callable[[Series], Series]) -> Operation:
    return Operation(lambda u: 1 / value(u), lambda u: series(u) ** -1)


def _comparison(at_equality: float, direction: float) -> Operation:
    return Operation(
        lambda a, b: np.heaviside(direction * (a - b), at_equality),
        lambda a, b: el.staircase(a - b if direction > 0 else b - a, lambda u: np.heaviside(u, at_equality)),
        2,
    )


def _where(condition: Array, then: Array, otherwise: Array) -> Array:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, then, otherwise))


def _is_true(u: Series) -> Series:
    return el.where(u, u.constant(1), u.constant(0))


FLOOR = _staircase(np.floor)

OPERATORS: dict[str, Operation] = {
    "+": _folding(np.add, operator.add),
    "neg": Operation(np.negative, operator.neg),
    "*": Operation(np.multiply, operator.mul, 2),
    "/": Operation(np.divide, operator.truediv, 2),
    "^": Operation(np.power, el.varying_power, 2),
    ">": _comparison(0, 1),
    "≥": _comparison(1, 1),
    "<": _comparison(0, -1),
    "≤": _comparison(1, -1),
    "and": Operation(lambda a, b: np.abs(np.sign(a) * np.sign(b)), lambda a, b: el.where(a, _is_true(b), a * 0), 2),
    "or": Operation(
        lambda a, b: np.sign(np.abs(a) + np.abs(b)), lambda a, b: el.where(a, a.constant(1), _is_true(b)), 2
    ),
}

FUNCTIONS: dict[str, Operation] = {
    "sin": Operation(np.sin, el.sin),
    "cos": Operation(np.cos, el.cos),
    "tan": Operation(np.tan, el.tan),
    "sec": _reciprocal(np.cos, el.cos),
    "csc": _reciprocal(np.sin, el.sin),
    "cot": Operation(lambda u: np.cos(u) / np.sin(u), lambda u: el.cos(u) / el.sin(u)),
    "asin": Operation(np.arcsin, el.asin),
    "acos": Operation(np.arccos, el.acos),
    "atan": Operation(np.arctan, el.atan),
    "sinh": Operation(np.sinh, el.sinh),
    "cosh": Operation(np.cosh, el.cosh),
    "tanh": Operation(np.tanh, el.tanh),
    "sech": _reciprocal(np.cosh, el.cosh),
    "csch": _reciprocal(np.sinh, el.sinh),
    "coth": _reciprocal(np.tanh, el.tanh),
    "asinh": Operation(np.arcsinh, el.asinh),
    "acosh": Operation(np.arccosh, el.acosh),
    "atanh": Operation(np.arctanh, el.atanh),
    "exp": Operation(np.exp, el.exp),
    "ln": Operation(np.log, el.log),
    "log2": Operation(np.log2, lambda u: el.log(u) / el.log(u.constant(2))),
    "log10": Operation(np.log10, lambda u: el.log(u) / el.log(u.constant(10))),
    "sqrt": Operation(np.sqrt, lambda u: u**0.5),
    "cbrt": Operation(np.cbrt, el.cbrt),
    "abs": Operation(np.abs, el.absolute),
    "max": _folding(_larger, el.maximum),
    "min": _folding(np.minimum, lambda a, b: -el.maximum(-a, -b)),
    "floor": FLOOR,
    "ceil": _staircase(np.ceil),
    "round": _staircase(lambda u: np.copysign(np.floor(np.abs(u) + UNDER_HALF), u)),
    "sign": _staircase(np.sign),
    "step": _staircase(lambda u: np.floor(np.clip(u, -1.0, 0.0)) + 1),
    "mod": Operation(lambda a, b: a - b * np.floor(a / b), lambda a, b: a - b * FLOOR.series(a / b), 2),
    "where": Operation(_where, el.where, 3),
    "provided": Operation(lambda value, test: np.where(test != 0, value, np.nan), lambda value, _: value, 2),
    "relu": Operation(lambda u: np.maximum(u, 0.0), lambda u: el.maximum(u, u.constant(0))),
    "sigmoid": Operation(special.expit, el.sigmoid),
    "softplus": Operation(lambda u: np.maximum(u, 0.0) + np.log1p(np.exp(-np.abs(u))), el.softplus),
    "gelu": Operation(lambda u: u * special.ndtr(u), el.gelu),
    "erf": Operation(special.erf, el.erf),
    "erfc": Operation(special.erfc, sp.erfc),
    "expm1": Operation(np.expm1, sp.expm1),
    "log1p": Operation(np.log1p, sp.log1p),
    "atan2": Operation(sp.angle, sp.atan2, 2),
    "gamma": Operation(special.gamma, gamma.gamma),
    "lgamma": Operation(gamma.log_gamma, gamma.lgamma),
    # The order comes first, and is a constant whole number.
    "besselj": Operation(bessel.j_value, bessel.besselj, 2),
    "besseli": Operation(bessel.i_value, bessel.besseli, 2),
}

OPERATIONS = OPERATORS | FUNCTIONS

ALIASES = {
    "log": "ln",
    "sgn": "sign",
    "signum": "sign",
    **{f"ar{name}": f"a{name}" for name in ("sinh", "cosh", "tanh")},
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}

CONSTANTS = {
    "pi": (math.pi, "π"),
    "π": (math.pi, "π"),
    "tau": (math.tau, "τ"),
    "τ": (math.tau, "τ"),
    "e": (math.e, "e"),
}
