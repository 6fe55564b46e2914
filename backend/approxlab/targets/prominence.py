"""Which points of a polyline matter, so that it can be thinned to any tolerance without losing a spike."""

import numpy as np

from approxlab.arrays import Array, Indices


def prominence(x: Array, curves: Array, anchors: Indices) -> Array:
    """For each point, the most that any row of `curves` moves if it goes, with the finer points under it.

    The points form a binary tree by index between the `anchors`, which always stay.
    """
    score = np.zeros(len(x))
    score[anchors] = np.inf
    left, right = anchors[:-1], anchors[1:]
    levels = []
    while (gap := right - left > 1).any():
        left, right = left[gap], right[gap]
        middle = (left + right) // 2
        along = (x[middle] - x[left]) / (x[right] - x[left])
        chord = curves[:, left] + along * (curves[:, right] - curves[:, left])
        score[middle] = np.abs(curves[:, middle] - chord).max(axis=0)
        levels.append((left, middle, right))
        left, right = np.concatenate([left, middle]), np.concatenate([middle, right])
    for left, middle, right in reversed(levels):
        score[left] = np.maximum(score[left], score[middle])
        score[right] = np.maximum(score[right], score[middle])
    return score
