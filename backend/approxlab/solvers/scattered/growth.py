"""Widening a model: new nodes are chosen greedily from a random pool, by how much of the error each removes."""

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import Activation
from approxlab.solvers.guards import TINY
from approxlab.solvers.scattered.model import Model, Sample

# All of these are empirical.
CHOOSING_ROWS = 1_500
LEAST_POOL, POOL_PER_NODE = 400, 2
AXIS_SHARE, INHERITED_SHARE = 0.2, 0.3  # Of the pool: along one input, and near a direction that the model has.
INHERITED_JITTER = 0.3
SLOPES = {"local": (0.3, 2.5), "wave": (0.3, 4.0), "growth": (0.1, 0.7)}  # For each standard deviation of the inputs.
LEAST_NEW_SHARE = 1e-8  # A candidate with less of its squared length outside the others' span adds only rounding.


def widened(model: Model, sample: Sample, width: int, decay: float) -> Model:
    """The same function with up to `width` nodes. The new ones have the outer weight 0."""
    random, count, some = np.random.default_rng(width), width - len(model), sample.first(CHOOSING_ROWS)
    pool = candidates(model.activation, model.hidden, some, max(LEAST_POOL, POOL_PER_NODE * count), random)
    if model.activation.straight:
        pool[0] = plane_node(sample)
    new = pool[greedy_choice(model, pool, some, count, decay)]
    return Model(model.activation, np.vstack([model.hidden, new]), np.append(model.a, np.zeros(len(new))), model.c)


def candidates(activation: Activation, known: Array, sample: Sample, count: int, random: np.random.Generator) -> Array:
    """Hidden weights for `count` nodes that each bend at one of the rows. Some point nearly as `known` nodes do."""
    z = sample.inputs[:, :-1]
    directions = random.normal(size=(count, z.shape[1])) / np.sqrt(z.shape[1])
    on_axes, inherited = int(AXIS_SHARE * count), int(INHERITED_SHARE * count)
    directions[:on_axes] = np.eye(z.shape[1])[np.arange(on_axes) % z.shape[1]]
    if len(known):
        parents = _unit(known[random.integers(len(known), size=inherited), :-1])
        directions[-inherited:] = parents + INHERITED_JITTER * random.random((inherited, 1)) * directions[-inherited:]
    w = _unit(directions) * random.choice([-1, 1], (count, 1))
    if not activation.straight:
        gentlest, steepest = np.log(SLOPES[activation.character])
        w *= activation.pace * np.exp(random.uniform(gentlest, steepest, (count, 1)))
    return np.column_stack([w, -(w * z[random.integers(len(z), size=count)]).sum(axis=1)])


def greedy_choice(model: Model, pool: Array, sample: Sample, count: int, decay: float) -> list[int]:
    """Regularised orthogonal least squares (Chen, Chng and Alkadhimi 1996): up to `count` rows of `pool`."""
    with np.errstate(all="ignore"):  # A candidate that overflows becomes zeros, and gains nothing.
        values = model.activation(sample.inputs @ pool.T)
        values = np.where(np.isfinite((values**2).sum(axis=0)), values, 0.0)
    known = np.linalg.qr(np.column_stack([np.ones(len(sample)), model.nodes_at(sample.inputs)]))[0]
    whole = (values**2).sum(axis=0)
    # With more nodes than rows their span holds everything, though the decay keeps the model from using it all.
    known = known[:, : len(sample) // 2 + 1]
    values = values - known @ (known.T @ values)
    gram, correlation = values.T @ values, values.T @ model.residuals(sample)
    outside, factor = gram.diagonal() + decay * len(sample), np.zeros((count, len(pool)))
    chosen: list[int] = []
    for size in range(count):  # Each round is one column of a pivoted Cholesky factorisation.
        if not (usable := outside > LEAST_NEW_SHARE * whole).any():
            break
        best = int(np.where(usable, correlation**2 / np.maximum(outside, TINY), -1).argmax())
        factor[size] = (gram[best] - factor[:size, best] @ factor[:size]) / np.sqrt(outside[best])
        correlation = correlation - factor[size] * correlation[best] / np.sqrt(outside[best])
        outside = outside - factor[size] ** 2
        outside[best] = 0
        chosen.append(best)
    return chosen


def _unit(rows: Array) -> Array:
    units: Array = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), TINY)
    return units


def plane_node(sample: Sample) -> Array:
    """A node along the least-squares plane that bends at a corner of the box round the rows."""
    w = _unit(np.linalg.lstsq(sample.inputs, sample.y)[0][:-1])
    return np.append(w, -(sample.inputs[:, :-1] * w).min(axis=0).sum())
