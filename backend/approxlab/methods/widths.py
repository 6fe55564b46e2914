"""From the width that a theorem asks for to one that can be built."""

import math

from approxlab.number_text import counted
from approxlab.refusal import unreachable

# Derived: counts are capped here, just short of the largest float64, so that they stay finite.
HUGE = 1e300
# Derived: a number that is about to be squared is capped here.
ROOT_OF_HUGE = 1e150
# Empirical: a quotient that exceeds a whole number by less than this share is taken as that number.
QUOTIENT_ROUNDING = 1e-12


def whole_width(exact: float) -> float:
    """Rounded up; but 1/0.1 is 10, whatever the last bit of the quotient says."""
    return max(1, math.ceil(exact * (1 - QUOTIENT_ROUNDING))) if exact < HUGE else HUGE


def width_needed(exact: float, epsilon: float, most: int) -> int:
    """The whole width for `exact`, which a theorem needs to reach `epsilon`. It is refused if it exceeds `most`."""
    if (width := whole_width(exact)) > most:
        needed = counted(width, "node") if width < HUGE else "more than 1e300 nodes"
        raise unreachable(
            f"An error of {epsilon:g} would need {needed}, and the limit is {most:,}. Choose a larger epsilon."
        )
    return int(width)
