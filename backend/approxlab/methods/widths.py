"""From the width that a theorem asks for to one that can be built."""

import math

from approxlab.present.numbers import counted
from approxlab.refusal import unreachable


def whole_width(exact: float) -> float:
    """Rounded up; but 1/0.1 is 10, whatever the last bit of the quotient says."""
    return max(1, math.ceil(exact * (1 - 1e-12))) if exact < 1e300 else 1e300


def width_needed(exact: float, epsilon: float, most: int) -> int:
    if (width := whole_width(exact)) > most:
        needed = counted(width, "node") if width < 1e300 else "more than 1e300 nodes"
        raise unreachable(
            f"An error of {epsilon:g} would need {needed}, and the limit is {most:,}. Choose a larger epsilon."
        )
    return int(width)
