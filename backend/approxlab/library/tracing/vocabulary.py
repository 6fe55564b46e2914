"""NumPy's and SciPy's elementwise functions, as parts of a formula tree."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from approxlab.formula.tree import Apply, Node, Number, apply, minus
from approxlab.reading.derived import PI, equal, nearest_even, negation, unequal
from approxlab.reading.vocabulary import BUILT
from approxlab.rigorous.operations import OPERATIONS

# A float is read as a fraction of π with at most this numerator and denominator. People write such multiples, and an
# unrelated float is hardly ever so close to one.
PI_NUMERATOR, PI_DENOMINATOR = 1_000, 12


def constant(value: float) -> Node:
    """A float as the reader would give it. A multiple of π stays one, so that sin(πx)/(x − 1) has a hole."""
    if value < 0:
        return apply("neg", constant(-value))
    ratio = Fraction(value / math.pi).limit_denominator(PI_DENOMINATOR)
    if not (0 < ratio.numerator <= PI_NUMERATOR and abs(ratio * math.pi - value) <= math.ulp(value)):
        return Number(abs(value))
    multiple = PI if ratio.numerator == 1 else apply("*", ratio.numerator, PI)
    return multiple if ratio.denominator == 1 else apply("/", multiple, ratio.denominator)


def _sum(a: Node, b: Node) -> Node:
    """A running total stays one flat sum, as nesting is limited."""
    if a == Number(0):
        return b
    return apply("+", *a.arguments, b) if isinstance(a, Apply) and a.operation == "+" else apply("+", a, b)


def _log_add_exp(a: Node, b: Node) -> Node:
    return apply("+", b, apply("softplus", minus(a, b)))


def _times_log(logarithm: str, a: Node, b: Node) -> Node:
    return apply("where", equal(a, Number(0)), 0, apply("*", a, apply(logarithm, b)))


def _log_beta(a: Node, b: Node) -> Node:
    return minus(apply("+", apply("lgamma", a), apply("lgamma", b)), apply("lgamma", apply("+", a, b)))


# These ufuncs mean what the reader takes their names to mean.
_AS_READ = """remainder fmod maximum fmax minimum fmin logical_and logical_or logical_not fabs square reciprocal hypot
    arctan2 exp2 exp10 trunc heaviside radians deg2rad degrees rad2deg gammaln loggamma jv iv ive i0e i1e erfcx ndtr
    log_ndtr"""
_COMPARISONS = {"greater": ">", "greater_equal": "≥", "less": "<", "less_equal": "≤"}

# The keys are the names of the ufuncs. One that is the value of a formula's operation needs no entry of its own.
ELEMENTWISE: dict[str, Callable[..., Node]] = {
    **{each.value.__name__: partial(apply, name) for name, each in OPERATIONS.items() if type(each.value) is np.ufunc},
    **{name: BUILT[name] for name in _AS_READ.split()},
    **{name: partial(apply, symbol) for name, symbol in _COMPARISONS.items()},
    **{f"{kind}{order}": BUILT[f"bessel{kind}{order}"] for kind in "ji" for order in (0, 1)},
    "add": _sum,
    "subtract": lambda a, b: _sum(a, apply("neg", b)),
    "positive": lambda u: u,
    "conjugate": lambda u: u,
    "float_power": BUILT["power"],
    "floor_divide": lambda a, b: apply("floor", apply("/", a, b)),
    "rint": nearest_even,
    "copysign": lambda a, b: apply("where", apply("<", b, 0), apply("neg", apply("abs", a)), apply("abs", a)),
    "equal": equal,
    "not_equal": unequal,
    "bitwise_and": BUILT["logical_and"],
    "bitwise_or": BUILT["logical_or"],
    "invert": negation,
    "logical_xor": lambda a, b: unequal(negation(a), negation(b)),
    "bitwise_xor": unequal,
    "logaddexp": _log_add_exp,
    "logit": lambda u: apply("ln", apply("/", u, minus(1, u))),
    "log_expit": lambda u: apply("neg", apply("softplus", apply("neg", u))),
    "exprel": lambda u: apply("/", apply("expm1", u), u),
    "cosm1": lambda u: minus(apply("cos", u), 1),
    "rgamma": lambda u: apply("/", 1, apply("gamma", u)),
    "betaln": _log_beta,
    "beta": lambda a, b: apply("exp", _log_beta(a, b)),
    "xlogy": partial(_times_log, "ln"),
    "xlog1py": partial(_times_log, "log1p"),
    "entr": lambda u: apply("neg", _times_log("ln", u, u)),
    "sindg": BUILT["sind"],
    "cosdg": BUILT["cosd"],
    "tandg": BUILT["tand"],
}

# On integers these work on bits, or round, so the entries above do not describe them.
NOT_FOR_INTEGERS = {"bitwise_and", "bitwise_or", "bitwise_xor", "invert", "reciprocal"}
# The entries for these lose a sign where an argument is negative.
FOR_POSITIVE_NUMBERS = {"beta", "loggamma"}
