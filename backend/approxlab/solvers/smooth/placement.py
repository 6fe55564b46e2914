"""Placing all the nodes at once, by equidistribution: closest together where the target has its finest detail.

Variable projection then refines the best of a few such layouts.
"""

import math

import numpy as np

from approxlab.arrays import Array, equidistribute
from approxlab.solvers.guards import ROUNDING, TINY
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.smooth.descent import accelerated_l2
from approxlab.solvers.smooth.problem import CheckedFit, CurveProblem, by_error
from approxlab.solvers.variable_projection import solve

NodeDensity = tuple[Array, Array]  # The edges of cells, and how many nodes each cell deserves, up to a factor.

# Empirical: the target's detail is measured by finite differences of this order.
ORDER = 6
# Empirical: their shortest step is the shortest cell over this.
STEPS_PER_CELL = 4
# Empirical: that step is never longer than this.
LONGEST_FIRST_STEP = 0.01
# Empirical: so many lengths of step are tried, and the second number more for each decade that they span.
LEAST_STEP_COUNT, STEPS_PER_DECADE = 8, 2.5
# Empirical: a difference is ignored if it is below the first number, or below the goal over the second.
NOISE, GOAL_MARGIN = 1e-10, 50
# Empirical: nodes are at least this dense everywhere, so that even a straight stretch gets some.
LEAST_DENSITY = 0.3

# Empirical: these layouts are compared. Each gives a node's slope times its spacing, and the nodes beyond each end.
OVERLAPS = ((0.2, 2), (0.28, 0), (0.45, 0), (0.7, 0))
# Empirical: this over width² is added to the overlap, as very few nodes must be steeper.
NARROW_OVERLAP = 2
# Empirical: at most one node in so many lies beyond each end.
NODES_PER_OUTSIDE_NODE = 4
# Empirical: waves are laid out as harmonics, the lowest of which has one of these periods.
PERIODS = (1.0, 1.12, 1.4, 2.2)
# Empirical: a pilot fit tries only this period, which does best alone.
PILOT_PERIOD = 1.12
# Empirical: exponentials are laid out so that the kth rate is ±k to one of these powers.
RATE_POWERS = (1.0, 1.5, 2.2)

# Empirical: the first ridge is the relative ridge times a guess at the error. After the width below which a fit is
# narrow, these are the guesses for a narrow fit, for a wide one, and for harmonics.
NARROW_WIDTH, NARROW_RIDGE, WIDE_RIDGE, HARMONICS_RIDGE = 8, 1e-2, 1e-6, 1e-3

# Empirical: up to this width, the best layout is refined.
MOST_REFINED_WIDTH = 256
# Empirical: it is refined in up to so many rounds.
ROUNDS = 5
# Empirical: a round has at most so many steps, and fewer where steps × nodes would pass the second number.
MOST_ITERATIONS, NODE_ITERATIONS = 4, 300
# Empirical: a later round that does not divide the error by this is the last.
LEAST_ROUND_GAIN = 30
# Empirical: so few nodes that meet the goal are probably exact, so they are refined down to rounding.
MOST_EXACT_WIDTH = 3

# Empirical: a placement of up to this width and this error is nearly exact, and is polished.
MOST_POLISHED_WIDTH, MOST_POLISHED_ERROR = 64, 1e-4
# Empirical: that takes up to so many rounds of so many steps. One that gains less than the factor is the last.
POLISH_ROUNDS, POLISH_STEPS, LEAST_POLISH_GAIN = 4, 8, 2
# Empirical: polishing ends at this error.
POLISHED_ENOUGH = 2e-8


def node_density(problem: CurveProblem) -> NodeDensity:
    """Where the target needs nodes.

    A difference of order k over a step d has size A, and asks for A^(1/k)/d nodes for each unit of length; the
    most demanding step wins. That gives |g⁽ᵏ⁾|^(1/k) where g is smooth. Near a kink or a cusp it gives nodes that
    cluster geometrically, which suits such a point, with no need to be told where it is.
    """
    edges = np.union1d(problem.base.u[::2], [0.0, 1.0])
    middles = (edges[:-1] + edges[1:]) / 2
    finest = max(np.diff(edges).min() / STEPS_PER_CELL, ROUNDING, 1 / problem.steepest)
    count = LEAST_STEP_COUNT + int(-STEPS_PER_DECADE * math.log10(finest))
    steps = np.geomspace(min(finest, LONGEST_FIRST_STEP), 1 / ORDER, count)[:, None]
    starts = np.clip(middles - ORDER / 2 * steps, 0, 1 - ORDER * steps)
    stencil = (starts + steps * np.arange(ORDER + 1)[:, None, None]).ravel()
    signs = [(-1) ** j * math.comb(ORDER, j) / 2**ORDER for j in range(ORDER + 1)]
    sizes = np.abs(signs @ problem.values(stencil).reshape(ORDER + 1, -1)).reshape(starts.shape)
    sizes = np.where(sizes > max(NOISE, problem.goal / GOAL_MARGIN), sizes, 0.0)
    if problem.norm == "l2":
        sizes *= np.sqrt(steps)
    return edges, np.diff(edges) * ((sizes ** (1 / ORDER) / steps).max(axis=0) + LEAST_DENSITY)


