"""What each library means by a function's name, wherever that differs from what the name means by hand."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from approxlab.formula.tree import Node, Number, apply, minus
from approxlab.reading import spreadsheet
from approxlab.reading.derived import (
    DERIVED,
    PI,
    BadArgument,
    by_name,
    factorial,
    logarithm,
    nearest_even,
    of_one,
    of_two,
    root,
    to_digits,
    truncated,
    unequal,
    whole_part,
)
from approxlab.reading.doubts import Doubt
from approxlab.reading.normal import ONE, ZERO, switch

Builder = Callable[..., Node]


@dataclass(frozen=True)
class Either:
    """A name that two libraries of one language give to different functions."""

    doubt: Doubt
    usual: Builder
    other: Builder


Library = dict[str, Builder | Either]


def _refused(reason: str) -> Builder:
    def build(*_: Node) -> Node:
        raise BadArgument(*reason.split(". ", 1))

    return build


def _round_to_even(u: Node, digits: Node | None = None) -> Node:
    return to_digits(nearest_even, u, digits)


def _to_even_multiple(u: Node, step: Node | None = None) -> Node:
    return apply("*", step, nearest_even(apply("/", u, step))) if step else nearest_even(u)


def _nearest_remainder(a: Node, b: Node) -> Node:
    """IEEE 754's: what is left after the nearest multiple of b is taken away."""
    return minus(a, apply("*", b, nearest_even(apply("/", a, b))))


def _signed_fraction(u: Node) -> Node:
    return minus(u, truncated(u))


def _half_at_zero(u: Node, at_zero: Node | None = None) -> Node:
    return DERIVED["heaviside"](u, at_zero or Number(0.5))


def _square_wave(u: Node, percent: Node | None = None) -> Node:
    """It is 1 for that share of each period of 2π, and then −1."""
    high = PI if percent is None else apply("/", apply("*", PI, percent), 50)
    return apply("where", apply("<", apply("mod", u, apply("*", 2, PI)), high), 1, apply("neg", 1))


def _length(first: Node, *rest: Node) -> Node:
    squares = [apply("^", each, 2) for each in (first, *rest)]
    return apply("sqrt", apply("+", *squares)) if rest else apply("abs", first)


def _softplus(u: Node, beta: Node = ONE, threshold: Node | None = None) -> Node:
    """PyTorch's own threshold of 20 only avoids overflow, and moves a value by 1e-10 of itself, so it is left out."""
    scaled = u if beta == ONE else apply("*", beta, u)
    curve = apply("softplus", u) if beta == ONE else apply("/", apply("softplus", scaled), beta)
    return curve if threshold is None else apply("where", apply(">", scaled, threshold), u, curve)


def _gelu(u: Node, approximate: Node = ZERO) -> Node:
    if not switch(approximate):
        return apply("gelu", u)
    cubic = apply("+", u, apply("*", 0.044715, apply("^", u, 3)))
    gate = apply("+", 1, apply("tanh", apply("*", apply("sqrt", apply("/", 2, PI)), cubic)))
    return apply("/", apply("*", u, gate), 2)


_SINC, _NORMALISED_SINC = DERIVED["sinc"], DERIVED["normalised_sinc"]
_EITHER_SINC = Either(Doubt.SINC, _NORMALISED_SINC, _SINC)

# In code, a second argument of these is never a base or a coordinate, unless a library below says so.
_CODE: Library = by_name(
    {
        **{name: of_one(name) for name in ("ln", "log10", "atan")},
        **{f"{kind}{order}": DERIVED[f"bessel{kind}{order}"] for kind in "ji" for order in (0, 1)},
        "rint nearbyint": nearest_even,
    }
)
_PYTHON: Library = by_name(
    _CODE,
    {
        "round": _round_to_even,
        "ln": lambda u, base=None: apply("ln", u) if base is None else logarithm(u, base),
        "hypot": _length,
        "bool": lambda u: unequal(u, ZERO),
        "sinc": _EITHER_SINC,
        "remainder": Either(Doubt.REMAINDER, DERIVED["remainder"], _nearest_remainder),
        "softplus": _softplus,
        "gelu": _gelu,
        "elu": lambda u, alpha=None, inplace=None: DERIVED["elu"](u, alpha),
        "leaky_relu": lambda u, leak=0.01, inplace=None: DERIVED["leaky_relu"](u, leak),
    },
)
# A third argument of NumPy's functions is where to put the result.
_ARRAYS: Library = by_name(
    _PYTHON,
    {
        "ln": of_one("ln"),
        "around": _round_to_even,
        "maximum fmax": of_two("max"),
        "minimum fmin": of_two("min"),
        "logical_and": of_two("and"),
        "logical_or": of_two("or"),
        "hypot": DERIVED["hypot"],
        "sinc": _NORMALISED_SINC,
        "remainder": DERIVED["remainder"],
    },
)
_NUMPY: Library = by_name(
    _ARRAYS, {"max min": _refused("works along an axis of one array. To compare two values, use maximum or minimum.")}
)
_TORCH: Library = by_name(
    _ARRAYS,
    {
        "frac": _signed_fraction,
        "max": of_two("max"),
        "min": of_two("min"),
        "select": _refused("takes a slice of a tensor. To choose between two values, use where."),
    },
)
_SYMPY: Library = by_name(
    _PYTHON,
    {
        "sinc": _SINC,
        "heaviside": _half_at_zero,
        "rem div trunc": _refused("works on polynomials in SymPy. Use Mod or floor."),
    },
)
_C: Library = by_name(
    _CODE,
    {
        "remainder": _nearest_remainder,
        "abs": Either(Doubt.WHOLE_ABS, of_one("abs"), lambda u: apply("abs", truncated(u))),
        "gamma": _refused("is the logarithm of Γ in some C libraries. Write tgamma or lgamma."),
        "fdim": lambda a, b: apply("max", minus(a, b), 0),
        "fma": lambda a, b, c: apply("+", apply("*", a, b), c),
        "copysign": lambda a, b: apply("*", apply("where", apply("<", b, 0), apply("neg", 1), 1), apply("abs", a)),
    },
)
_MATLAB: Library = by_name(
    _CODE,
    {
        "sinc": _NORMALISED_SINC,
        "heaviside": _half_at_zero,
        "frac": _signed_fraction,
        "max": of_two("max"),
        "min": of_two("min"),
        "square": _square_wave,
        "int": _refused("integrates in MATLAB. To drop a fraction, use fix."),
    },
)
_JULIA: Library = by_name(
    {
        "round": _round_to_even,
        "ln": lambda first, u=None: apply("ln", first) if u is None else logarithm(u, first),
        "sinc": _NORMALISED_SINC,
        "div": spreadsheet.FUNCTIONS["quotient"],
    }
)

