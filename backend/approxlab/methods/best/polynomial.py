"""The best fit with a polynomial activation of degree k: k nodes reach every polynomial of that degree."""

from functools import lru_cache

import numpy as np
from numpy.polynomial import Chebyshev

from approxlab.arrays import Array
from approxlab.measure.floors.optima import minimax_of
from approxlab.methods.discretisation import cells_of, quadrature
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.solvers.minimax import best_values
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data

CELLS = 4_000  # Empirical: enough for the mean square error to be an integral.


def polynomial_fit(target: Curve | Data, activation: Activation, degree: int, norm: str) -> Network:
    scaling = Scaling.of(target)
    polynomial = _best(target, scaling, degree, norm)
    # Directions spread evenly round a half circle keep the powers of w·t + b as unlike as they can be.
    angles = np.pi * (np.arange(1, degree + 1) / (degree + 1) - 0.5)
    w, b = 2 * np.cos(angles), np.sin(angles) - np.cos(angles)
    u = np.sin(np.linspace(0, np.pi / 2, 4 * degree + 4)) ** 2
    columns = np.column_stack([np.ones_like(u), activation(np.outer(u, w) + b)])
    scales = np.maximum(np.abs(columns).max(axis=0), 1e-300)
    weights = np.linalg.lstsq(columns / scales, polynomial(u), rcond=1e-15)[0] / scales
    return scaling.network(activation, w[:, None], b, weights[1:], weights[0])


def least_error(target: Curve | Data, degree: int, norm: str) -> float:
    """The best polynomial's own error. The nodes that stand for it can do worse, as their weights cancel in float64."""
    if isinstance(target, Curve) and norm == "sup":
        return minimax_of(target, degree).levelled
    scaling = Scaling.of(target)
    if isinstance(target, Data):
        points, values = _best_at_points(target, degree, norm)
    else:
        points = quadrature(target, scaling, cells_of(target, CELLS))
        values = _best(target, scaling, degree, norm)(points.u)
    return scaling.span * points.size_of(values - points.y, norm)


def _best(target: Curve | Data, scaling: Scaling, degree: int, norm: str) -> Chebyshev:
    if isinstance(target, Data):
        points, values = _best_at_points(target, degree, norm)
        return Chebyshev.fit(points.u, values, min(degree, len(target.envelope[0]) - 1), [0, 1], full=True)[0]
    if norm == "sup":
        framed: Chebyshev = (minimax_of(target, degree).polynomial + (target.y[0] - scaling.middle)) / scaling.span
        return framed
    points = quadrature(target, scaling, cells_of(target, CELLS))
    return Chebyshev.fit(points.u, points.y, degree, [0, 1], w=np.sqrt(points.weights), full=True)[0]


@lru_cache(maxsize=4)
def _best_at_points(data: Data, degree: int, norm: str) -> tuple[WeightedPoints, Array]:
    scaling = Scaling.of(data)
    points = WeightedPoints.even(scaling.u(data.fitted[0]), scaling.level(data.fitted[1]))
    return points, best_values(points.u, points.y, degree, norm)
