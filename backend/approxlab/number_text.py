"""Numbers for sentences. An upper bound is rounded up and a floor is rounded down, so both stay true."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal


def _rounded(value: float, digits: int, rounding: str) -> str:
    if not math.isfinite(value):
        return "∞"
    # Twelve digits first, so that 0.1 plus a rounding error does not become 0.101.
    number = float(Context(digits, rounding).create_decimal(Decimal(f"{value:.12g}")))
    if number == 0 or 1e-4 <= abs(number) < 1e6:
        return f"{number:.10g}"
    mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}"


def about(value: float, digits: int = 4) -> str:
    return _rounded(value, digits, ROUND_HALF_EVEN)


def at_most(value: float, digits: int = 3) -> str:
    return _rounded(value, digits, ROUND_CEILING)


def at_least(value: float, digits: int = 3) -> str:
    return _rounded(value, digits, ROUND_FLOOR)


def counted(count: float, noun: str) -> str:
    number = f"{count:,.0f}" if count < 1e12 else about(count, 2)
    return f"{number} {noun}{'' if count == 1 else 's'}"
