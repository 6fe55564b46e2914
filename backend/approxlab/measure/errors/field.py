"""Estimating f − g in several variables, at Sobol points that no fit sees."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.errors.norms import Errors
from approxlab.measure.errors.rounding import PROBES, rounding_in
from approxlab.model.knots import grid_lines
from approxlab.model.network import Network
from approxlab.targets.field import TESTING, Field, sobol

# All of these are empirical.
MANY_POINTS, FEW_POINTS = 16_384, 4_096  # The test points; few for a network past either of the next two limits.
CHEAP_WIDTH, CHEAP_DIMENSION = 128, 10
GRID_LINE_POINTS = 256  # The test points that are also moved onto a deep network's grid lines.
CLIMB_DIMENSION = 3  # Up to this many variables, a local search follows the sampling.
CLIMB_STARTS = 8  # It starts from this many of the worst points, and from the box's corners.
CLIMB_TRIES = 23  # The neighbours that it tries at each radius.
CLIMB_RADII = (0.1, 0.04, 0.015, 0.005, 0.0015)  # In the unit box.


@dataclass(frozen=True, eq=False)
class Estimate:
    """The target and the network at the test points x. The worst error may have been found elsewhere."""

    x: Array
    target: Array
    network: Array
    errors: Errors
    rounding_level: float


def estimate(field: Field, network: Network) -> Estimate:
    is_cheap = network.width <= CHEAP_WIDTH and field.dimension <= CHEAP_DIMENSION
    u = sobol(field.dimension, MANY_POINTS if is_cheap else FEW_POINTS, TESTING)
    x = field.place(u)
    target, values = field(x), network(x)
    with np.errstate(all="ignore"):  # A network that overflows has errors that are not finite.
        means = Errors.of(values - target)
        worst = _on_grid_lines(field, network, u[:GRID_LINE_POINTS])
        if field.dimension <= CLIMB_DIMENSION:
            starts = np.argsort(-np.abs(values - target), kind="stable")[:CLIMB_STARTS]
            worst = max(worst, _climb(field, network, u[starts]))
    level = rounding_in(network, x[:PROBES], target) + max(8 * EPS * float(np.abs(target).max()), field.value_error)
    return Estimate(x, target, values, Errors(max(means.sup, worst), means.l2, means.l1), level)


def _on_grid_lines(field: Field, network: Network, u: Array) -> float:
    """Where a grid's cells meet, the error can be large on strips too thin for any sample to land on."""
    if network.is_shallow:
        return 0.0
    x = field.place(u)
    for axis, interval in enumerate(field.domain):
        if len(lines := grid_lines(network, axis, *interval)):
            x[:, axis] = lines[(u[:, axis] * len(lines)).astype(int)]
    return float(np.abs(network(x) - field(x)).max())


def _climb(field: Field, network: Network, u: Array) -> float:
    """The worst error is often on the boundary, where no sample is, so search around the worst samples."""
    offsets = np.vstack([np.zeros(field.dimension), 2 * sobol(field.dimension, CLIMB_TRIES, TESTING) - 1])
    u = np.vstack([u, (np.arange(2**field.dimension)[:, None] >> np.arange(field.dimension)) & 1])
    for radius in CLIMB_RADII:
        near = np.clip(u[:, None] + radius * offsets, 0, 1)
        x = field.place(near.reshape(-1, field.dimension))
        sizes = np.abs(network(x) - field(x)).reshape(len(u), -1)
        u = near[np.arange(len(u)), sizes.argmax(axis=1)]
    return float(sizes.max())
