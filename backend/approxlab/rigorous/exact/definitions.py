"""The longer definitions of a formula's functions in the primitives of `program.py`. `operations.py` uses them.

Precision is cheap here, so a definition need not avoid cancellation.
"""

from collections.abc import Callable

from approxlab.rigorous.exact.program import Step, Term


def primitive(name: str) -> Callable[[Term], Term]:
    return lambda u: u.apply(name)


exp, ln, sin, cos, atan, floor, erfc = map(primitive, ("exp", "ln", "sin", "cos", "atan", "floor", "erfc"))


def plus(a: Term, b: Term) -> Term:
    """a + (−b) becomes a − b, which is exactly 0 when the two are the same."""
    negated = b.step.primitive == "multiply" and b.arguments[1].step == Step("number", ratio=(-1, 1))
    return a - b.arguments[0] if negated else a + b


def power(base: Term, exponent: Term) -> Term:
    if base.step == exp(base.program.number(1)).step:
        return exp(exponent)
    if not exponent.varies:
        return base**exponent
    # A negative base has a real power only at whole exponents.
    signed = cos(base.pi * exponent) * exp(exponent * ln(-base))
    whole = (exponent - floor(exponent)).branch(base.undefined, signed, base.undefined)
    return base.branch(whole, exponent.branch(base.undefined, 1, 0), exp(exponent * ln(base)))


def larger(a: Term, b: Term) -> Term:
    return (a - b).branch(b, a, a)


def smaller(a: Term, b: Term) -> Term:
    return (a - b).branch(a, a, b)


def where(test: Term, then: Term | int, otherwise: Term | int) -> Term:
    return test.branch(then, otherwise, then)


def sinh(u: Term) -> Term:
    return (exp(u) - exp(-u)) / 2


def cosh(u: Term) -> Term:
    return (exp(u) + exp(-u)) / 2


def asin(u: Term) -> Term:
    return 2 * atan(u / (1 + ((1 - u) * (1 + u)).sqrt()))


def asinh(u: Term) -> Term:
    return ln(u + (u**2 + 1).sqrt())


def acosh(u: Term) -> Term:
    return ln(u + (u - 1).sqrt() * (u + 1).sqrt())


def atanh(u: Term) -> Term:
    return (ln(1 + u) - ln(1 - u)) / 2


def cbrt(u: Term) -> Term:
    third = u.program.number(1, 3)
    return u.branch(-((-u) ** third), 0, u**third)


def nearest_whole(u: Term) -> Term:
    half = u.program.number(1, 2)
    return u.branch(-floor(half - u), 0, floor(u + half))


def atan2(y: Term, x: Term) -> Term:
    angle, right = atan(y / x), y.pi / 2
    return x.branch(angle + y.branch(-y.pi, y.pi, y.pi), y.branch(-right, 0, right), angle)


def bessel(name: str) -> Callable[[Term, Term], Term]:
    return lambda order, u: u.apply(name, round(float(order.program.constant(order.place))))
