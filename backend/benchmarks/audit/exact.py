"""A formula as typed, read by Python's `ast` and evaluated by mpmath. Decimals, π and e are exact."""

import ast
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from mpmath import mp  # type: ignore[import-untyped,unused-ignore]

Real = Any  # An mpmath number.
Compiled = Callable[[Real], Real]

NOISE_BITS = 16  # Empirical: a result this near to the rounding error of its operands may be an exact zero.
PATIENT_BITS = 2_500  # Derived: enough for 1 + exp(−1700). What is still zero at this precision is zero.
CANCELLED_ORDERS = 6  # Empirical: at a distance d from a hole, the audited formulas cancel down to d⁵ at most.
PLACE_BITS = 6_000  # Derived: a place must be known far better than the least distance taken from it.


def _exp(u: Real) -> Real:
    """For a huge whole u, mpmath's own squares e once for each bit of u, which takes seconds."""
    if mp.mag(u) < 64:
        return mp.exp(u)
    with mp.extraprec(mp.mag(u)):
        doublings = mp.floor(u / mp.ln2)
        return mp.ldexp(mp.exp(u - doublings * mp.ln2), int(doublings))


PLAIN: dict[str, Callable[..., Real]] = {
    **{name: getattr(mp, name) for name in ("expm1", "log1p", "sqrt", "asin", "atan", "atan2", "erf", "erfc")},
    **{name: getattr(mp, name) for name in ("sinh", "cosh", "tanh", "coth", "sech", "csch", "asinh", "atanh")},
    **{name: getattr(mp, name) for name in ("gamma", "besselj", "besseli", "sign")},
    "exp": _exp,
    "abs": abs,
    "max": max,
    "min": min,
    "cbrt": lambda u: mp.sign(u) * mp.cbrt(abs(u)),
    "step": lambda u: mp.mpf(u >= 0),
    "relu": lambda u: max(u, mp.zero),
    "sigmoid": lambda u: 1 / (1 + mp.exp(-u)),
    "softplus": lambda u: mp.log1p(mp.exp(u)),
    "gelu": lambda u: u * mp.ncdf(u),
}
# These give 0 when their argument has been rounded to 1.
ZERO_AT_ONE: dict[str, Compiled] = {
    "ln": mp.ln,
    "log2": lambda u: mp.log(u, 2),
    "log10": mp.log10,
    "acos": mp.acos,
    "acosh": mp.acosh,
    "lgamma": lambda u: mp.re(mp.loggamma(u)),
}
COMPARISONS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Undefined(ArithmeticError):
    """The formula has no real value at a point."""


