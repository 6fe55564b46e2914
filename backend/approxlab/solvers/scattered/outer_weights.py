"""Ridge regression for the outer weights, with the hidden nodes fixed."""

from dataclasses import replace

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.guards import RANK_CUTOFF, TINY
from approxlab.solvers.scattered.model import Model, Sample

ROWS_AT_ONCE = 2_048  # Empirical: it bounds memory.


def with_outer_weights(model: Model, sample: Sample, decay: float, weights: Array | None = None) -> Model:
    """The a and c that minimise the weighted mean squared error + decay·‖a‖², by the normal equations."""
    weights = np.full(len(sample), 1 / len(sample)) if weights is None else weights
    gram = np.zeros((len(model) + 2, len(model) + 2))
    for start in range(0, len(sample), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        columns = np.column_stack([model.nodes_at(sample.inputs[rows]), np.ones_like(sample.y[rows]), sample.y[rows]])
        columns *= np.sqrt(weights[rows, None])
        gram += columns.T @ columns
    normal = gram[:-1, :-1]
    # Nodes that are alike make the equations singular without a trace of their own diagonal.
    ridge = np.append(np.full(len(model), decay), 0) + len(normal) * RANK_CUTOFF * normal.diagonal() + TINY
    solved = np.linalg.solve(normal + np.diag(ridge), gram[:-1, -1])
    return replace(model, a=solved[:-1], c=float(solved[-1]))
