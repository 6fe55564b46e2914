"""A spreadsheet's cells, and the functions that only it has or that it defines in its own way."""

import re
from collections.abc import Callable
from functools import lru_cache, partial, reduce

from approxlab.formula.tree import Node, Number, apply, minus
from approxlab.reading.derived import PI, by_name, factorial, logarithm, rounded, to_digits, truncated, whole_part
from approxlab.reading.normal import ONE, ZERO, cumulative, density

CELL = re.compile(r"(?:(?:\b\w+|'[^']+')!\$?)?\b(?:[A-Za-z]{1,2}|[A-Z]{3})\$?[0-9]{1,7}\b(?!\s*\()")
# This matches the functions whose second argument has no default in Excel.
TWO_ARGUMENTS = re.compile(r"(?:ROUND\w*|CEILING|FLOOR|DIST)\(", re.IGNORECASE)


def cells(text: str) -> dict[str, str]:
    """Each way in which a cell is written, and that cell, in order of appearance."""
    found = {written: written.replace("$", "").upper() for written in CELL.findall(text)}
    # With no other cell beside them, X1 and X2 are the variables x1 and x2.
    return {} if all(re.fullmatch("X[0-9]+", cell) for cell in found.values()) else found


def place(cell: str) -> tuple[int, str, int]:
    """Sorts cells by column, and then by row."""
    address = cell.rpartition("!")[2]
    column = address.rstrip("0123456789")
    return len(column), column, int(address[len(column) :])


@lru_cache(maxsize=1)  # It is asked at every comma.
def may_have_decimal_commas(text: str) -> bool:
    """Asked of a formula with no semicolon. A spreadsheet that has decimal commas has no other commas or points."""
    separates = re.search(r"(?<![0-9]),|,(?![0-9])|,[0-9]+,|\.[0-9]", CELL.sub("cell", text))
    return not (separates or TWO_ARGUMENTS.search(text))


def has_function(name: str, in_spreadsheet: bool) -> bool:
    """NORM.DIST means one thing anywhere. Names such as sum and gauss mean something else in other languages."""
    return name in FUNCTIONS and (in_spreadsheet or "." in name or name.endswith("dist"))


def _away_from_zero(u: Node) -> Node:
    return apply("where", apply("<", u, 0), apply("floor", u), apply("ceil", u))


def _is_positive(step: Node) -> bool:
    return isinstance(step, Number) and step.value > 0


def _multiple(rounding: str, u: Node, step: Node | None) -> Node:
    return apply(rounding, u) if step is None else apply("*", step, apply(rounding, apply("/", u, step)))


def _to_multiple(rounding: str) -> Callable[..., Node]:
    """FLOOR, CEILING and MROUND, which have no value for a positive number and a negative step."""

    def build(u: Node, step: Node | None = None) -> Node:
        value = _multiple(rounding, u, step)
        if step is None or _is_positive(step):
            return value
        return apply("provided", value, apply("or", apply("≤", u, 0), apply(">", step, 0)))

    return build


def _to_unsigned_multiple(rounding: str, opposite: str) -> Callable[..., Node]:
    """FLOOR.MATH and CEILING.MATH ignore the step's sign. A mode other than 0 rounds negative numbers the other way."""

    def build(u: Node, step: Node | None = None, mode: Node = ZERO) -> Node:
        size = step if step is None or _is_positive(step) else apply("abs", step)
        if mode == ZERO:
            return _multiple(rounding, u, size)
        turned = apply("and", apply("<", u, 0), mode)
        return apply("where", turned, _multiple(opposite, u, size), _multiple(rounding, u, size))

    return build


def _normal(x: Node, mean: Node, sd: Node, is_cumulative: Node) -> Node:
    if isinstance(is_cumulative, Number):
        return (cumulative if is_cumulative.value else density)(x, mean, sd)
    return apply("where", is_cumulative, cumulative(x, mean, sd), density(x, mean, sd))


def _sum(first: Node, *rest: Node) -> Node:
    return apply("+", first, *rest) if rest else first


def _erf(low: Node, high: Node | None = None) -> Node:
    return apply("erf", low) if high is None else minus(apply("erf", high), apply("erf", low))


_SPELLED: dict[str, Callable[..., Node]] = {
    "log": lambda u, base=None: logarithm(u, base or Number(10.0)),
    "int": lambda u: apply("floor", u),
    "phi": lambda z: density(z),
    "atan2 arctan2": lambda x, y: apply("atan2", y, x),
    "acot arccot": lambda u: minus(apply("/", PI, 2), apply("atan", u)),
    "besselj": lambda u, order: apply("besselj", whole_part(order), u),
    "besseli": lambda u, order: apply("besseli", whole_part(order), u),
    "fact": lambda u: factorial(apply("floor", u)),
    "gammaln.precise": lambda u: apply("lgamma", u),
    "erf erf.precise": _erf,
    "erfc.precise": lambda u: apply("erfc", u),
    "norm.dist normdist": _normal,
    "norm.s.dist": lambda z, is_cumulative=ONE: _normal(z, ZERO, ONE, is_cumulative),
    "normsdist": lambda z: cumulative(z),
    "gauss": lambda z: apply("/", apply("erf", apply("/", z, apply("sqrt", 2))), 2),
    "round": rounded,
    "roundup": lambda u, digits=None: to_digits(_away_from_zero, u, digits),
    "rounddown trunc": lambda u, digits=None: to_digits(truncated, u, digits),
    "mround": _to_multiple("round"),
    "floor": _to_multiple("floor"),
    "ceiling": _to_multiple("ceil"),
    "floor.math floor.precise": _to_unsigned_multiple("floor", "ceil"),
    "ceiling.math ceiling.precise iso.ceiling": _to_unsigned_multiple("ceil", "floor"),
    "quotient": lambda a, b: truncated(apply("/", a, b)),
    "sqrtpi": lambda u: apply("sqrt", apply("*", PI, u)),
    "sum": _sum,
    "sumsq": lambda first, *rest: _sum(*(apply("^", term, 2) for term in (first, *rest))),
    "average": lambda first, *rest: apply("/", _sum(first, *rest), 1 + len(rest)),
    "product": lambda first, *rest: reduce(partial(apply, "*"), rest, first),
}
FUNCTIONS = by_name(_SPELLED)

# These are the German, French, Spanish, Portuguese and Italian names, which come with decimal commas.
_TRANSLATED = {
    "where": "wenn si se",
    "sqrt": "wurzel racine raiz radq",
    "power": "potenz puissance potencia potência potenza",
    "round": "runden arrondi redondear arred arrotonda",
    "sin": "seno sen",
    "mod": "rest residuo resto",
    "int": "ganzzahl ent entero",
    "sign": "vorzeichen signe signo sinal segno",
    "and": "und et",
    "or": "oder ou",
}
TRANSLATIONS = {word: name for name, words in _TRANSLATED.items() for word in words.split()}
