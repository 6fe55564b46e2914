"""Ways to a better fit from a given one: add a node greedily, exchange one, restart at random, or level the error."""

import numpy as np

from approxlab.arrays import equidistribute
from approxlab.solvers.guards import TINY
from approxlab.solvers.smooth.candidates import candidates_for
from approxlab.solvers.smooth.effort import Budget
from approxlab.solvers.smooth.placement import NodeDensity
from approxlab.solvers.smooth.problem import CheckedFit, CurveProblem, by_error
from approxlab.solvers.variable_projection import Solution, loss_reductions, minimise_sup, solve

# Empirical: the candidates of these ranks by gain are followed. Neighbours in rank are much alike.
BRANCH_RANKS = [0, 2, 5]
# Empirical: a new node that multiplies the error by the first number is refitted, and by the second, dropped.
SUSPECT_GROWTH, HOPELESS_GROWTH = 1.5, 10
# Empirical: that refitting takes so many steps.
REFITTING_STEPS = 2

# Empirical: each fresh start takes so many steps, before the best one goes on.
RESTART_STEPS = 8
# Empirical: a fresh start chooses among so many places for each node.
RESTART_PLACES_PER_NODE = 8
# Empirical: its nodes have these extents, in units of the two cells around their places. The sign mirrors a node.
RESTART_SPREADS = [-8, -3, 3, 8]

# Empirical: the sup norm needs this many times the fitting points that least squares does.
LAWSON_POINTS_FACTOR = 1.5


def with_one_more_node(problem: CurveProblem, last: CheckedFit, width: int, budget: Budget) -> list[CheckedFit]:
    """Fits that add a promising node to `last` and then move all the nodes; or `last` alone, if they all fail.

    `width` is the width that the search has reached, which sets the effort.
    """
    fresh = candidates_for(last.nodes, last.checks.u, last.residuals, problem.norm)
    points, ridge = problem.fitting_points(last.nodes, last), problem.ridge_after(last.solution)
    ranked = np.argsort(-loss_reductions(last.nodes, fresh.values(points.u), points, ridge), kind="stable")
    steps = budget.thorough_steps if width <= budget.thorough_width else budget.wide_steps
    fits = []
    for choice in ranked[BRANCH_RANKS if width <= budget.branching_width else [0]]:
        fit = problem.check(
            problem.descended(last.nodes.joined(fresh, np.array([choice])), last, steps, budget.descent)
        )
        # A larger error hides between the fitting points. Refining adds points on its peaks.
        fits.append(fit if fit.error <= SUSPECT_GROWTH * last.error else problem.refined(fit, REFITTING_STEPS))
    return [fit for fit in fits if fit.error <= HOPELESS_GROWTH * last.error] or [last]


def with_a_node_exchanged(problem: CurveProblem, fit: CheckedFit, width: int, budget: Budget) -> list[CheckedFit]:
    """Fits that drop the node which the others make up for best, and then add a new one."""
    nodes, points, ridge = fit.nodes, problem.fitting_points(fit.nodes, fit), problem.ridge_after(fit.solution)
    others = [nodes.at(np.delete(nodes.w, node), np.delete(nodes.t, node)) for node in range(len(nodes))]
    kept = min(others, key=lambda rest: solve(rest, points, ridge).loss)
    return with_one_more_node(problem, problem.check(budget.descent(kept, points, ridge, RESTART_STEPS)), width, budget)


def restarted(problem: CurveProblem, density: NodeDensity, last: CheckedFit, width: int, budget: Budget) -> CheckedFit:
    """The best of a few fits from `width` random nodes. `last` supplies only fitting points and the ridge."""
    random, places, solutions = np.random.default_rng(width), RESTART_PLACES_PER_NODE * width, []
    edges = equidistribute(*density, places)
    for _ in range(budget.restarts):
        centres = random.integers(1, places, width)
        spread = (edges[centres + 1] - edges[centres - 1]) * random.choice(RESTART_SPREADS, width)
        nodes = last.nodes.at(problem.activation.pace / (spread + TINY), edges[centres])
        solutions.append(problem.descended(nodes, last, RESTART_STEPS, budget.descent))
    best = problem.check(min(solutions, key=lambda solution: solution.loss))
    return problem.refined(best, budget.thorough_steps, budget.descent)


def levelled(problem: CurveProblem, fit: CheckedFit, budget: Budget) -> CheckedFit:
    """A least-squares fit with the peaks of its error evened out, which lowers its sup error."""
    if not len(fit.nodes):
        middle = float(problem.base.y.max() + problem.base.y.min()) / 2
        return problem.check(Solution(fit.nodes, np.empty(0), middle, 0.0))
    ridge, thorough = problem.ridge_after(fit.solution), len(fit.nodes) <= budget.thorough_width
    for iterations in budget.thorough_lawson_rounds if thorough else budget.wide_lawson_rounds:
        points = problem.fitting_points(fit.nodes, fit, LAWSON_POINTS_FACTOR)
        fit = min(fit, problem.check(minimise_sup(fit.solution, points, ridge, iterations)), key=by_error)
    return fit
