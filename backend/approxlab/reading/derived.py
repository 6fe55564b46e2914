"""Functions from other languages that are written with ours. The reading shows what each became."""

import math
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import TypeGuard, TypeVar

from approxlab.formula.tree import Apply, Node, Number, apply, minus, substituted

T = TypeVar("T")

PI = Number(math.pi, "π")
# A `lambda` inside a formula is this operation, of its variable and its body, until `piecewise` applies it.
LAMBDA = "lambda"
CONDITIONS = ("<", ">", "≤", "≥", "and", "or")


class BadArgument(Exception):
    """What a function needs of its arguments, in words that follow its name, and perhaps some advice."""


def by_name(*tables: Mapping[str, T]) -> dict[str, T]:
    """For tables in which a key may hold several names. A later table overrides an earlier one."""
    return {name: meaning for table in tables for names, meaning in table.items() for name in names.split()}


def equal(a: Node, b: Node) -> Node:
    return apply("and", apply("≥", a, b), apply("≤", a, b))


def unequal(a: Node, b: Node) -> Node:
    return apply("or", apply("<", a, b), apply(">", a, b))


def negation(condition: Node) -> Node:
    return apply("where", condition, 0, 1)


def logarithm(u: Node, base: Node) -> Node:
    named = {2: "log2", 10: "log10", math.e: "ln"}.get(base.value) if isinstance(base, Number) else None
    return apply(named, u) if named else apply("/", apply("ln", u), apply("ln", base))


def root(u: Node, n: Node) -> Node:
    if n in (Number(2), Number(3)):
        return apply("sqrt" if n == Number(2) else "cbrt", u)
    odd = isinstance(n, Number) and n.value % 2 == 1
    size = apply("^", apply("abs", u) if odd else u, apply("/", 1, n))
    return apply("*", apply("sign", u), size) if odd else size


def truncated(u: Node) -> Node:
    return apply("where", apply("<", u, 0), apply("ceil", u), apply("floor", u))


def nearest_even(u: Node) -> Node:
    """Halves go to the even neighbour, where `round` takes them away from 0."""
    return apply("+", apply("ceil", apply("/", minus(u, 0.5), 2)), apply("floor", apply("/", apply("+", u, 0.5), 2)))


def whole_part(u: Node) -> Node:
    """Like `truncated`, but a typed number stays one."""
    if isinstance(u, Apply) and u.operation == "neg" and isinstance(u.arguments[0], Number):
        return apply("neg", whole_part(u.arguments[0]))
    return Number(float(math.trunc(u.value))) if isinstance(u, Number) else truncated(u)


def _sinc(u: Node) -> Node:
    return apply("/", apply("sin", u), u)


def _heaviside(u: Node, at_zero: Node | None = None) -> Node:
    if at_zero is None or at_zero == Number(1):
        return apply("step", u)
    return apply("where", apply(">", u, 0), 1, apply("where", apply("<", u, 0), 0, at_zero))


def radians(u: Node) -> Node:
    return apply("/", apply("*", PI, u), 180)


def _degrees(u: Node) -> Node:
    return apply("/", apply("*", 180, u), PI)


def _of_degrees(operation: str) -> Callable[..., Node]:
    return lambda u: apply(operation, radians(u))


def _in_degrees(operation: str) -> Callable[..., Node]:
    return lambda u: _degrees(apply(operation, u))


def factorial(u: Node) -> Node:
    return apply("gamma", apply("+", u, 1))


def _scaled_bessel(order: Node, u: Node) -> Node:
    return apply("*", apply("exp", apply("neg", apply("abs", u))), apply("besseli", order, u))


def to_digits(rounding: Callable[[Node], Node], u: Node, digits: Node | None) -> Node:
    if digits is None or digits == Number(0):
        return rounding(u)
    scale = apply("^", 10, whole_part(digits))
    return apply("/", rounding(apply("*", scale, u)), scale)


