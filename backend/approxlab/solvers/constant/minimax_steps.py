"""The best piecewise-constant fit in sup norm, by bisection on the error.

A constant is within e of some values exactly if they lie in a band of height 2e. So for a given band, making each
piece as long as it can be takes the fewest cuts, and bisection finds the lowest band for which they are few enough.
"""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, Indices, Mask
from approxlab.solvers.guards import TINY

# Empirical: a function's band is found to this relative precision, which is finer than any error is shown.
PRECISION = 1e-6
# Derived: this margin is far above rounding, so that the first band surely holds all the values.
RANGE_MARGIN = 1e-9
# Empirical: the band is divided by this until one is too low, which gives bisection its bracket.
FIRST_SHRINK = 16
# Derived: this count is more than any width, and finite, so that it can be rounded to an integer.
MOST_COUNTED_CUTS = 1e18
# Derived: so many bisections bring the band for data within 2⁻²⁴ of the range, the precision of float32.
BISECTIONS = 24
# Empirical: a piece's end is sought so many points ahead at first, and then twice as far as the last piece went plus
# the second number. A miss multiplies that by the third. Looking at all the points would take quadratic time.
FIRST_LOOKAHEAD, LEAST_LOOKAHEAD, LOOKAHEAD_GROWTH = 64, 16, 4


@dataclass(frozen=True)
class Cuts:
    """Cut k lies between points `cell[k]` and `cell[k] + 1`: where the function passes `level[k]`, or on its jump."""

    cell: Indices
    level: Array  # NaN for a cut on a jump.
    impossible: float  # An error that this many cuts cannot reach.


def best_cuts(y: Array, broken: Mask, most: int) -> Cuts:
    """At most `most` cuts for a function with the values `y`, in order.

    Between values k and k + 1 the function jumps if `broken[k]`, and is otherwise continuous and monotone.
    """
    # Only the ends of monotone runs matter. A jump is a run of its own.
    moving = np.flatnonzero(np.diff(y))
    rising, apart = np.diff(y)[moving] > 0, broken[moving]
    new_run = np.append(True, (rising[1:] != rising[:-1]) | apart[1:] | apart[:-1])[: len(moving)]
    starts = moving[new_run]
    ends = np.append(moving[np.flatnonzero(new_run)[1:] - 1], moving[-1:]) + 1
    runs = list(zip(y[ends].tolist(), broken[starts].tolist(), strict=True))

    low, high = 0.0, float(np.ptp(y)) * (1 + RANGE_MARGIN)
    if not (~apart).any() and len(runs) <= most:
        return Cuts(starts, np.full(len(starts), np.nan), 0.0)
    while high - low > PRECISION * high and high > TINY:
        band = math.sqrt(low) * math.sqrt(high) if low else high / FIRST_SHRINK
        low, high = (band, high) if _greedy_cuts(float(y[0]), runs, band, most) is None else (low, band)

    cells, levels = [np.empty(0, np.intp)], [np.empty(0)]
    for run, first_level, step, count in _greedy_cuts(float(y[0]), runs, high, most) or []:
        levels.append(first_level + step * np.arange(count))
        along, sign = y[starts[run] : ends[run] + 1], math.copysign(1, step)
        place = np.searchsorted(sign * along, sign * levels[-1], "right") - 1
        cells.append(starts[run] + np.clip(place, 0, len(along) - 2))
    return Cuts(np.concatenate(cells), np.concatenate(levels), low / 2)


def _greedy_cuts(
    start: float, runs: list[tuple[float, bool]], band: float, most: int
) -> list[tuple[int, float, float, int]] | None:
    """The cuts that keep each piece within `band`, or None if they are more than `most`.

    `runs` has each run's last value, and whether it is a jump. For each run that is cut, the result has its index,
    the level of its first cut, the step in level from one cut to the next, and the number of cuts.
    """
    lowest = highest = start
    cuts = []
    for run, (value, jump) in enumerate(runs):
        if highest - band <= value <= lowest + band:
            lowest, highest = min(lowest, value), max(highest, value)
            continue
        anchor, step = (lowest, band) if value > highest else (highest, -band)
        count = 1 if jump else max(1, math.ceil(min((value - anchor) / step, MOST_COUNTED_CUTS)) - 1)
        most -= count
        if most < 0:
            return None
        cuts.append((run, math.nan if jump else anchor + step, step, count))
        last = value if jump else anchor + count * step
        lowest, highest = min(last, value), max(last, value)
    return cuts


def best_cuts_between(lowest: Array, highest: Array, most: int) -> Indices:
    """At most `most` cuts for data with a least and a greatest value at each x. Cut k follows point `result[k]`."""

    def cuts_for(band: float) -> list[int] | None:
        cuts: list[int] = []
        start, lookahead = 0, FIRST_LOOKAHEAD
        while len(cuts) <= most:
            end = start + lookahead
            heights = np.maximum.accumulate(highest[start:end]) - np.minimum.accumulate(lowest[start:end])
            if (count := int(np.searchsorted(heights, band, "right"))) < len(heights):
                start, lookahead = start + count, 2 * count + LEAST_LOOKAHEAD
                cuts.append(start - 1)
            elif end >= len(lowest):
                return cuts
            else:
                lookahead *= LOOKAHEAD_GROWTH
        return None

    low, high = float((highest - lowest).max()), float(highest.max() - lowest.min())
    best = cuts_for(low)
    if best is None:
        for _ in range(BISECTIONS):
            found = cuts_for(band := (low + high) / 2)
            low, high, best = (band, high, best) if found is None else (low, band, found)
    return np.array(best or [], dtype=np.intp)
