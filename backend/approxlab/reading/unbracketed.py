"""How far an exponent, a denominator or an argument reaches when no brackets say so.

Each takes the least that makes sense, and notes a doubt where people often mean more, as in `e^2x` and `1/2x`.
"""

import math
from itertools import islice

from approxlab.formula.precedence import PRODUCT, SIGN
from approxlab.formula.tree import Node, Number, Variable, apply, walk
from approxlab.limits import LIMITS
from approxlab.reading.doubts import Doubt
from approxlab.reading.reader import BRACKETS, Reader
from approxlab.reading.tokens import Token

LETTERS = ("variable", "constant", "defined")
E = Number(math.e)


def is_constant(node: Node) -> bool:
    return not any(isinstance(part, Variable) for part, _ in islice(walk(node), LIMITS.formula_size))


def _touches(reader: Reader) -> bool:
    """Whether a factor follows with no sign and no space before it."""
    return not reader.next.spaced and reader.starts_factor()


def _extended(reader: Reader, value: Node) -> Node:
    """With the next factor, and those that touch it: the 2πx of `e^2πx sin x`."""
    value = apply("*", value, reader.expression(PRODUCT))
    while (reader.starts_factor() and is_constant(value)) or (_touches(reader) and reader.next.kind in LETTERS):
        value = apply("*", value, reader.expression(PRODUCT))
    return value


def _divided(reader: Reader, value: Node) -> Node:
    reader.take()
    first = reader.next
    return apply("/", value, denominator(reader, first, reader.expression(PRODUCT)))


def _over_a_number(reader: Reader) -> bool:
    divisor = reader.ahead(1)
    return reader.next.text == "/" and not reader.next.spaced and divisor.kind in ("number", "constant", "defined")


def exponent(reader: Reader, base: Node, first: Token, value: Node) -> Node:
    """`first` is the first token of the exponent `value`."""
    if first.text in BRACKETS:
        return value
    # Powers of π are common as coefficients, but not as exponentials.
    exponential = is_constant(base) and base != Number(math.pi)
    letter = reader.next.kind in LETTERS
    if not exponential:
        runs_on = _touches(reader) and base == Variable(reader.next.text)  # x^2x
    elif is_constant(value):
        runs_on = _touches(reader) or (base == E and letter)  # e^2x
    else:
        runs_on = _touches(reader) and letter  # e^xy
    if runs_on and reader.doubts.other(Doubt.EXPONENT):
        value = _extended(reader, value)
    if reader.source.from_spreadsheet:
        return value
    reciprocal = value in (Number(1), apply("neg", 1)) and reader.next.text == "/"  # x^1/2
    decay = exponential and first.text == "-" and not is_constant(value) and _over_a_number(reader)  # e^-x/2
    return _divided(reader, value) if (reciprocal or decay) and reader.doubts.other(Doubt.EXPONENT) else value


def denominator(reader: Reader, first: Token, value: Node) -> Node:
    """`1/2x` and `1/(x+1)(x+2)` are in doubt. `1/2 x` and `1/sqrt(2π)exp(x)` are not."""
    closed = reader.previous.text in BRACKETS.values() and reader.previous.end - reader.previous.start == 1
    closed = closed and not reader.previous.word  # A superscript ends in a bracket that nobody typed.
    if _touches(reader) and (not closed or first.text == reader.next.text == "("):
        while _touches(reader) and reader.doubts.other(Doubt.DENOMINATOR):
            value = apply("*", value, reader.expression(PRODUCT))
    return value


def radicand(reader: Reader) -> Node:
    bare = reader.next.kind in ("number", *LETTERS)
    value = reader.expression(SIGN)
    if bare and _touches(reader) and reader.next.kind != "function" and reader.doubts.other(Doubt.ARGUMENT):
        return _extended(reader, value)
    return value


def argument(reader: Reader, function: str) -> Node:
    """The 2x of `sin 2x cos x`: unwritten products, up to the next function or bracket."""
    value = reader.expression(PRODUCT)
    is_coefficient = function == "sqrt" and isinstance(value, Number) and reader.next.kind in LETTERS
    if is_coefficient and reader.doubts.other(Doubt.RADICAND):
        return value
    while True:
        constant = is_constant(value)
        bracket = reader.next.text in ("(", "[") and (constant or not reader.next.spaced)  # sin 2(x + 1)
        # √2·x and ln 2·x are everyday coefficients; sin 2·x is not.
        unfinished = constant and function not in ("sqrt", "cbrt", "ln", "log2", "log10")
        times = reader.next.text == "*" and unfinished
        over = (_over_a_number(reader) and not (constant and function == "sqrt")) or (
            reader.next.text == "/" and unfinished
        )
        if reader.next.kind in LETTERS or ((bracket or times) and reader.doubts.other(Doubt.ARGUMENT)):
            reader.skip("*")
            value = apply("*", value, reader.expression(PRODUCT))
        elif over and reader.doubts.other(Doubt.ARGUMENT):
            value = _divided(reader, value)
        else:
            return value


def lost_power(reader: Reader, left: Node) -> Node | None:
    """Copying from a PDF lowers exponents: `(x+1)2`, `x 2`, `e2x`, `e(-x)`. None if this is read as a product."""
    before, after = reader.previous, reader.next
    named = before.kind == "variable" or (before.kind in LETTERS and not after.spaced)
    closed = before.text == ")" and not before.word and not after.spaced
    number = after.kind == "number" and (named or closed)
    called = before.text == "e" and before.kind == "constant" and after.text == "(" and not after.spaced
    if not ((number or called) and reader.doubts.other(Doubt.LOST_POWER)):
        return None
    power = reader.operand()
    runs_on = left == E and number and _touches(reader)
    return apply("^", left, _extended(reader, power) if runs_on else power)


def skip_dependence(reader: Reader, variable: Token) -> None:
    """`y(x)` may only say that y depends on x."""
    inner = reader.ahead(1)
    alone = reader.next.text + reader.ahead(2).text == "()" and inner.kind == "variable"
    if alone and inner.text != variable.text and not reader.next.spaced and reader.doubts.other(Doubt.DEPENDENCE):
        reader.position += 3