def rounded(u: Node, digits: Node | None = None) -> Node:
    return to_digits(partial(apply, "round"), u, digits)


def cases(pairs: list[tuple[Node, Node]], otherwise: Node | None) -> Node:
    """From (condition, value) pairs. Where none holds and there is no `otherwise`, it is undefined."""
    if otherwise is None:
        *pairs, (condition, value) = pairs
        otherwise = value if condition == Number(1) else apply("provided", value, condition)
    return reduce(lambda rest, pair: apply("where", *pair, rest), reversed(pairs), otherwise)


def _is(node: Node, *operations: str) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.operation in operations


def _items(node: Node) -> tuple[Node, ...]:
    return node.arguments if _is(node, "list") else (node,)


def _select(conditions: Node, values: Node, default: Node | None = None) -> Node:
    return cases(list(zip(_items(conditions), _items(values), strict=True)), default or Number(0))


def _masked(u: Node, conditions: Node, pieces: Node) -> Node:
    """NumPy's piecewise: the last condition that holds wins, and a piece may be a function of u."""
    tests = _items(conditions)
    values = [
        substituted(piece.arguments[1], {piece.arguments[0]: u}) if _is(piece, LAMBDA) else piece
        for piece in _items(pieces)
    ]
    otherwise = values.pop() if len(values) == len(tests) + 1 else Number(0)
    return cases(list(zip(tests, values, strict=True))[::-1], otherwise)


def _piecewise(*arguments: Node) -> Node:
    """NumPy's (x, conditions, values), MATLAB's (condition, value, …), Mathematica's table, or SymPy's pairs."""
    first = _items(arguments[0])
    if _is(arguments[0], *CONDITIONS):
        pairs = list(zip(arguments[::2], arguments[1::2], strict=False))
        return cases(pairs, arguments[-1] if len(arguments) % 2 else None)
    if len(first) == 1:
        return _masked(*arguments)
    nested = len(_items(first[0])) == 2
    pairs = [(condition, value) for value, condition in map(_items, first if nested else arguments)]
    return cases(pairs, (arguments[1] if len(arguments) > 1 else Number(0)) if nested else None)


def _clipped(u: Node, low: Node | None = None, high: Node | None = None) -> Node:
    if low is None and high is None:
        raise BadArgument("needs a lower or an upper bound")
    raised = u if low is None else apply("max", u, low)
    return raised if high is None else apply("min", raised, high)


def _elu(u: Node, alpha: Node | None = None) -> Node:
    below = minus(apply("exp", apply("min", u, 0)), 1)
    return apply("+", apply("max", u, 0), below if alpha is None else apply("*", alpha, below))


def _connective(operation: str) -> Callable[..., Node]:
    return lambda first, *rest: reduce(of_two(operation), rest or [first], first)


def of_one(operation: str) -> Callable[..., Node]:
    return lambda u: apply(operation, u)


def of_two(operation: str) -> Callable[..., Node]:
    return lambda a, b: apply(operation, a, b)


def _all_of(operation: str) -> Callable[..., Node]:
    return lambda first, *rest: reduce(of_two(operation), rest, first)


def _of_reciprocal(operation: str) -> Callable[..., Node]:
    return lambda u: apply(operation, apply("/", 1, u))


