"""Working precision, the test for zero, and the two ways in which ball arithmetic gives no answer."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import arb, ctx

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


def is_zero(ball: arb) -> bool:
    """No precision can show that sin(π) is 0. A ball that holds 0, and is narrow at this precision, is taken to be."""
    return ball.contains(0) and ball.rad() < arb((1, -ctx.prec // 2))


def sign_of(ball: arb) -> int:
    """−1 or 1. It is undecided if the ball holds 0."""
    if ball > 0:
        return 1
    if ball < 0:
        return -1
    raise Undecided


def whole_number(ball: arb) -> int | None:
    found = ball.unique_fmpz() if abs(ball) < 2**62 else None
    return int(found) if found is not None and is_zero(ball - found) else None


def finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise Undecided
    return ball
