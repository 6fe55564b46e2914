"""Adding the nodes that help most, and dropping those that help least."""

from dataclasses import replace

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import Activation
from approxlab.solvers.guards import ROUNDING, TINY
from approxlab.solvers.ridge.greedy import greedy_choice
from approxlab.solvers.ridge.levenberg_marquardt import least_squares
from approxlab.solvers.ridge.nodes import RidgeNodes
from approxlab.solvers.ridge.ridge_sum import RidgeSum, homogeneous
from approxlab.solvers.weighted_points import WeightedPoints

EXPECTED_GAIN = 10  # Empirical: the ridge is set for an error this many times smaller than the last fit's.


def grown(fit: RidgeSum, pool: Array, points: WeightedPoints, width: int, relative_ridge: float) -> RidgeSum:
    """The fit with nodes from `pool`, chosen greedily, until it has at most this width."""
    dimension = points.u.shape[1]
    # ReLUs that are always on stand for the plane.
    plane = np.column_stack([np.abs(points.u).max(axis=0), np.eye(dimension)])[: dimension * fit.has_plane]
    kept = _nodes(fit.activation, np.vstack([plane, fit.inner]))
    with np.errstate(all="ignore"):  # A candidate that overflows is never chosen.
        nodes = greedy_choice(kept, _nodes(fit.activation, pool), points, width - fit.width)
    inner = np.column_stack([nodes.b, nodes.w])[len(plane) :]
    return least_squares(replace(fit, inner=inner), points, _ridge(fit, points, relative_ridge) / EXPECTED_GAIN)


def pruned(fit: RidgeSum, points: WeightedPoints, width: int, relative_ridge: float) -> RidgeSum:
    """Backward elimination: drop the node that is missed least once the others make up for it, until this width."""
    x, nodes, ridge = homogeneous(points.u), len(fit.outer), _ridge(fit, points, relative_ridge)
    rows = np.vstack([fit.activation.for_solvers(fit.inner @ x), x[: len(fit.affine)]]) * np.sqrt(points.weights)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + TINY
    padded = np.vstack([rows.T, ridge * np.eye(len(rows))])
    orthogonal, triangle = np.linalg.qr(padded)
    # The weights are `inverse @ target`. Dropping a node takes its row's direction out of all the rows.
    inverse, target = np.linalg.inv(triangle), (points.y * np.sqrt(points.weights)) @ orthogonal[: len(points.y)]
    alive = np.ones(nodes, dtype=bool)
    for _ in range(fit.width - width):
        losses = (inverse[:nodes] @ target) ** 2 / ((inverse[:nodes] ** 2).sum(axis=1) + TINY)
        dropped = np.where(alive, losses, np.inf).argmin()
        direction = inverse[dropped] / np.linalg.norm(inverse[dropped])
        inverse -= np.outer(inverse @ direction, direction)
        alive[dropped] = False
    return least_squares(fit.keeping(np.flatnonzero(alive)), points, ridge)


def _ridge(fit: RidgeSum, points: WeightedPoints, relative_ridge: float) -> float:
    return max(relative_ridge * min(points.size_of(fit(points.u) - points.y, "l2"), 1.0), ROUNDING)


def _nodes(activation: Activation, inner: Array) -> RidgeNodes:
    return RidgeNodes(activation, inner[:, 1:], inner[:, 0])
