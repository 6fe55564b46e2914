"""The best fit in one variable with ReLUs: find the best broken line, then the nodes that make it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.floors.lines import line_floor
from approxlab.methods.best.minimax_line import exact_line, narrowest_line, narrowest_line_through_data
from approxlab.methods.discretisation import cells_of, observed, quadrature
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import RELU, Activation
from approxlab.model.network import Network
from approxlab.solvers.linear.orientation import BrokenLine, with_spare_node, without_spare_node
from approxlab.solvers.linear.segmented import fit_broken_line
from approxlab.solvers.units import Units
from approxlab.solvers.variable_projection import Solution, descend, level
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data

MOST_POLISHED = 16  # Up to this width, one more piece gains enough to repay a longer search for it.
RIDGE = 1e-13


@dataclass(frozen=True)
class Search:
    line: Callable[[int], tuple[BrokenLine, float]]  # The best of so many pieces, and its error.
    samples: WeightedPoints
    widest_for_facing: int


def corner_fit(target: Curve | Data, activation: Activation, norm: str, width: int) -> Network:
    """m nodes make any line of m pieces, and some of m + 1."""
    scaling = Scaling.of(target)
    exact = exact_line(target, scaling, width + 1) if isinstance(target, Curve) else None
    if exact and len((solution := with_spare_node(exact, activation)).a) <= width:
        return scaling.network_of(solution)
    search = _search(target, scaling, norm, width)
    if width > search.widest_for_facing:
        return scaling.network_of(with_spare_node(search.line(width)[0], activation))
    line, least = (exact, 0.0) if exact else search.line(width + 1)
    if len(line.u) <= width + 1:
        return scaling.network_of(with_spare_node(line, activation))
    faced = without_spare_node(line, activation, 4 if width <= 6 else 2)
    if faced[0][1] <= min(0.5 / width, 0.01) * least + 1e-15:
        return scaling.network_of(faced[0][0])

    plain, most = search.line(width)
    options = [with_spare_node(plain, activation), faced[0][0]]
    if width <= MOST_POLISHED and most > 1.01 * least:
        hopeful = [solution for solution, cost in faced if width <= 6 or cost < 6 * (most - least)]
        options += [_polished(solution, search.samples, norm) for solution in hopeful]
        if isinstance(target, Curve) and norm == "sup" and activation is RELU:
            options += _with_a_flat_end(target, scaling, line, least)
    return scaling.network_of(min(options, key=lambda option: _error(option, target, scaling, search.samples, norm)))


def _with_a_flat_end(curve: Curve, scaling: Scaling, line: BrokenLine, error: float) -> list[Solution[Units]]:
    """A flat piece at either end needs no node of its own. Where the curve is steep, it is too short to help."""
    pieces, rises = len(line.u) - 1, np.abs(np.diff(line.y))
    ends = [end for end, rise in ((-1, rises[0]), (1, rises[-1])) if rise * pieces < 600 * error]
    solutions = [with_spare_node(narrowest_line(curve, scaling, pieces, end)[0], RELU) for end in ends]
    return [solution for solution in solutions if len(solution.a) < pieces]


def _search(target: Curve | Data, scaling: Scaling, norm: str, width: int) -> Search:
    if norm == "sup" and isinstance(target, Data):
        points = WeightedPoints.even(scaling.u(target.fitted[0]), scaling.level(target.fitted[1]))
        return Search(lambda pieces: narrowest_line_through_data(target, scaling, pieces), points, 256)
    if norm == "sup" and isinstance(target, Curve):
        x = cells_of(target, 240 + 16 * min(width, MOST_POLISHED))
        points = WeightedPoints.even(scaling.u(x), scaling.level(target(x)))
        return Search(partial(_near_the_floor, target, scaling, width), points, 128)
    if isinstance(target, Data):
        samples = observed(target, scaling)
        effort = int(np.clip(150_000 // (1_000 + min(len(samples.u), 3_000) + 40 * width), 4, 15 + 5 * width))
    else:
        samples, effort = quadrature(target, scaling, _cells_for_l2(target, width)), 14 if width <= 40 else 4

    def least_squares(pieces: int) -> tuple[BrokenLine, float]:
        fitted = fit_broken_line(samples, min(pieces, max(len(samples.u) - 1, 1)), effort)
        return fitted.line, fitted.loss**0.5

    return Search(least_squares, samples, 40)


def _near_the_floor(curve: Curve, scaling: Scaling, width: int, pieces: int) -> tuple[BrokenLine, float]:
    """With many pieces, the floor is a good first guess; and within 5% of it, searching on gains nothing visible."""
    hopeful = pieces > 32 and not len(curve.jumps)
    enough = 1.05 * line_floor(curve, width) * ((width + 1) / pieces) ** 2 if hopeful else 0.0
    return narrowest_line(curve, scaling, pieces, enough=enough)


def _cells_for_l2(curve: Curve, width: int) -> Array:
    """At a jump the l2 error falls as the ramp steepens, without end. The cells stop at a ramp that is about as
    good as the rest of the fit, which keeps the weights moderate."""
    edges = cells_of(curve, 160 + 5 * width)
    if not len(spots := curve.spots.centre[:2_000]):
        return edges
    finest = max(0.02 / (1 + width / len(spots)) ** 4, 1e-9)
    ladder = np.geomspace(finest, 0.03, 12 if len(spots) < 50 else 1) * curve.length
    around = spots[:, None] + np.concatenate([-ladder, [0], ladder])
    return np.union1d(edges[~curve.beside_jumps(edges)], np.clip(around, curve.lo, curve.hi))


def _polished(solution: Solution[Units], samples: WeightedPoints, norm: str) -> Solution[Units]:
    samples = samples.pooled(3_000)
    start = descend(solution.basis, samples, RIDGE, 15 if norm == "l2" else 5, 1e-3)
    return start if norm == "l2" else level(start, samples, RIDGE, 14)


def _error(
    solution: Solution[Units], target: Curve | Data, scaling: Scaling, samples: WeightedPoints, norm: str
) -> float:
    if isinstance(target, Curve) and norm == "sup":
        # The error peaks at the corners, which the samples may straddle.
        u = np.union1d(samples.u, np.clip(solution.basis.t, 0, 1))
        samples = WeightedPoints.even(u, scaling.level(target(np.clip(scaling.x(u), target.lo, target.hi))))
    return samples.size_of(solution(samples.u) - samples.y, norm)
