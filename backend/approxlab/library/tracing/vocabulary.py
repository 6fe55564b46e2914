"""NumPy's and SciPy's elementwise functions, as parts of a formula tree."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from approxlab.formula.tree import Apply, Node, Number, apply
from approxlab.reading.derived import DERIVED, PI, equal, minus, negation, unequal
from approxlab.rigorous.operations import ALIASES

# Empirical: people write such multiples of π, and an unrelated float is never this close to one by chance.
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


def _nearest_even(u: Node) -> Node:
    """NumPy takes halves to the even neighbour, where a formula's `round` takes them away from 0."""
    return apply("+", apply("ceil", apply("/", minus(u, 0.5), 2)), apply("floor", apply("/", apply("+", u, 0.5), 2)))


def _log_add_exp(a: Node, b: Node) -> Node:
    return apply("+", b, apply("softplus", minus(a, b)))


def _normal_cdf(u: Node) -> Node:
    return apply("/", apply("erfc", apply("/", apply("neg", u), apply("sqrt", 2))), 2)


def _times_log(logarithm: str, a: Node, b: Node) -> Node:
    return apply("where", equal(a, Number(0)), 0, apply("*", a, apply(logarithm, b)))


def _log_beta(a: Node, b: Node) -> Node:
    return minus(apply("+", apply("lgamma", a), apply("lgamma", b)), apply("lgamma", apply("+", a, b)))


_SAME_NAME = """sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh exp expm1 log log2 log10 log1p
    sqrt cbrt floor ceil sign erf erfc gamma"""
_AS_READ = """multiply divide power remainder fmod maximum fmax minimum fmin logical_and logical_or logical_not negative
    absolute fabs square reciprocal hypot arctan2 exp2 exp10 trunc heaviside radians deg2rad degrees rad2deg expit
    gammaln loggamma jv iv ive i0e i1e erfcx"""
_COMPARISONS = {"greater": ">", "greater_equal": "≥", "less": "<", "less_equal": "≤"}

# By the name of the ufunc.
ELEMENTWISE: dict[str, Callable[..., Node]] = {
    **{name: partial(apply, ALIASES.get(name, name)) for name in _SAME_NAME.split()},
    **{name: DERIVED[name] for name in _AS_READ.split()},
    **{name: partial(apply, symbol) for name, symbol in _COMPARISONS.items()},
    **{f"{kind}{order}": DERIVED[f"bessel{kind}{order}"] for kind in "ji" for order in (0, 1)},
    "add": _sum,
    "subtract": lambda a, b: _sum(a, apply("neg", b)),
    "positive": lambda u: u,
    "conjugate": lambda u: u,
    "float_power": DERIVED["power"],
    "floor_divide": lambda a, b: apply("floor", apply("/", a, b)),
    "rint": _nearest_even,
    "copysign": lambda a, b: apply("where", apply("<", b, 0), apply("neg", apply("abs", a)), apply("abs", a)),
    "equal": equal,
    "not_equal": unequal,
    "bitwise_and": DERIVED["logical_and"],
    "bitwise_or": DERIVED["logical_or"],
    "invert": negation,
    "logical_xor": lambda a, b: unequal(negation(a), negation(b)),
    "bitwise_xor": unequal,
    "logaddexp": _log_add_exp,
    "ndtr": _normal_cdf,
    "log_ndtr": lambda u: apply("ln", _normal_cdf(u)),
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
    "sindg": DERIVED["sind"],
    "cosdg": DERIVED["cosd"],
    "tandg": DERIVED["tand"],
}

# On integers these work on bits, or round, so the entries above do not describe them.
NOT_FOR_INTEGERS = {"bitwise_and", "bitwise_or", "bitwise_xor", "invert", "reciprocal"}
# The entries for these lose a sign where an argument is negative.
FOR_POSITIVE_NUMBERS = {"beta", "loggamma"}
