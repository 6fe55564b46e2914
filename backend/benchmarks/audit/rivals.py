"""Networks of the audit's own making. A floor that one of them gets below is false."""

import numpy as np

from benchmarks.audit.target import Target


def steps_reach(target: Target, width: int, error: float) -> bool:
    """Whether width + 1 constant pieces, each as long as it can be, stay within that error."""
    x, y = target.table
    start = 0
    for _ in range(width + 1):
        spread = np.maximum.accumulate(y[start:]) - np.minimum.accumulate(y[start:])
        end = start + int(np.searchsorted(spread, 2 * error, "right"))
        if end == len(y):
            return True
        start = end if x[end] == x[end - 1] else end - 1  # Two pieces share a point, except at a jump.
    return False


def relu_error(target: Target, width: int) -> float:
    """The error of `width` chords, spread by √|g″| and then lifted to balance their misses."""
    x, y = target.table
    along = ((x - x[0]) / target.length).astype(float)
    distinct, first = np.unique(along.round(9), return_index=True)
    slopes = np.diff(y[first]) / np.diff(along[first])
    shares = np.cumsum(np.sqrt(np.abs(np.diff(slopes)) * (distinct[2:] - distinct[:-2])))
    inner = np.searchsorted(shares, shares[-1] * np.arange(1, width) / width) + 1
    knots = np.unique([0, *first[inner], len(x) - 1])
    return float(np.ptp(y - np.interp(along, along[knots], y[knots]))) / 2
