"""The orthogonal greedy algorithm, in the form known as orthogonal least squares (Chen, Billings and Luo 1989)."""

import numpy as np

from approxlab.solvers.guards import TINY
from approxlab.solvers.ridge.nodes import RidgeNodes
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: a candidate with less of its squared length outside the chosen nodes' span adds only rounding error.
LEAST_NEW_SHARE = 1e-12


def greedy_choice(kept: RidgeNodes, pool: RidgeNodes, points: WeightedPoints, count: int) -> RidgeNodes:
    """`kept`, and up to `count` nodes from `pool`: each is the one that then removes the most squared error."""
    root = np.sqrt(points.weights)
    rows = np.nan_to_num(pool.values(points.u) * root, posinf=0, neginf=0)
    rows /= np.maximum(np.abs(rows).max(axis=1, keepdims=True), TINY)
    known = np.linalg.qr(np.vstack([root, kept.values(points.u) * root]).T)[0].T
    basis = np.vstack([known, np.empty((count, len(root)))])
    residual = points.y * root - known.T @ (known @ (points.y * root))
    # For each candidate: its squared length, the part of that outside the span, and its product with the residual.
    whole = (rows**2).sum(axis=1)
    outside, correlation = whole - ((rows @ known.T) ** 2).sum(axis=1), rows @ residual
    chosen: list[int] = []
    for size in range(len(known), len(basis)):
        usable = outside > LEAST_NEW_SHARE * whole
        if not usable.any():
            break
        chosen.append(int(np.where(usable, correlation**2 / np.maximum(outside, TINY), -1).argmax()))
        new = rows[chosen[-1]]
        for _ in range(2):  # Gram–Schmidt needs a second pass to be orthogonal in float64.
            new = new - basis[:size].T @ (basis[:size] @ new)
        basis[size] = new = new / (np.linalg.norm(new) or 1.0)
        overlap = rows @ new
        outside, correlation = outside - overlap**2, correlation - overlap * (new @ residual)
        outside[chosen[-1]] = 0
    return kept.joined(pool[np.array(chosen, dtype=np.intp)])
