"""Whether a quantity is unbounded at a point, judged from samples that close in on it.

This is the fallback where a germ cannot decide, as at an endless oscillation. It proves nothing, so it may lead to
a refusal or to the word "infinite", but never to a bound. Its thresholds are all empirical.
"""

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.rigorous.singularities.isolation import SingularIntervals

# The samples lie in this many bands of distance from the point, each the same factor nearer than the last.
BANDS = 12
# Each band holds this many samples.
POINTS_A_BAND = 16
# At most this many sides of singular points are sampled.
MOST_SIDES = 128
# The farthest sample is at most this share of the interval's length from the point.
FARTHEST = 1 / 64
# The nearest sample is this many of the singular interval's widths away.
CLEARANCE = 100
# A running total diverges if the last third of the bands adds over the first share of what the third before it added,
# and over the second share of the total itself.
STEADY_GROWTH, VISIBLE_GROWTH = 0.6, 0.02


class Approaches:
    """Points that close in on each side of the `chosen` singular intervals, shaped (side, band, point)."""

    def __init__(self, singular: SingularIntervals, lo: float, hi: float, chosen: Mask) -> None:
        before = singular.left - np.append(lo, singular.right[:-1])
        after = np.append(singular.left[1:], hi) - singular.right
        reach = np.minimum(np.concatenate([before, after]) / 2, FARTHEST * (hi - lo))
        widths = np.maximum(singular.right - singular.left, np.spacing(np.abs(singular.centre)))
        nearest = CLEARANCE * np.tile(widths, 2)
        sides = np.flatnonzero(np.tile(chosen, 2) & (reach > CLEARANCE * nearest))[:MOST_SIDES]
        self.centre: Array = singular.centre[sides % max(len(singular), 1)]  # What each side closes in on.
        distance = np.geomspace(reach[sides], nearest[sides], BANDS * POINTS_A_BAND, axis=1)
        length = distance * np.log(distance[:, :1] / distance[:, 1:2])
        direction = np.where(sides < len(singular), -1.0, 1.0)[:, None]
        self.x = (self.centre[:, None] + direction * distance).reshape(-1, BANDS, POINTS_A_BAND)
        self.length = length.reshape(self.x.shape)

    def peak_diverges(self, values: Array) -> Mask:
        peaks = np.nan_to_num(np.abs(values), posinf=1e300).reshape(self.x.shape).max(axis=2)
        return _keeps_growing(np.maximum.accumulate(peaks, axis=1))

    def integral_diverges(self, values: Array) -> Mask:
        sizes = np.minimum(np.nan_to_num(np.abs(values)), 1e250).reshape(self.x.shape)
        return _keeps_growing(np.cumsum((sizes * self.length).sum(axis=2), axis=1))

    def changes_sign(self, values: Array) -> Mask:
        inner = values.reshape(self.x.shape)[:, BANDS // 3 :]
        both: Mask = np.logical_and((inner > 0).any(axis=(1, 2)), (inner < 0).any(axis=(1, 2)))
        return both


def _keeps_growing(totals: Array) -> Mask:
    early, middle, late = (totals[:, third * BANDS // 3 - 1] for third in (1, 2, 3))
    return (late - middle > STEADY_GROWTH * (middle - early)) & (late - middle > VISIBLE_GROWTH * late)