def place(
    problem: CurveProblem, density: NodeDensity, width: int, rounds: int = ROUNDS, periods: tuple[float, ...] = PERIODS
) -> CheckedFit:
    """A fit with `width` nodes that owes nothing to any narrower one."""
    match problem.activation.character:
        case "wave":
            layouts = [_harmonics(problem, width, period) for period in periods]
        case "growth":
            layouts = [_exponentials(problem, width, power) for power in RATE_POWERS]
        case _:
            layouts = [_equidistributed(problem, density, width, *overlap) for overlap in OVERLAPS]
    points = problem.fitting_points(layouts[-1])
    ridge = problem.relative_ridge * (NARROW_RIDGE if width < NARROW_WIDTH else WIDE_RIDGE)
    start = min((solve(nodes, points, ridge) for nodes in layouts), key=lambda solution: solution.loss)
    # The first ridge was a guess, so the first result may owe its small error to huge weights.
    best = current = problem.check(solve(start.basis, points, problem.ridge_after(start)))
    for round_ in range(rounds if width <= MOST_REFINED_WIDTH else 0):
        if best.error <= (problem.goal / 2 if width > MOST_EXACT_WIDTH else ROUNDING):
            break
        before = best.error
        current = problem.refined(current, min(MOST_ITERATIONS, NODE_ITERATIONS // width))
        best = min(best, current, key=by_error)
        if round_ and best.error > before / LEAST_ROUND_GAIN:
            break
    return best


def polished(problem: CurveProblem, fit: CheckedFit) -> CheckedFit:
    """A nearly exact placement after more steps, which often make its error negligible."""
    for _ in range(POLISH_ROUNDS if len(fit.nodes) <= MOST_POLISHED_WIDTH else 0):
        if not POLISHED_ENOUGH < fit.error <= MOST_POLISHED_ERROR:
            break
        before, fit = fit.error, min(fit, problem.refined(fit, POLISH_STEPS, accelerated_l2), key=by_error)
        if fit.error > before / LEAST_POLISH_GAIN:
            break
    return fit


def _equidistributed(
    problem: CurveProblem, density: NodeDensity, width: int, overlap: float, outside: int
) -> HiddenNodes:
    """Nodes that share the density equally, each as steep as its spacing allows, with some beyond each end."""
    outside = min(outside, (width - 1) // NODES_PER_OUTSIDE_NODE)
    points = equidistribute(*density, 2 * (width - 2 * outside))
    centres, spacing = points[1::2], np.maximum(np.diff(points[::2]), TINY)
    beyond = np.arange(1, outside + 1)
    centres = np.concatenate([centres[0] - spacing[0] * beyond[::-1], centres, centres[-1] + spacing[-1] * beyond])
    spacing = np.concatenate([spacing[:1].repeat(outside), spacing, spacing[-1:].repeat(outside)])
    slopes = (overlap + NARROW_OVERLAP / width**2) * problem.activation.pace / spacing
    # A node that grows on one side, such as softplus, grows towards the nearer end, so that it stays small.
    return problem.no_nodes.at(slopes * np.where(centres < 0.5, -1, 1), centres)


def _harmonics(problem: CurveProblem, width: int, period: float) -> HiddenNodes:
    """A Fourier extension: the harmonics of a longer interval, so that the target need not be periodic.

    A cosine and a sine of one frequency are fitted apart, and then merged into one node by its phase.
    """
    w = np.arange(1, width + 1) * (2 * np.pi / period)
    pairs = problem.no_nodes.at(np.tile(w, 2), np.append(0 * w, np.pi / 2 / w))
    ridge = HARMONICS_RIDGE * problem.relative_ridge
    cosines, sines = solve(pairs, problem.fitting_points(pairs), ridge).a.reshape(2, -1)
    return problem.no_nodes.at(w, np.arctan2(sines, cosines) / w)


def _exponentials(problem: CurveProblem, width: int, power: float) -> HiddenNodes:
    """Pairs of a rising and a falling node, each centred on the end where it is largest."""
    w = (np.arange(width) // 2 + 1.0) ** power * np.resize([1.0, -1.0], width)
    return problem.no_nodes.at(w, (w > 0) * 1.0)
