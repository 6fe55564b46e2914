"""Arithmetic that records an ONNX graph, with the functions that onnxruntime lacks in float64.

Each function keeps its relative accuracy near its zeros, or sinh(x)/x would lose its digits beside 0.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.typing import ArrayLike
from scipy.special import bernoulli, erfcx

from approxlab.rigorous.enclosures.special import ERFC_VANISHES

# These are ONNX's numbers for its element types.
FLOAT, BOOL, DOUBLE = 1, 9, 11
# From this argument on, this many terms of Stirling's series give ln Γ to every digit.
STIRLING_FROM, STIRLING_TERMS = 10, 7
# For |x| < 1, this many terms of erf's Taylor series give every digit of float64.
ERF_TERMS = 19
# These are the degree and the shift of the polynomial in `Graph.erfc`. Both are empirical.
ERFC_DEGREE, ERFC_SHIFT = 24, 3
# This is about sin(π/4). Each of the two formulas for the cosine is accurate on its own side of it.
EQUAL_SINE_AND_COSINE = 0.7
# The arctangent's argument is clipped to this. Float32 holds it, and its arctangent is π/2 to every digit of float64.
LARGEST_TANGENT = 1e30


def _binary(operator: str, swapped: bool = False) -> Callable[["Traced", "Traced | float"], "Traced"]:
    return lambda a, b: a.graph.emit(operator, *((b, a) if swapped else (a, b)))


@dataclass(frozen=True)
class Traced:
    """A tensor in the graph."""

    graph: "Graph"
    name: str

    __add__ = __radd__ = _binary("Add")
    __mul__ = __rmul__ = _binary("Mul")
    __sub__, __rsub__ = _binary("Sub"), _binary("Sub", swapped=True)
    __truediv__, __rtruediv__ = _binary("Div"), _binary("Div", swapped=True)
    __gt__, __lt__ = _binary("Greater"), _binary("Less")
    __ge__, __le__ = _binary("GreaterOrEqual"), _binary("LessOrEqual")
    __and__ = _binary("And")

    def __neg__(self) -> "Traced":
        return self.graph.emit("Neg", self)


def _unary(operator: str) -> Callable[["Graph", Traced], Traced]:
    return lambda graph, x: graph.emit(operator, x)


def _polynomial(coefficients: Iterable[float], x: Traced) -> Traced:
    """With the highest coefficient first."""
    total = x.graph.constant(0.0)
    for coefficient in coefficients:
        total = total * x + float(coefficient)
    return total


class Graph:
    """A method with the name of a formula's function is how ONNX computes that function."""

    def __init__(self) -> None:
        self.nodes: list[tuple[str, list[str], str, dict[str, Any]]] = []  # Operator, inputs, output, attributes.
        self.constants: dict[str, ArrayLike] = {}

    def constant(self, value: ArrayLike) -> Traced:
        self.constants[name := f"c{len(self.constants)}"] = value
        return Traced(self, name)

    def emit(self, operator: str, *inputs: Traced | float, **attributes: float) -> Traced:
        names = [(each if isinstance(each, Traced) else self.constant(each)).name for each in inputs]
        self.nodes.append((operator, names, name := f"t{len(self.nodes)}", attributes))
        return Traced(self, name)

    abs, sign, floor, ceil = _unary("Abs"), _unary("Sign"), _unary("Floor"), _unary("Ceil")
    sqrt, exp, ln, sin, tanh = _unary("Sqrt"), _unary("Exp"), _unary("Log"), _unary("Sin"), _unary("Tanh")

    def max(self, a: Traced, b: Traced) -> Traced:
        return self.emit("Max", a, b)

    def min(self, a: Traced, b: Traced) -> Traced:
        return self.emit("Min", a, b)

    def where(self, condition: Traced, then: Traced | float, otherwise: Traced | float) -> Traced:
        return self.emit("Where", condition, then, otherwise)

    def cos(self, x: Traced) -> Traced:
        half, sine = self.sin(x * 0.5), self.sin(x)
        return self.where(self.abs(sine) < EQUAL_SINE_AND_COSINE, 1 - 2 * half * half, self.sin(2 * x) / (2 * sine))

    def tan(self, x: Traced) -> Traced:
        return self.sin(x) / self.cos(x)

    def expm1(self, x: Traced) -> Traced:
        return self.tanh(x * 0.5) * (self.exp(x) + 1)

    def log1p(self, x: Traced) -> Traced:
        """The second term makes up for the rounding of 1 + x."""
        rounded = 1 + x
        return self.ln(rounded) + self.where(self.abs(x) < 1, (x - (rounded - 1)) / rounded, 0.0)

    def cosh(self, x: Traced) -> Traced:
        return (self.exp(x) + self.exp(-x)) * 0.5

    def sinh(self, x: Traced) -> Traced:
        return self.tanh(x) * self.cosh(x)

    def asinh(self, x: Traced) -> Traced:
        size = self.abs(x)
        inverse = 1 / size
        return self.sign(x) * self.log1p(size + size / (inverse + self.sqrt(1 + inverse * inverse)))

    def acosh(self, x: Traced) -> Traced:
        return self.log1p(x - 1 + self.sqrt(x - 1) * self.sqrt(x + 1))

    def atanh(self, x: Traced) -> Traced:
        return (self.log1p(x) - self.log1p(-x)) * 0.5

    def atan(self, x: Traced) -> Traced:
        """The arctangent in float32, then a correction: what that missed is so small that it equals its tangent."""
        x = self.where(self.abs(x) > LARGEST_TANGENT, self.sign(x) * LARGEST_TANGENT, x)
        rough = self.emit("Cast", self.emit("Atan", self.emit("Cast", x, to=FLOAT)), to=DOUBLE)
        sine, cosine = self.sin(rough), self.cos(rough)
        return rough + (x * cosine - sine) / (cosine + x * sine)

    def asin(self, x: Traced) -> Traced:
        return self.atan(x / self.sqrt((1 - x) * (1 + x)))

    def acos(self, x: Traced) -> Traced:
        return 2 * self.atan(self.sqrt((1 - x) / (1 + x)))

    def atan2(self, y: Traced, x: Traced) -> Traced:
        turn = self.where(x < 0, self.where(y < 0, -math.pi, math.pi), 0.0)
        return self.where(self.abs(x) > 0, self.atan(y / x) + turn, self.sign(y) * (math.pi / 2))

    def erfc(self, x: Traced) -> Traced:
        """exp(s²)·erfc(s) is nearly a polynomial in (s − shift)/(s + shift)."""
        size = self.where(self.abs(x) > ERFC_VANISHES, ERFC_VANISHES, self.abs(x))
        end = (ERFC_VANISHES - ERFC_SHIFT) / (ERFC_VANISHES + ERFC_SHIFT)
        fitted = Chebyshev.interpolate(lambda t: erfcx(ERFC_SHIFT * (1 + t) / (1 - t)), ERFC_DEGREE, [-1, end])
        coefficients = fitted.convert(kind=Polynomial).coef[::-1]
        tail = self.exp(-size * size) * _polynomial(coefficients, (size - ERFC_SHIFT) / (size + ERFC_SHIFT))
        return self.where(x < 0, 2 - tail, tail)

    def erf(self, x: Traced) -> Traced:
        series = [2 / math.sqrt(math.pi) / (math.factorial(k) * (2 * k + 1)) for k in reversed(range(ERF_TERMS))]
        return self.where(self.abs(x) < 1, x * _polynomial(series, -x * x), 1 - self.erfc(x))

    def lgamma(self, x: Traced) -> Traced:
        """Reflect a negative x, step up by Γ(y + 1) = y·Γ(y), and use Stirling's series."""
        y, steps = self.where(x < 0, 1 - x, x), self.constant(1.0)
        for _ in range(STIRLING_FROM):
            low = y < STIRLING_FROM
            y, steps = self.where(low, y + 1, y), self.where(low, steps * y, steps)
        even = np.arange(2 * STIRLING_TERMS, 0, -2)
        series = _polynomial(bernoulli(2 * STIRLING_TERMS)[even] / (even * (even - 1)), 1 / (y * y)) / y
        value = (y - 0.5) * self.ln(y) - y + math.log(math.tau) / 2 + series - self.ln(steps)
        sine = self.abs(self.sin(math.pi * (x - self.floor(x + 0.5))))
        return self.where(x < 0, math.log(math.pi) - self.ln(sine) - value, value)
