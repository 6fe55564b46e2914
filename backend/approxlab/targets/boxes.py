"""Many boxes at once: each is a row of `lo` and the same row of `hi`, with one column for each variable."""

from functools import cache

import numpy as np

from approxlab.arrays import Array, Indices


@cache
def corner_signs(dimension: int) -> Array:
    """One row of ±1 for each corner, with the first variable changing fastest."""
    return 2.0 * ((np.arange(2**dimension)[:, None] >> np.arange(dimension)) & 1) - 1


def corners_of(lo: Array, hi: Array) -> Array:
    """Indexed by box, corner and variable."""
    return np.where(corner_signs(lo.shape[1]) > 0, hi[:, None], lo[:, None])


def grid_of(edges: list[Array]) -> tuple[Array, Array]:
    """The boxes between these sorted edges along each axis, with the first variable changing fastest."""
    counts = np.array([len(axis) - 1 for axis in edges])
    cells = np.arange(counts.prod()) // (counts.cumprod() // counts)[:, None] % counts[:, None]
    lo, hi = (np.column_stack([axis[at + side] for axis, at in zip(edges, cells, strict=True)]) for side in (0, 1))
    return lo, hi


def even_edges(domain: Array, most_boxes: int) -> list[Array]:
    """As many equal parts along each axis as give at most so many boxes."""
    parts = int(most_boxes ** (1 / len(domain)) + 1e-9)
    return [np.linspace(low, high, parts + 1) for low, high in domain]


def bisected(lo: Array, hi: Array, needs: Array, times: int, relief: float = 4.0) -> tuple[Array, Array, Indices]:
    """Halve each box several times, always across the axis of greatest need, which a cut divides by `relief`.

    The third result gives each new box's parent.
    """
    parents, needs = np.arange(len(lo)), needs.copy()
    for _ in range(times):
        cut = np.arange(lo.shape[1]) == needs.argmax(axis=1)[:, None]
        middle, needs = (lo + hi) / 2, np.where(cut, needs / relief, needs)
        lo, hi = np.vstack([lo, np.where(cut, middle, lo)]), np.vstack([np.where(cut, middle, hi), hi])
        parents, needs = np.tile(parents, 2), np.vstack([needs, needs])
    return lo, hi, parents
