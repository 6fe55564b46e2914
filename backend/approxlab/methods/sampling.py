"""Any target as weighted points for least squares."""

import numpy as np

from approxlab.arrays import Array, subdivide
from approxlab.methods.frame import Frame
from approxlab.solvers.samples import Samples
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


def quadrature(curve: Curve, frame: Frame, edges: Array) -> Samples:
    """Two Gauss points in each cell, so that the weighted sum is the integral."""
    x = (edges[:-1, None] + np.diff(edges)[:, None] * GAUSS).ravel()
    weights = np.repeat(np.diff(edges), 2)
    return Samples(
        frame.u(x),
        frame.level(curve(x)),
        weights / weights.sum(),
        max(weights.min() / curve.length / 4, 1e-13),
    )


def observed(data: Data, frame: Frame) -> Samples:
    """The points that the fit may see. Those at one x become their mean, which leaves least squares as it was."""
    x, y = data.fitted
    u, group, counts = np.unique(frame.u(x), return_inverse=True, return_counts=True)
    return Samples(u, np.bincount(group, frame.level(y)) / counts, counts / len(x), float(np.median(np.diff(u))) / 10)


def scattered(field: Field, frame: Frame, count: int) -> Samples:
    u = sobol(field.dimension, count, FITTING)
    return Samples.even(u, frame.level(field(field.place(u))))
