"""Working precision, how near a ball is to 0, and the two ways in which ball arithmetic gives no answer."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import arb, ctx

# FLINT cuts every power series off at this many terms.
LONGEST_SERIES = 256

_lock = threading.RLock()  # Arb has one precision for the whole process.


class Undecided(ArithmeticError):
    """The balls are too wide to tell. More precision, more terms or a smaller box may settle it."""


class Undefined(ArithmeticError):
    """The formula certainly has no value here."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with _lock:
        outer = ctx.prec, ctx.cap
        ctx.prec, ctx.cap = bits, LONGEST_SERIES
        try:
            yield
        finally:
            ctx.prec, ctx.cap = outer


def is_narrow_around_zero(ball: arb) -> bool:
    """Whether it holds 0, and has lost under half of the precision. `Algebra.is_zero` says when that means 0."""
    return ball.contains(0) and ball.rad() < arb((1, -ctx.prec // 2))


def dynamic_range_of(ball: arb) -> int:
    """About |log₂| of its size: the bits that it takes to hold both this number and 1. It is 0 if the ball holds 0."""
    if ball.contains(0) or not ball.is_finite():
        return 0
    mantissa, exponent = ball.mid().man_exp()
    return abs(int(exponent) + int(mantissa.bit_length()))


def sign_of(ball: arb) -> int:
    """−1 or 1. It is undecided if the ball holds 0."""
    if ball > 0:
        return 1
    if ball < 0:
        return -1
    raise Undecided


def whole_number(ball: arb) -> int | None:
    """For a constant of a program, which is exact if it is whole."""
    return whole_number_in(ball) if ball.is_exact() else None


def whole_number_in(ball: arb) -> int | None:
    """The one whole number that the ball holds."""
    found = ball.unique_fmpz() if abs(ball) < 2**62 else None
    return None if found is None else int(found)


def finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise Undecided
    return ball
