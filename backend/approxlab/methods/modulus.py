"""How much a function can move within one cell of a grid."""

import math
from functools import lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.formula import evaluate
from approxlab.formula.enclosures.series import Series
from approxlab.targets.curve import Curve
from approxlab.targets.field import FITTING, Field, sobol

MOST_BOXES = 20_000


def cell_centres(k: int, d: int) -> Array:
    """In the unit box, with the first variable changing fastest."""
    cells = np.arange(k**d)
    centres: Array = (np.column_stack([cells // k**axis % k for axis in range(d)]) + 0.5) / k
    return centres


def values_at(target: Curve | Field, u: Array) -> Array:
    return target(target.place(u)) if isinstance(target, Field) else target(target.lo + target.length * u[:, 0])


@lru_cache(maxsize=64)
def modulus(target: Curve | Field, k: int) -> float:
    """An upper bound on |g − g(centre)| within the cells; infinite if there is none."""
    d = target.dimension
    heights = values_at(target, cell_centres(k, d))
    if isinstance(target, Curve):
        edges = np.linspace(target.lo, target.hi, k + 1)
        cell = np.minimum(np.searchsorted(edges, target.x, "right") - 1, k - 1)
        moves = [target.y - heights[cell], target(edges[:-1]) - heights, target(edges[1:]) - heights]
        return float(np.abs(np.concatenate(moves)).max()) + target.doubt
    # Interval arithmetic overestimates less on smaller boxes, so each cell is cut further.
    parts = max(1, min(4, int(min(MOST_BOXES, 30 * MOST_BOXES / target.formula.size) ** (1 / d) / k)))
    centres, half = cell_centres(k * parts, d), 0.5 / (k * parts)
    lo, hi = target.place(centres - half).T, target.place(centres + half).T
    boxes = {name: Series.variable(lo[i], hi[i], 0) for i, name in enumerate(target.formula.variables)}
    values = evaluate.series(target.formula.tree, boxes).range
    own = heights[(centres * k).astype(int) @ k ** np.arange(d)]
    return float(np.maximum(values.hi - own, own - values.lo).max())


def cells_needed(target: Curve | Field, omega: float) -> int:
    """About how many cells a side bring the modulus down to omega."""
    if isinstance(target, Field):
        steepest = float(np.abs(target.gradients(sobol(target.dimension, 64, FITTING))).sum(axis=1).max())
        return math.ceil(min(steepest / (2 * omega), 1e300))
    coarse, fine = modulus(target, 500), modulus(target, 2_000)
    rate = min(max(math.log(coarse / fine) / math.log(4), 0.1), 1.0) if coarse and fine else 1.0
    return math.ceil(2_000 * math.pow(min(fine / omega, 1e29), 1 / rate))
