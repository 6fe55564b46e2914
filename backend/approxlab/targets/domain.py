"""Which intervals float64 can work on."""

from approxlab.limits import LIMITS
from approxlab.refusal import Refusal


def check_interval(lo: float, hi: float) -> None:
    """Refuse an interval that is empty, too far out, or too short to hold enough floats."""
    if lo == hi:
        raise Refusal(f"The interval [{lo:g}, {hi:g}] is empty. Make its right end larger than its left.")
    if lo > hi:
        raise Refusal(f"The interval [{lo:g}, {hi:g}] is empty: its ends are the wrong way round. Swap them.")
    size = max(-lo, hi)
    if size > LIMITS.domain_magnitude:
        raise Refusal(f"The interval reaches {size:g}. Keep it within ±{LIMITS.domain_magnitude:g}.")
    least = max(LIMITS.domain_length, LIMITS.domain_resolution * size)
    if hi - lo < least * (1 - 1e-6):
        raise Refusal(f"The interval is too short for float64 to resolve. Make it at least {least:.2g} long.")
