"""Any target as weighted points for least squares."""

import numpy as np

from approxlab.arrays import Array, subdivide
from approxlab.methods.scaling import Scaling
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.field import FITTING, Field, sobol

GAUSS = np.array([0.5 - 0.5 / np.sqrt(3), 0.5 + 0.5 / np.sqrt(3)])


def cells_of(curve: Curve, count: int) -> Array:
    """About this many cells that follow the curve, and a quarter as many even ones."""
    outline = curve.outline(curve.tolerance_for(count))
    if len(outline) < count / 2:
        outline = subdivide(outline, min(count // len(outline), 32))
    return np.union1d(outline, np.linspace(curve.lo, curve.hi, count // 4 + 2))


def quadrature(curve: Curve, scaling: Scaling, edges: Array) -> WeightedPoints:
    """Two Gauss points in each cell, so that the weighted sum is the integral."""
    x = (edges[:-1, None] + np.diff(edges)[:, None] * GAUSS).ravel()
    weights = np.repeat(np.diff(edges), 2)
    return WeightedPoints(
        scaling.u(x),
        scaling.level(curve(x)),
        weights / weights.sum(),
        max(weights.min() / curve.length / 4, 1e-13),
    )


def observed(data: Data, scaling: Scaling) -> WeightedPoints:
    """The points that the fit may see. Those at one x become their mean, which leaves least squares as it was."""
    x, y = data.fitted
    u, group, counts = np.unique(scaling.u(x), return_inverse=True, return_counts=True)
    return WeightedPoints(
        u, np.bincount(group, scaling.level(y)) / counts, counts / len(x), float(np.median(np.diff(u))) / 10
    )


def scattered(field: Field, scaling: Scaling, count: int) -> WeightedPoints:
    u = sobol(field.dimension, count, FITTING)
    return WeightedPoints.even(u, scaling.level(field(field.place(u))))
