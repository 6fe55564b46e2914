"""Points that follow the shape of a network of one variable."""

import numpy as np

from approxlab.arrays import Array
from approxlab.model.knots import knots_of
from approxlab.model.network import Network


def grid_for(network: Network, lo: float, hi: float, even: int, most_marks: int) -> Array:
    """`even` evenly spaced points, both sides of each corner, and up to `most_marks` points along the bends."""
    corners, marks = knots_of(network, lo, hi)
    nudge = 4 * np.spacing(np.abs(corners)) + 1e-12 * (hi - lo)
    marks = marks[:: len(marks) // most_marks + 1]
    points = np.concatenate([np.linspace(lo, hi, even), corners - nudge, corners + nudge, marks])
    return np.unique(np.clip(points, lo, hi))