_SPELLED: dict[str, Callable[..., Node]] = {
    "pow power": of_two("^"),
    "add plus": of_two("+"),
    "sub subtract": minus,
    "mul multiply times": of_two("*"),
    "div divide true_divide": of_two("/"),
    "remainder": of_two("mod"),
    "fmod rem": lambda a, b: minus(a, apply("*", b, truncated(apply("/", a, b)))),
    "maximum fmax pmax clamp_min": _all_of("max"),
    "minimum fmin pmin clamp_max": _all_of("min"),
    "logical_and and": _connective("and"),
    "logical_or or": _connective("or"),
    "logical_not": negation,
    "neg negative": of_one("neg"),
    "absolute fabs": of_one("abs"),
    "square": lambda u: apply("^", u, 2),
    "reciprocal": lambda u: apply("/", 1, u),
    "rsqrt": lambda u: apply("/", 1, apply("sqrt", u)),
    "root nthroot surd": root,
    "hypot": lambda a, b: apply("sqrt", apply("+", apply("^", a, 2), apply("^", b, 2))),
    "lg": of_one("log10"),
    "abs2": lambda u: apply("^", u, 2),
    "exp10": lambda u: apply("^", 10, u),
    "sinpi": lambda u: apply("sin", apply("*", PI, u)),
    "cospi": lambda u: apply("cos", apply("*", PI, u)),
    "arctan2": lambda y, x: apply("atan2", y, x),
    "tgamma": of_one("gamma"),
    "gammaln lngamma loggamma log_gamma": of_one("lgamma"),
    "factorial fact": factorial,
    "lfactorial logfactorial": lambda u: apply("lgamma", apply("+", u, 1)),
    "jv jn bessel_j cyl_bessel_j": of_two("besselj"),
    "iv bessel_i cyl_bessel_i": of_two("besseli"),
    **{f"besselj{n} bessel_j{n}": partial(of_two("besselj"), Number(float(n))) for n in (0, 1)},
    **{f"besseli{n} bessel_i{n} modified_bessel_i{n}": partial(of_two("besseli"), Number(float(n))) for n in (0, 1)},
    "ive": _scaled_bessel,
    "i0e": partial(_scaled_bessel, Number(0.0)),
    "i1e": partial(_scaled_bessel, Number(1.0)),
    "erfcx": lambda u: apply("*", apply("exp", apply("^", u, 2)), apply("erfc", u)),
    "relu6": lambda u: apply("min", apply("max", u, 0), 6),
    "around": rounded,
    "exp2": lambda u: apply("^", 2, u),
    "sinc": _sinc,
    "normalised_sinc": lambda u: _sinc(apply("*", PI, u)),
    "trunc fix int": truncated,
    "ceiling": of_one("ceil"),
    "frac": lambda u: apply("mod", u, 1),
    "heaviside unitstep": _heaviside,
    "clip clamp": _clipped,
    "ifelse iif": lambda test, then, otherwise: apply("where", test, then, otherwise),
    "ifs": lambda *both: cases(list(zip(both[::2], both[1::2], strict=True)), None),
    "select": _select,
    "piecewise": _piecewise,
    "expit logistic": of_one("sigmoid"),
    "silu swish": lambda u: apply("*", u, apply("sigmoid", u)),
    "elu": _elu,
    "leaky_relu": lambda u, leak=0.01: apply("+", apply("max", u, 0), apply("*", leak, apply("min", u, 0))),
    "softsign": lambda u: apply("/", u, apply("+", 1, apply("abs", u))),
    "radians deg2rad toradians": radians,
    "degrees rad2deg todegrees": _degrees,
    **{f"{name}d": _of_degrees(name) for name in ("sin", "cos", "tan", "sec", "csc", "cot")},
    **{f"{name}d": _in_degrees(name) for name in ("asin", "acos", "atan")},
    "atan2d": lambda y, x: _degrees(apply("atan2", y, x)),
    "cosec": of_one("csc"),
    "ones_like": lambda _: Number(1),
    "zeros_like": lambda _: Number(0),
    "float double tensor array asarray boole": lambda u: u,
    **{
        f"a{name} arc{name} ar{name}": _of_reciprocal(f"a{inverse}")
        for name, inverse in (
            ("sec", "cos"),
            ("csc", "sin"),
            ("cot", "tan"),
            ("sech", "cosh"),
            ("csch", "sinh"),
            ("coth", "tanh"),
        )
    },
}
DERIVED = by_name(_SPELLED)
