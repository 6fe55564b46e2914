"""Any target as scaled, weighted points for a solver."""

import numpy as np

from approxlab.arrays import Array, subdivide
from approxlab.methods.scaling import Scaling
from approxlab.solvers.weighted_points import LEAST_KNOT_GAP, WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.field import FITTING, Field, sobol

# Derived: these are the two points of Gauss–Legendre quadrature on [0, 1].
GAUSS = np.array([0.5 - 0.5 / np.sqrt(3), 0.5 + 0.5 / np.sqrt(3)])
# Empirical: an outline with too few cells has each cut into at most this many.
MOST_SUBDIVISIONS = 32
# Empirical: for each group of this many cells an evenly spaced one is added, so that straight stretches have points
# too.
CELLS_PER_EVEN_CELL = 4
# Empirical: this many knots may share the shortest cell of a curve, or the usual gap between data.
KNOTS_PER_CELL, KNOTS_PER_DATA_GAP = 4, 10


def chebyshev_points(count: int) -> Array:
    """Points from 0 to 1 that crowd towards both ends, where a fit's error tends to peak."""
    return np.sin(np.linspace(0, np.pi / 2, count)) ** 2


def cells_of(curve: Curve, count: int) -> Array:
    """The edges, in x, of about `count` cells that are shortest where the curve bends most, and of some even ones."""
    outline = curve.outline(curve.tolerance_for(count))
    if len(outline) < count / 2:
        outline = subdivide(outline, min(count // len(outline), MOST_SUBDIVISIONS))
    return np.union1d(outline, np.linspace(curve.lo, curve.hi, count // CELLS_PER_EVEN_CELL + 2))


def quadrature(curve: Curve, scaling: Scaling, edges: Array) -> WeightedPoints:
    """Two Gauss points in each cell, so that the weighted sum is the integral."""
    x = (edges[:-1, None] + np.diff(edges)[:, None] * GAUSS).ravel()
    weights = np.repeat(np.diff(edges), 2)
    return WeightedPoints(
        scaling.u(x),
        scaling.scaled(curve(x)),
        weights / weights.sum(),
        max(weights.min() / curve.length / KNOTS_PER_CELL, LEAST_KNOT_GAP),
    )


def every_point(data: Data, scaling: Scaling) -> WeightedPoints:
    """The points that the fit may see, each on its own, as the sup norm needs them."""
    x, y = data.fitted
    return WeightedPoints.even(scaling.u(x), scaling.scaled(y))


def observed(data: Data, scaling: Scaling) -> WeightedPoints:
    """The points that the fit may see. Those at one x become their mean, which leaves least squares as it was."""
    x, y = data.fitted
    u, group, counts = np.unique(scaling.u(x), return_inverse=True, return_counts=True)
    return WeightedPoints(
        u,
        np.bincount(group, scaling.scaled(y)) / counts,
        counts / len(x),
        float(np.median(np.diff(u))) / KNOTS_PER_DATA_GAP,
    )


def scattered(field: Field, scaling: Scaling, count: int) -> WeightedPoints:
    """The field at `count` Sobol points."""
    u = sobol(field.dimension, count, FITTING)
    return WeightedPoints.even(u, scaling.scaled(field.values_in_unit_box(u)))
