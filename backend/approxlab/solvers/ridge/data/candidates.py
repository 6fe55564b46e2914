"""A pool of nodes to choose from, each a row [b, w] that bends at one of the rows of data."""

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import Activation
from approxlab.solvers.ridge.ridge_sum import homogeneous, through, unit
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: this share of a pool points along one input, and the second share near a direction that is known.
AXIS_SHARE, INHERITED_SHARE = 0.2, 0.3
# Empirical: an inherited direction is turned by up to about this angle.
INHERITED_JITTER = 0.3
# Empirical: a smooth node's slope, for each standard deviation of the inputs, is drawn from between these.
SLOPES = {"local": (0.3, 6.0), "wave": (0.3, 4.0), "growth": (0.1, 0.7)}


def candidates(activation: Activation, known: Array, v: Array, count: int, random: np.random.Generator) -> Array:
    """`count` nodes for the rows `v`. Some point nearly as the `known` nodes do."""
    dimension = v.shape[1]
    directions = random.normal(size=(count, dimension)) / np.sqrt(dimension)
    on_axes, inherited = int(AXIS_SHARE * count), int(INHERITED_SHARE * count)
    directions[:on_axes] = np.eye(dimension)[np.arange(on_axes) % dimension]
    if len(known):
        parents = unit(known[random.integers(len(known), size=inherited), 1:])
        directions[-inherited:] = parents + INHERITED_JITTER * random.random((inherited, 1)) * directions[-inherited:]
    w = unit(directions) * random.choice([-1, 1], (count, 1))
    if not activation.straight:
        gentlest, steepest = np.log(SLOPES[activation.character])
        w *= activation.pace * np.exp(random.uniform(gentlest, steepest, (count, 1)))
    return through(v[random.integers(len(v), size=count)], w)


def plane_node(rows: WeightedPoints) -> Array:
    """A node along the least-squares plane, which bends at a corner of the box round the rows."""
    w = unit(np.linalg.lstsq(homogeneous(rows.u).T, rows.y)[0][1:])
    return np.append(-(rows.u * w).min(axis=0).sum(), w)
