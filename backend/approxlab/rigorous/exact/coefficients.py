"""Taylor coefficients of the analytic primitives, valid at every point of a ball."""

import math
from collections.abc import Callable
from functools import lru_cache

from flint import arb, arb_mat, arb_series, ctx, fmpq

from approxlab.rigorous.exact.algebra import GAMMA_RISES_FROM
from approxlab.rigorous.exact.precision import Undecided, finite


def coefficients(name: str, index: int, ball: arb, count: int) -> list[arb]:
    """The first `count`. `index` is a Bessel function's order, or how often lgamma is differentiated."""
    finite(ball)
    match name:
        case "lgamma":
            if not ball > GAMMA_RISES_FROM:
                raise Undecided
            rows = _between_ends(lambda u: u.lgamma(), ball, count + index)
            return [rows[index + k] * math.perm(index + k, index) for k in range(count)]
        case "erfcx":
            return _between_ends(lambda u: (u * u).exp() * u.erfc(), ball, count)
        case "besselj" | "besseli":
            return _bessel(name, index, ball, count)
    series: arb_series = getattr(arb_series([ball, 1], prec=count), name)()
    return [series[k] for k in range(count)]


def _between_ends(function: Callable[[arb_series], arb_series], ball: arb, count: int) -> list[arb]:
    """For a function whose derivatives are all monotone. Arb's own series would be far too wide on a wide ball."""
    low, high = (function(arb_series([end, 1], prec=count)) for end in (ball.lower(), ball.upper()))
    return [low[k].union(high[k]) for k in range(count)]


def _bessel(name: str, order: int, ball: arb, count: int) -> list[arb]:
    if name == "besseli" and not ball.contains(0) and not ball.is_exact():
        # Away from 0, each derivative of I is monotone.
        low, high = (_bessel_at(False, order, end, count) for end in (ball.lower(), ball.upper()))
        return [a.union(b) for a, b in zip(low, high, strict=True)]
    # No derivative of J exceeds 1, and none of I exceeds exp|x|. The mean value theorem then covers the ball.
    drift = arb(0, ball.rad() * (1 if name == "besselj" else ball.abs_upper().exp()))
    middle = _bessel_at(name == "besselj", order, ball.mid(), count)
    return [coefficient + drift / math.factorial(k) for k, coefficient in enumerate(middle)]


def _bessel_at(is_j: bool, order: int, x: arb, count: int) -> list[arb]:
    """By J′ₙ = (Jₙ₋₁ − Jₙ₊₁)/2 and I′ₙ = (Iₙ₋₁ + Iₙ₊₁)/2. The orders come from the recurrence, run downwards."""
    sign, top = -1 if is_j else 1, abs(order) + count
    values = {n: x.bessel_j(n) if is_j else x.bessel_i(n) for n in (top, top - 1)}
    for n in range(top - 1, max(abs(order) - count, 0), -1):
        values[n - 1] = arb(n == 1) if x.is_zero() else 2 * n / x * values[n] + sign * values[n + 1]
    column = [[values[abs(n)] * sign ** max(-n, 0)] for n in range(order - count + 1, order + count)]
    found: list[arb] = (_differences(sign, count, ctx.prec) * arb_mat(column)).entries()
    return found


@lru_cache(maxsize=32)
def _differences(sign: int, count: int, _bits: int) -> arb_mat:
    """Row k is that rule applied k times, over k!, to the orders within count − 1 of the function's own."""
    matrix = arb_mat(count, 2 * count - 1)
    for k in range(count):
        for j in range(k + 1):
            matrix[k, count - 1 - k + 2 * j] = arb(fmpq(sign**j * math.comb(k, j), 2**k * math.factorial(k)))
    return matrix
