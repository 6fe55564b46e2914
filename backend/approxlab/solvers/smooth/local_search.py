"""Three ways to a better fit from a given one: add a node greedily, restart at random, or level the error.

All the numbers here are empirical.
"""

import numpy as np

from approxlab.arrays import equidistribute
from approxlab.solvers.guards import TINY
from approxlab.solvers.smooth.candidates import candidates_for
from approxlab.solvers.smooth.placement import NodeDensity
from approxlab.solvers.smooth.problem import CheckedFit, Problem, by_error
from approxlab.solvers.variable_projection import Solution, loss_reductions, minimise_sup

MOST_THOROUGH_WIDTH = 16  # Up to this width steps are cheap, so every search takes more of them.
THOROUGH_ITERATIONS, QUICK_ITERATIONS = 12, 2

MOST_BRANCHING_WIDTH = 4  # Up to this width, several candidates for the new node are followed.
BRANCH_RANKS = [0, 2, 5]  # Those candidates, by their gain. Neighbours in rank tend to be nearly the same node.
SUSPECT_GROWTH, HOPELESS_GROWTH = 1.5, 10  # If a new node multiplies the error by this, it is refitted; or dropped.

RESTART_WIDTHS = range(2, 7)  # The narrowest networks have the worst local minima, and cost least to start afresh.
RESTARTS, RESTART_ITERATIONS = 4, 8
RESTART_PLACES_PER_NODE = 8
RESTART_SPREADS = [-8, -3, 3, 8]  # A node's extent, in units of the two cells around its place. The sign mirrors it.

THOROUGH_LAWSON_ROUNDS, QUICK_LAWSON_ROUNDS = (10, 14), (4,)  # The iterations in each round.
LAWSON_POINTS_FACTOR = 1.5  # The sup norm needs more fitting points than least squares does.


def with_one_more_node(problem: Problem, last: CheckedFit, width: int) -> list[CheckedFit]:
    """Fits that add a promising node to `last` and then move all the nodes; or `last` alone, if they all fail.

    `width` is the width that the search has reached, which sets the effort.
    """
    fresh = candidates_for(last.nodes, last.checks.u, last.residuals, problem.norm)
    points, ridge = problem.fitting_points(last.nodes, last), problem.ridge_after(last.solution)
    ranked = np.argsort(-loss_reductions(last.nodes, fresh.values(points.u), points, ridge), kind="stable")
    iterations = THOROUGH_ITERATIONS if width <= MOST_THOROUGH_WIDTH else QUICK_ITERATIONS
    fits = []
    for choice in ranked[BRANCH_RANKS if width <= MOST_BRANCHING_WIDTH else [0]]:
        fit = problem.check(problem.descended(last.nodes.joined(fresh, np.array([choice])), last, iterations))
        # A larger error hides between the fitting points. Refining adds points on its peaks.
        fits.append(fit if fit.error <= SUSPECT_GROWTH * last.error else problem.refined(fit, QUICK_ITERATIONS))
    return [fit for fit in fits if fit.error <= HOPELESS_GROWTH * last.error] or [last]


def restarted(problem: Problem, density: NodeDensity, last: CheckedFit, width: int) -> CheckedFit:
    """The best of a few fits from `width` random nodes. `last` supplies only fitting points and the ridge."""
    random, places, solutions = np.random.default_rng(width), RESTART_PLACES_PER_NODE * width, []
    edges = equidistribute(*density, places)
    for _ in range(RESTARTS):
        centres = random.integers(1, places, width)
        spread = (edges[centres + 1] - edges[centres - 1]) * random.choice(RESTART_SPREADS, width)
        nodes = last.nodes.at(problem.activation.pace / (spread + TINY), edges[centres])
        solutions.append(problem.descended(nodes, last, RESTART_ITERATIONS))
    return problem.refined(problem.check(min(solutions, key=lambda solution: solution.loss)), THOROUGH_ITERATIONS)


def levelled(problem: Problem, fit: CheckedFit) -> CheckedFit:
    """A least-squares fit with the peaks of its error evened out, which lowers its sup error."""
    if not len(fit.nodes):
        middle = float(problem.base.y.max() + problem.base.y.min()) / 2
        return problem.check(Solution(fit.nodes, np.empty(0), middle, 0.0))
    ridge = problem.ridge_after(fit.solution)
    for iterations in THOROUGH_LAWSON_ROUNDS if len(fit.nodes) <= MOST_THOROUGH_WIDTH else QUICK_LAWSON_ROUNDS:
        points = problem.fitting_points(fit.nodes, fit, LAWSON_POINTS_FACTOR)
        fit = min(fit, problem.check(minimise_sup(fit.solution, points, ridge, iterations)), key=by_error)
    return fit
