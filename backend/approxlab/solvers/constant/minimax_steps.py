"""The best piecewise-constant fit in sup norm: bisect on the error, and cut greedily for each guess."""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, Indices, Mask


@dataclass(frozen=True)
class Cuts:
    """Cut number k lies in `cell[k]`, where the function passes `level[k]`; or on its jump, if that is NaN."""

    cell: Indices
    level: Array
    impossible: float  # An error that this many cuts cannot reach.


def best_cuts(y: Array, broken: Mask, most: int) -> Cuts:
    """`y` holds a function's values in order. It is continuous on every cell that is not `broken`."""
    moving = np.flatnonzero(np.diff(y))
    rising, apart = np.diff(y)[moving] > 0, broken[moving]
    turns = np.append(True, (rising[1:] != rising[:-1]) | apart[1:] | apart[:-1])[: len(moving)]
    starts = moving[turns]
    ends = np.append(moving[np.flatnonzero(turns)[1:] - 1], moving[-1:]) + 1
    runs = list(zip(y[ends].tolist(), broken[starts].tolist(), strict=True))

    low, high = 0.0, float(np.ptp(y)) * (1 + 1e-9)
    if not (~apart).any() and len(runs) <= most:
        return Cuts(starts, np.full(len(starts), np.nan), 0.0)
    while high - low > 1e-6 * high and high > 1e-300:
        band = math.sqrt(low) * math.sqrt(high) if low else high / 16
        low, high = (band, high) if _sweep(float(y[0]), runs, band, most) is None else (low, band)

    cells, levels = [np.empty(0, np.intp)], [np.empty(0)]
    for run, first_level, step, count in _sweep(float(y[0]), runs, high, most) or []:
        levels.append(first_level + step * np.arange(count))
        along, sign = y[starts[run] : ends[run] + 1], math.copysign(1, step)
        place = np.searchsorted(sign * along, sign * levels[-1], "right") - 1
        cells.append(starts[run] + np.clip(place, 0, len(along) - 2))
    return Cuts(np.concatenate(cells), np.concatenate(levels), low / 2)


def _sweep(
    start: float, runs: list[tuple[float, bool]], band: float, most: int
) -> list[tuple[int, float, float, int]] | None:
    """Stay in a band of this height for as long as possible. None if that takes too many cuts."""
    lowest = highest = start
    cuts = []
    for run, (value, jump) in enumerate(runs):
        if highest - band <= value <= lowest + band:
            lowest, highest = min(lowest, value), max(highest, value)
            continue
        anchor, step = (lowest, band) if value > highest else (highest, -band)
        count = 1 if jump else max(1, math.ceil(min((value - anchor) / step, 1e18)) - 1)
        most -= count
        if most < 0:
            return None
        cuts.append((run, math.nan if jump else anchor + step, step, count))
        last = value if jump else anchor + count * step
        lowest, highest = min(last, value), max(last, value)
    return cuts


def best_cuts_between(lowest: Array, highest: Array, most: int) -> Indices:
    """The same for separate points, each with a least and a greatest value. Cut k follows point `result[k]`."""

    def cuts_for(band: float) -> list[int] | None:
        cuts: list[int] = []
        start, reach = 0, 64
        while len(cuts) <= most:
            end = start + reach
            heights = np.maximum.accumulate(highest[start:end]) - np.minimum.accumulate(lowest[start:end])
            if (count := int(np.searchsorted(heights, band, "right"))) < len(heights):
                start, reach = start + count, 2 * count + 16
                cuts.append(start - 1)
            elif end >= len(lowest):
                return cuts
            else:
                reach *= 4
        return None

    low, high = float((highest - lowest).max()), float(highest.max() - lowest.min())
    best = cuts_for(low)
    if best is None:
        for _ in range(24):
            found = cuts_for(band := (low + high) / 2)
            low, high, best = (band, high, best) if found is None else (low, band, found)
    return np.array(best or [], dtype=np.intp)
