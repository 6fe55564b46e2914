"""Array types, and the few array helpers that several packages share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

EPS = float(np.finfo(np.float64).eps)


def ragged_range(counts: Indices) -> tuple[Indices, Indices]:
    """For counts [2, 3]: the owners [0, 0, 1, 1, 1] and the ranks [0, 1, 0, 1, 2]."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def split_cells(lo: Array, hi: Array, parts: Indices | int) -> tuple[Array, Array]:
    """Cut each cell [lo, hi] into equal parts that cover it exactly."""
    counts = np.full(len(lo), parts)
    owner, rank = ragged_range(counts)
    start, end, count = lo[owner], hi[owner], counts[owner]
    left = np.minimum(start + (end - start) * (rank / count), end)
    return left, np.where(rank + 1 == count, end, np.concatenate([left[1:], left[:1]]))


def merged(left: Array, right: Array) -> tuple[Array, Array]:
    """The union of closed intervals, as sorted and disjoint ones."""
    if not len(left):
        return left, right
    order = np.argsort(left, kind="stable")
    left, right = left[order], np.maximum.accumulate(right[order])
    apart = left[1:] > right[:-1]
    return left[np.append(True, apart)], right[np.append(apart, True)]


def meets_any(lo: Array, hi: Array, left: Array, right: Array) -> Mask:
    """Whether each closed interval [lo, hi] meets one of the sorted, disjoint, closed intervals [left, right]."""
    return np.searchsorted(left, hi, "right") > np.searchsorted(right, lo, "left")


def outside(left: Array, right: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """The parts of the sorted, disjoint intervals [left, right] that are in none of the like ones [starts, ends]."""
    edges = np.unique(np.concatenate([left, right, starts, ends]))

    def inside(lows: Array, highs: Array) -> Mask:
        return np.searchsorted(lows, edges[:-1], "right") > np.searchsorted(highs, edges[1:], "left")

    free = inside(left, right) & ~inside(starts, ends)
    return edges[:-1][free], edges[1:][free]


def subdivide(edges: Array, parts: Indices | int) -> Array:
    """The sorted points `edges`, with each gap cut into equal parts."""
    if isinstance(parts, int):
        starts, ends = edges[:-1, None], edges[1:, None]
        return np.append(np.minimum(starts + (ends - starts) * (np.arange(parts) / parts), ends), edges[-1])
    return np.append(split_cells(edges[:-1], edges[1:], parts)[0], edges[-1])


def equidistribute(edges: Array, masses: Array, pieces: int) -> Array:
    """New edges that give each piece the same share of the mass that lies between the old ones."""
    # A trace of mass everywhere keeps the running total strictly increasing.
    total = np.zeros(len(edges))
    (masses + (masses.sum() or 1.0) * 1e-12).cumsum(out=total[1:])
    shares = np.arange(pieces + 1) * (total[-1] / max(pieces, 1))
    shares[-1] = total[-1] if pieces else 0.0
    found: Array = np.interp(shares, total, edges)
    return found


def trapezoid_weights(x: Array) -> Array:
    """Weights that turn a sum over the sorted points x into a mean over their interval."""
    gaps, weights = (x[1:] - x[:-1]) / (2 * (x[-1] - x[0])), np.zeros(len(x))
    weights[:-1] = gaps
    weights[1:] += gaps
    return weights


def sums_by(groups: Indices, terms: Array, count: int = 0) -> Array:
    """The sum of the terms in each group."""
    return np.bincount(groups, terms, count).astype(float, copy=False)
