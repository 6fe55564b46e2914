"""Estimating f − g in several variables, at Sobol points that no fit sees, and by a search for the worst."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.errors.sizes import Errors, Evaluations
from approxlab.measure.errors.worst_point import FIRST_SEARCH, WIDE_SEARCH, top_near, worst_point
from approxlab.measure.residuals import sizes_at
from approxlab.measure.rounding import PROBES, rounding_in
from approxlab.model.knots import grid_lines
from approxlab.model.network import Network
from approxlab.targets.field import TESTING, Field, sobol
from approxlab.targets.narrow_features import feature_points

# The constants below are empirical.
# The errors are measured at the larger number of test points, or at the smaller if the network is costly.
MANY_POINTS, FEW_POINTS = 16_384, 4_096
# A network counts as costly if it has more nodes, or more inputs, than these.
CHEAP_WIDTH, CHEAP_DIMENSION = 128, 10
# This many test points are also moved onto a deep network's grid lines.
GRID_LINE_POINTS = 256
# If one point costs more weights and operations than the first number, the search for the worst point is cut in
# proportion, but not below the second as a share.
FULL_EFFORT_COST, LEAST_EFFORT = 2_000, 0.03
# The second search is cut to this share of its effort if the target's values may need Arb.
UNSURE_EFFORT = 0.05


@dataclass(frozen=True, eq=False)
class Estimate(Evaluations):
    """The target and the network at the test points x. The worst error may have been found elsewhere."""

    errors: Errors
    rounding_level: float
    worst_at: Array


@lru_cache(maxsize=4)
def estimate(field: Field, network: Network) -> Estimate:
    is_cheap = network.width <= CHEAP_WIDTH and field.dimension <= CHEAP_DIMENSION
    u = sobol(field.dimension, MANY_POINTS if is_cheap else FEW_POINTS, TESTING)
    x = field.place(u)
    target, values = field(x), network(x)
    with np.errstate(all="ignore"):  # A network that overflows has errors that are not finite.
        means = Errors.of(values - target)
        narrow = np.vstack(
            [_on_grid_lines(field, network, u[:GRID_LINE_POINTS]), field.in_unit_box(feature_points(field))]
        )
        sizes = partial(_sizes_in_unit_box, field, network)
        starts = np.vstack([u, narrow]), np.append(np.abs(values - target), sizes(narrow))
        place, worst = worst_point(sizes, *starts, _effort(field, network), FIRST_SEARCH)
    level = rounding_in(network, x[:PROBES], target) + max(8 * EPS * float(np.abs(target).max()), field.value_error)
    return Estimate(x, target, values, replace(means, sup=worst), level, field.place(place))


def _effort(field: Field, network: Network) -> float:
    cost = field.formula.size + sum(np.count_nonzero(layer.weights) for layer in network.layers)
    return float(np.clip(FULL_EFFORT_COST / cost, LEAST_EFFORT, 1))


def searched_widely(found: Estimate, field: Field, network: Network) -> Estimate:
    """The estimate after a second and longer search, for when no proof vouches for the first."""
    starts = field.in_unit_box(found.x), np.abs(found.network - found.target)
    effort = _effort(field, network) * (UNSURE_EFFORT if field.unsure else 1)
    with np.errstate(all="ignore"):
        place, _ = worst_point(partial(_sizes_in_unit_box, field, network), *starts, effort, WIDE_SEARCH)
    return with_suspects(found, field, network, field.place(place[None]))


def with_suspects(found: Estimate, field: Field, network: Network, suspects: Array) -> Estimate:
    """The estimate after a look at these points of the domain, and a climb from any that is worse."""
    with np.errstate(all="ignore"):
        sizes = sizes_at(field, network, suspects)
        if not sizes.max(initial=0.0) > found.errors.sup:
            return found
        place, worst = suspects[sizes.argmax()], float(sizes.max())
        top, height = top_near(partial(_sizes_in_unit_box, field, network), field.in_unit_box(place), worst)
    if height > worst:
        place, worst = field.place(top), height
    return replace(found, errors=replace(found.errors, sup=worst), worst_at=place)


def _sizes_in_unit_box(field: Field, network: Network, u: Array) -> Array:
    return sizes_at(field, network, field.place(u))


def _on_grid_lines(field: Field, network: Network, u: Array) -> Array:
    """Where a grid's cells meet, the error can be large on strips too thin for any sample to land on."""
    if network.is_shallow:
        return u[:1]
    moved = u.copy()
    for axis, (lo, hi) in enumerate(field.domain):
        if len(lines := grid_lines(network, axis, lo, hi)):
            moved[:, axis] = (lines[(u[:, axis] * len(lines)).astype(int)] - lo) / (hi - lo)
    return moved
