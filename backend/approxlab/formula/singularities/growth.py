"""Whether a quantity is infinite at a point, judged from how it grows on ever smaller shells around it.

The thresholds are empirical. They separate x^0.99 and x·log(x), whose slopes are unbounded at 0, from x.
"""

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.formula.singularities.isolation import SingularIntervals

SHELLS = 12
SAMPLES = 16
MOST_SIDES = 128


class Approaches:
    """Points that close in on each side of each spot, shaped (side, shell, sample)."""

    points_a_side = SHELLS * SAMPLES

    def __init__(self, spots: SingularIntervals, lo: float, hi: float, chosen: Mask) -> None:
        before = spots.left - np.append(lo, spots.right[:-1])
        after = np.append(spots.left[1:], hi) - spots.right
        reach = np.minimum(np.concatenate([before, after]) / 2, (hi - lo) / 64)
        nearest = 100 * np.tile(np.maximum(spots.right - spots.left, np.spacing(np.abs(spots.centre))), 2)
        sides = np.flatnonzero(np.tile(chosen, 2) & (reach > 100 * nearest))[:MOST_SIDES]
        self.spot = sides % max(len(spots), 1)
        distance = np.geomspace(reach[sides], nearest[sides], self.points_a_side, axis=1)
        length = distance * np.log(distance[:, :1] / distance[:, 1:2])
        direction = np.where(sides < len(spots), -1.0, 1.0)[:, None]
        self.x = (spots.centre[self.spot, None] + direction * distance).reshape(-1, SHELLS, SAMPLES)
        self.length = length.reshape(self.x.shape)

    def peak_diverges(self, values: Array) -> Mask:
        peaks = np.nan_to_num(np.abs(values), posinf=1e300).reshape(self.x.shape).max(axis=2)
        return _keeps_growing(np.maximum.accumulate(peaks, axis=1))

    def integral_diverges(self, values: Array) -> Mask:
        sizes = np.minimum(np.nan_to_num(np.abs(values)), 1e250).reshape(self.x.shape)
        return _keeps_growing(np.cumsum((sizes * self.length).sum(axis=2), axis=1))

    def changes_sign(self, values: Array) -> Mask:
        inner = values.reshape(self.x.shape)[:, SHELLS // 3 :]
        both: Mask = np.logical_and((inner > 0).any(axis=(1, 2)), (inner < 0).any(axis=(1, 2)))
        return both


def _keeps_growing(totals: Array) -> Mask:
    early, middle, late = (totals[:, third * SHELLS // 3 - 1] for third in (1, 2, 3))
    return (late - middle > 0.6 * (middle - early)) & (late - middle > 0.02 * late)
