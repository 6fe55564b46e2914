"""The best fit with a polynomial activation of degree k: k nodes reach every polynomial of that degree."""

from functools import lru_cache

import numpy as np
from numpy.polynomial import Chebyshev

from approxlab.arrays import Array
from approxlab.measure.floors.optima import minimax_of
from approxlab.methods.discretisation import cells_of, chebyshev_points, every_point, quadrature
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.solvers.guards import RANK_CUTOFF, TINY
from approxlab.solvers.polynomial.discrete import best_values
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.kinds import ByKind
from approxlab.targets.target import Target

CELLS = 4_000  # Empirical: enough for the mean square error to be an integral.
POINTS_PER_COEFFICIENT = 4  # Empirical: one is enough in exact arithmetic, and more average out the rounding.


def polynomial_fit(target: Target, activation: Activation, degree: int, norm: str) -> Network:
    """`degree` nodes that add up to the best polynomial of that degree, for a curve or for data."""
    scaling = Scaling.of(target)
    polynomial = _best_polynomial(target, scaling, degree, norm)
    # Directions spread evenly round a half circle keep the powers of w·u + b as unlike as they can be.
    angles = np.pi * (np.arange(1, degree + 1) / (degree + 1) - 0.5)
    w, b = 2 * np.cos(angles), np.sin(angles) - np.cos(angles)
    u = chebyshev_points(POINTS_PER_COEFFICIENT * (degree + 1))
    columns = np.column_stack([np.ones_like(u), activation(np.outer(u, w) + b)])
    scales = np.maximum(np.abs(columns).max(axis=0), TINY)
    weights = np.linalg.lstsq(columns / scales, polynomial(u), rcond=RANK_CUTOFF)[0] / scales
    return scaling.network(activation, w[:, None], b, weights[1:], weights[0])


def least_error(target: Target, degree: int, norm: str) -> float:
    """The best polynomial's own error. The nodes that stand for it can do worse, as their weights cancel in float64."""
    return _least_error(target, Scaling.of(target), degree, norm)


def _best_for_curve(curve: Curve, scaling: Scaling, degree: int, norm: str) -> Chebyshev:
    if norm == "sup":
        scaled: Chebyshev = (minimax_of(curve, degree).polynomial + (curve.y[0] - scaling.middle)) / scaling.span
        return scaled
    points = quadrature(curve, scaling, cells_of(curve, CELLS))
    return Chebyshev.fit(points.u, points.y, degree, [0, 1], w=np.sqrt(points.weights), full=True)[0]


def _error_for_curve(curve: Curve, scaling: Scaling, degree: int, norm: str) -> float:
    if norm == "sup":
        return minimax_of(curve, degree).levelled
    points = quadrature(curve, scaling, cells_of(curve, CELLS))
    return scaling.span * points.size_of(_best_for_curve(curve, scaling, degree, norm)(points.u) - points.y, norm)


def _best_for_data(data: Data, scaling: Scaling, degree: int, norm: str) -> Chebyshev:
    points, values = _best_at_points(data, degree, norm)
    return Chebyshev.fit(points.u, values, min(degree, len(data.envelope[0]) - 1), [0, 1], full=True)[0]


def _error_for_data(data: Data, scaling: Scaling, degree: int, norm: str) -> float:
    points, values = _best_at_points(data, degree, norm)
    return scaling.span * points.size_of(values - points.y, norm)


@lru_cache(maxsize=4)
def _best_at_points(data: Data, degree: int, norm: str) -> tuple[WeightedPoints, Array]:
    points = every_point(data, Scaling.of(data))
    return points, best_values(points.u, points.y, degree, norm)


_best_polynomial = ByKind(curve=_best_for_curve, data=_best_for_data)
_least_error = ByKind(curve=_error_for_curve, data=_error_for_data)
