"""Points that follow a curve as closely, for its size, where it is tiny as where it is large."""

from functools import lru_cache

import numpy as np

from approxlab.arrays import EPS, Array, equidistribute, subdivide
from approxlab.targets.curve import Curve

# The constants below are empirical.
# A cell is cut until the curve sags from its chord, and rises along it, by less than these shares of its size.
FINE_SAG, MOST_GROWTH = 2e-5, 0.1
# The grid is refined in up to this many rounds, by cutting cells into this many parts, up to this many cells.
ROUNDS, PARTS, MOST_CELLS = 60, 4, 40_000
# An outline has at least LEAST_POINTS, plus POINTS_PER_PIECE for each piece of the fit. It has at most MOST_POINTS,
# plus WIDE_POINTS_PER_PIECE for each.
LEAST_POINTS, MOST_POINTS, POINTS_PER_PIECE, WIDE_POINTS_PER_PIECE = 500, 4_000, 24, 12
# However few the pieces, an outline is within this share of the curve's size, if its most points are enough.
COARSEST_SAG = 3e-4
# An outline also has the ends of this many equal cells, and up to this many of the curve's kinks.
EVEN_CELLS, MOST_KINKS = 32, 20_000


@lru_cache(maxsize=8)
def graded_grid(curve: Curve, is_relative: bool) -> tuple[Array, Array]:
    """A fine grid, and the root of each cell's sag, as a share of the curve's size there or else of its range."""
    x = curve.x
    for rounds_left in reversed(range(ROUNDS)):
        y, middle = curve(x), (x[:-1] + x[1:]) / 2
        sizes = np.minimum(np.abs(y[:-1]), np.abs(y[1:])) if is_relative else curve.span or 1.0
        sag = np.abs(curve(middle) - y[:-1] - np.diff(y) * (middle - x[:-1]) / np.diff(x)) / sizes
        divisible = (np.diff(x) > 4 * PARTS * EPS * np.abs(middle)) & ~curve.beside_jumps(middle)
        coarse = divisible & ((sag > FINE_SAG) | (np.abs(np.diff(y)) > MOST_GROWTH * sizes))
        if not (rounds_left and coarse.any()) or len(x) + PARTS * coarse.sum() > MOST_CELLS:
            break
        x = np.unique(subdivide(x, np.where(coarse, PARTS, 1)))
    return x, np.sqrt(np.minimum(sag, 1.0)) * divisible


def outline_for(curve: Curve, pieces: int, is_relative: bool) -> Array:
    """Points whose polyline errs by under 1% of what so many pieces must. They include each kink and jump."""
    x, roots = graded_grid(curve, is_relative)
    count = max(LEAST_POINTS + POINTS_PER_PIECE * pieces, roots.sum() / COARSEST_SAG**0.5)
    count = min(count, MOST_POINTS + WIDE_POINTS_PER_PIECE * pieces)
    parts = [
        equidistribute(x, roots, int(count)),
        np.linspace(curve.lo, curve.hi, EVEN_CELLS + 1),
        curve.singular.centre[:MOST_KINKS],
        curve.jump_gaps.ravel(),
    ]
    return np.unique(np.clip(np.concatenate(parts), curve.lo, curve.hi))