LIBRARIES: dict[str, Library] = {
    "hand": {},
    "spreadsheet": by_name(_CODE, spreadsheet.FUNCTIONS),
    "python": _PYTHON,
    "math": by_name(_PYTHON, {"remainder": _nearest_remainder}),
    "numpy": _NUMPY,
    "scipy": by_name(
        _NUMPY, {"round": nearest_even, "factorial": lambda u: apply("where", apply("<", u, 0), 0, factorial(u))}
    ),
    "stats": by_name({"gamma logistic": _refused("is a distribution. The only one here is norm, the normal.")}),
    "signal": {"square": lambda u, duty=0.5: _square_wave(u, apply("*", 100, duty))},
    "torch": _TORCH,
    # In x.where(c, y), x is the value and not the condition.
    "methods": by_name(_TORCH, {"where": lambda u, test, other: apply("where", test, u, other), "ln": _PYTHON["ln"]}),
    "tensorflow": by_name(_ARRAYS, {"leaky_relu": lambda u, alpha=0.2: DERIVED["leaky_relu"](u, alpha)}),
    "jax": by_name(_NUMPY, {"gelu": lambda u, approximate=ONE: _gelu(u, approximate)}),
    "lax": by_name(_ARRAYS, {"round": of_one("round")}),
    "sympy": _SYMPY,
    "sympy or scipy": by_name(_PYTHON, {"heaviside": _half_at_zero}),
    "mpmath": by_name(
        _PYTHON, {"sinc": _SINC, "fmod": of_two("mod"), "root nthroot": lambda u, n: root(u, whole_part(n))}
    ),
    "javascript": by_name(_CODE, {"round": lambda u: apply("floor", apply("+", u, 0.5)), "hypot": _length}),
    "c": _C,
    "c++": by_name(_C, {"abs": of_one("abs"), "hypot": _length}),
    "c#": by_name(_CODE, {"round": _round_to_even, "ln": _PYTHON["ln"]}),
    "matlab": _MATLAB,
    "r": by_name(_CODE, {"round": _round_to_even, "ln": _PYTHON["ln"]}),
    "julia": _JULIA,
    "mathematica": {"round": _to_even_multiple},
}

# These modules may come before a name. The first of them that has a library decides, as in torch.special.sinc.
MODULES = by_name(
    {
        "numpy np": "numpy",
        "math": "math",
        "special sc sps": "scipy",
        "stats st": "stats",
        "signal": "signal",
        "sympy sym": "sympy",
        "sp": "sympy or scipy",
        "mpmath mp": "mpmath",
        "torch functional f": "torch",
        "tf tensorflow": "tensorflow",
        "jax jnp": "jax",
        "lax": "lax",
        "std boost": "c++",
        "base": "r",
        "specialfunctions": "julia",
        "scipy nn statistics distributions numbers _xlfn": "",
    }
)

_E = Number(math.e, "e")
# These are the constants of math.h and of JavaScript's Math.
CONSTANTS: dict[str, Node] = {
    "m_pi": PI,
    "m_e": _E,
    "m_pi_2": apply("/", PI, 2),
    "m_pi_4": apply("/", PI, 4),
    "m_1_pi": apply("/", 1, PI),
    "m_2_pi": apply("/", 2, PI),
    "m_2_sqrtpi": apply("/", 2, apply("sqrt", PI)),
    **{
        prefix + name: value
        for name, value in {
            "ln2": apply("ln", 2),
            "ln10": apply("ln", 10),
            "log2e": apply("log2", _E),
            "log10e": apply("log10", _E),
            "sqrt2": apply("sqrt", 2),
            "sqrt1_2": apply("sqrt", 0.5),
        }.items()
        for prefix in ("m_", "")
    },
}
