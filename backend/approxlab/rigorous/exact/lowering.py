"""Every operation of a formula, written in the primitives of `program.py`.

Precision is cheap here, so a definition need not avoid cancellation. A number means its decimal: 0.1 is 1/10.
"""

import operator
from collections.abc import Callable, Sequence
from functools import reduce

from approxlab.formula.tree import Node, Number, Variable
from approxlab.rigorous.exact.program import Program, Step, Term


def lowered(tree: Node, variables: Sequence[str]) -> Term:
    return _lowered(tree, Program(), {name: index for index, name in enumerate(variables)})


def _lowered(node: Node, program: Program, places: dict[str, int]) -> Term:
    if isinstance(node, Variable):
        return program.term(Step("variable", which=places[node.name]))
    if isinstance(node, Number):
        if node.symbol in ("π", "τ"):
            return program.term(Step("pi")) * (2 if node.symbol == "τ" else 1)
        if node.symbol == "e":
            return _exp(program.number(1))
        return program.number(*node.decimal.as_integer_ratio())
    return DEFINITIONS[node.operation](*[_lowered(each, program, places) for each in node.arguments])


def _primitive(name: str) -> Callable[[Term], Term]:
    return lambda u: u.apply(name)


_exp, _ln, _sin, _cos, _atan, _floor, _erfc = map(_primitive, ("exp", "ln", "sin", "cos", "atan", "floor", "erfc"))


def _plus(a: Term, b: Term) -> Term:
    """a + (−b) becomes a − b, which is exactly 0 when the two are the same."""
    negated = b.step.primitive == "multiply" and b.arguments[1].step == Step("number", ratio=(-1, 1))
    return a - b.arguments[0] if negated else a + b


def _power(base: Term, exponent: Term) -> Term:
    if base.step == _exp(base.program.number(1)).step:
        return _exp(exponent)
    if not exponent.varies:
        return base**exponent
    # A negative base has a real power only at whole exponents.
    signed = _cos(base.pi * exponent) * _exp(exponent * _ln(-base))
    whole = (exponent - _floor(exponent)).branch(base.undefined, signed, base.undefined)
    return base.branch(whole, exponent.branch(base.undefined, 1, 0), _exp(exponent * _ln(base)))


def _larger(a: Term, b: Term) -> Term:
    return (a - b).branch(b, a, a)


def _smaller(a: Term, b: Term) -> Term:
    return (a - b).branch(a, a, b)


def _where(test: Term, then: Term | int, otherwise: Term | int) -> Term:
    return test.branch(then, otherwise, then)


def _sinh(u: Term) -> Term:
    return (_exp(u) - _exp(-u)) / 2


def _cosh(u: Term) -> Term:
    return (_exp(u) + _exp(-u)) / 2


def _asin(u: Term) -> Term:
    return 2 * _atan(u / (1 + ((1 - u) * (1 + u)).sqrt()))


def _cbrt(u: Term) -> Term:
    third = u.program.number(1, 3)
    return u.branch(-((-u) ** third), 0, u**third)


def _round(u: Term) -> Term:
    half = u.program.number(1, 2)
    return u.branch(-_floor(half - u), 0, _floor(u + half))


def _atan2(y: Term, x: Term) -> Term:
    angle, right = _atan(y / x), y.pi / 2
    return x.branch(angle + y.branch(-y.pi, y.pi, y.pi), y.branch(-right, 0, right), angle)


def _bessel(name: str) -> Callable[[Term, Term], Term]:
    return lambda order, u: u.apply(name, round(float(order.program.constant(order.place))))


DEFINITIONS: dict[str, Callable[..., Term]] = {
    **{name: _primitive(name) for name in ("exp", "ln", "sin", "cos", "atan", "floor", "erfc", "gamma", "lgamma")},
    "+": lambda *terms: reduce(_plus, terms),
    "neg": operator.neg,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    ">": lambda a, b: (a - b).branch(0, 0, 1),
    "≥": lambda a, b: (a - b).branch(0, 1, 1),
    "<": lambda a, b: (a - b).branch(1, 0, 0),
    "≤": lambda a, b: (a - b).branch(1, 1, 0),
    "and": lambda a, b: _where(a, _where(b, 1, 0), 0),
    "or": lambda a, b: _where(a, 1, _where(b, 1, 0)),
    "tan": lambda u: _sin(u) / _cos(u),
    "sec": lambda u: 1 / _cos(u),
    "csc": lambda u: 1 / _sin(u),
    "cot": lambda u: _cos(u) / _sin(u),
    "asin": _asin,
    "acos": lambda u: u.pi / 2 - _asin(u),
    "atan2": _atan2,
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": lambda u: 1 - 2 / (_exp(2 * u) + 1),
    "sech": lambda u: 1 / _cosh(u),
    "csch": lambda u: 1 / _sinh(u),
    "coth": lambda u: 1 + 2 / (_exp(2 * u) - 1),
    "asinh": lambda u: _ln(u + (u**2 + 1).sqrt()),
    "acosh": lambda u: _ln(u + (u - 1).sqrt() * (u + 1).sqrt()),
    "atanh": lambda u: (_ln(1 + u) - _ln(1 - u)) / 2,
    "expm1": lambda u: _exp(u) - 1,
    "log1p": lambda u: _ln(1 + u),
    "log2": lambda u: _ln(u) / _ln(u.program.number(2)),
    "log10": lambda u: _ln(u) / _ln(u.program.number(10)),
    "sqrt": Term.sqrt,
    "cbrt": _cbrt,
    "abs": lambda u: u.branch(-u, 0, u),
    "max": lambda *terms: reduce(_larger, terms),
    "min": lambda *terms: reduce(_smaller, terms),
    "ceil": lambda u: -_floor(-u),
    "round": _round,
    "sign": lambda u: u.branch(-1, 0, 1),
    "step": lambda u: u.branch(0, 1, 1),
    "mod": lambda a, b: a - b * _floor(a / b),
    "where": _where,
    "provided": lambda value, test: _where(test, value, test.undefined),
    "relu": lambda u: u.branch(0, 0, u),
    "sigmoid": lambda u: 1 / (1 + _exp(-u)),
    "softplus": lambda u: _ln(1 + _exp(u)),
    "gelu": lambda u: u * _erfc(-u / u.program.number(2).sqrt()) / 2,
    "erf": lambda u: 1 - _erfc(u),
    "besselj": _bessel("besselj"),
    "besseli": _bessel("besseli"),
}