class Exact:
    def __init__(self, text: str) -> None:
        self.text = text.replace("^", "**")
        self._tree = ast.parse(self.text, mode="eval").body
        self._by_precision: dict[int, Compiled] = {}
        # Two precisions can agree on a wrong value if both cancel the same term, so cancelled bits are counted.
        self._lost_bits = 0

    def near(self, place: Real, offset: Real = 0, bits: int = 64) -> Real:
        """g(place + offset), to so many bits. The precision rises until the value holds still."""
        closeness = max(0, -mp.mag(offset)) if offset else 0
        precision = bits + 32 + (max(0, mp.mag(place) + closeness) if place else 0)
        # A tiny x is as near to a hole at 0 as a tiny offset is to its place, and cancels as many bits.
        depth = max(closeness, -mp.mag(place)) if place else closeness
        most, previous = max(PATIENT_BITS, CANCELLED_ORDERS * depth, 4 * precision), None
        while True:
            value = self._once(place, offset, precision)
            if precision >= most:
                if value is None:
                    raise Undefined(f"{self.text} at {float(place)!r} + {mp.nstr(offset)}")
                return value
            if value is None or self._lost_bits >= precision:
                previous, precision = None, min(3 * precision, most)
            elif self._lost_bits > precision - bits:
                previous, precision = None, min(bits + 32 + self._lost_bits, most)
            elif previous is None:
                previous, precision = value, precision + 64
            elif abs(value - previous) <= mp.ldexp(abs(value), -bits):
                return value
            else:
                previous, precision = value, min(2 * precision, most)

    def at(self, place: Real, precision: int = 512) -> Real | None:
        """g on a singular place itself, where what cancels to rounding error is 0. None at a hole."""
        return self._once(place, 0, precision)

    def _once(self, place: Real, offset: Real, precision: int) -> Real | None:
        precision += -precision % 64
        with mp.workprec(precision):
            try:
                if precision not in self._by_precision:
                    self._by_precision[precision] = self._compile(self._tree)
                self._lost_bits = 0
                return self._by_precision[precision](place + offset)
            except (ZeroDivisionError, Undefined):
                return None

    def _compile(self, node: ast.expr) -> Compiled:
        compiled = self._translate(node)
        if any(isinstance(part, ast.Name) and part.id == "x" for part in ast.walk(node)):
            return compiled
        constant = compiled(None)
        return lambda _: constant

    def _translate(self, node: ast.expr) -> Compiled:
        match node:
            case ast.Name("x"):
                return lambda x: x
            case ast.Name("pi" | "e" as name):
                return lambda _: +getattr(mp, name)
            case ast.Constant():
                return lambda _: mp.mpf(self.text[node.col_offset : node.end_col_offset])
            case ast.UnaryOp(ast.USub(), operand):
                return self._applied(operator.neg, operand)
            case ast.BinOp(left, sign, right):
                operations: dict[type, Callable[..., Real]] = {
                    ast.Add: self._add,
                    ast.Sub: lambda a, b: self._add(a, -b),
                    ast.Mult: operator.mul,
                    ast.Div: operator.truediv,
                    ast.Pow: self._power,
                }
                return self._applied(operations[type(sign)], left, right)
            case ast.Compare(left, [relation], [right]):
                holds = COMPARISONS[type(relation)]
                return self._applied(lambda a, b: mp.mpf(holds(self._add(a, -b), 0)), left, right)
            case ast.BoolOp(word, parts):
                joined = all if isinstance(word, ast.And) else any
                return self._applied(lambda *tests: mp.mpf(joined(tests)), *parts)
            case ast.Call(ast.Name("where"), arguments):
                test, then, otherwise = map(self._compile, arguments)
                return lambda x: then(x) if test(x) else otherwise(x)
            case ast.Call(ast.Name(name), arguments):
                function = self._function(name)
                return self._applied(lambda *values: _real(function, *values), *arguments)
        raise SyntaxError(f"The audit cannot read {ast.unparse(node)}.")

    def _applied(self, function: Callable[..., Real], *arguments: ast.expr) -> Compiled:
        parts = [self._compile(argument) for argument in arguments]
        return lambda x: function(*[part(x) for part in parts])

    def _function(self, name: str) -> Callable[..., Real]:
        if name in ZERO_AT_ONE:
            return lambda u: self._or_zero(ZERO_AT_ONE[name](u), mp.one)
        watched: dict[str, Callable[..., Real]] = {
            "sin": self._sin,
            "cos": self._cos,
            "tan": lambda u: self._sin(u) / self._cos(u),
            "cot": lambda u: self._cos(u) / self._sin(u),
            "sec": lambda u: 1 / self._cos(u),
            "csc": lambda u: 1 / self._sin(u),
            "sinc": lambda u: self._sin(u) / u,
            "floor": self._floor,
            "ceil": lambda u: -self._floor(-u),
            "mod": lambda a, b: self._add(a, -b * self._floor(a / b)),
        }
        return (PLAIN | watched)[name]

    def _or_zero(self, result: Real, operand: Real) -> Real:
        lost = mp.mag(operand) - mp.mag(result) if operand else 0
        if lost > mp.prec - NOISE_BITS:
            self._lost_bits += mp.prec
            return mp.zero
        self._lost_bits += max(lost, 0)
        return result

    def _add(self, a: Real, b: Real) -> Real:
        return self._or_zero(a + b, a)

    def _sin(self, u: Real) -> Real:
        return self._or_zero(mp.sin(u), u)

    def _cos(self, u: Real) -> Real:
        return self._or_zero(mp.cos(u), u)

    def _floor(self, u: Real) -> Real:
        whole = mp.nint(u)
        return mp.floor(u) if self._add(u, -whole) else whole

    def _power(self, base: Real, exponent: Real) -> Real:
        if not base and not exponent:
            raise Undefined
        if base > 0 and abs(exponent) > 100:  # mpmath would square once for each bit of a huge whole exponent.
            return _exp(exponent * self._or_zero(mp.ln(base), mp.one))
        return _real(operator.pow, base, exponent)


def _real(function: Callable[..., Real], *arguments: Real) -> Real:
    try:
        value = function(*arguments)
    except ValueError:  # A pole of gamma.
        raise Undefined from None
    if not isinstance(value, mp.mpf) or not mp.isfinite(value):
        raise Undefined
    return value


def constant(text: str) -> Real:
    """The value of an expression with no variable, such as sqrt(2) or 7/9."""
    return Exact(text).at(mp.zero, PLACE_BITS)


def from_float(x: Any) -> Real:
    """A float or a long double, with no rounding."""
    with mp.workprec(128):
        return reduce(operator.truediv, map(mp.mpf, x.as_integer_ratio()))
