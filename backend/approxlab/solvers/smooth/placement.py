"""Placing all the nodes at once, closest together where the target has its finest detail."""

import math

import numpy as np

from approxlab.arrays import Array, equidistribute
from approxlab.solvers.smooth.problem import Attempt, Problem
from approxlab.solvers.units import Units
from approxlab.solvers.variable_projection import descend, solve

ORDER = 6
# Empirical: a node's slope times its spacing, and the number of nodes beyond each end.
OVERLAPS = ((0.2, 2), (0.28, 0), (0.45, 0), (0.7, 0))


def detail_of(problem: Problem) -> tuple[Array, Array]:
    """Edges, and how many nodes each cell between them deserves.

    A difference of order k over a step d has size A, and asks for A^(1/k)/d nodes for each unit of length; the
    most demanding step wins. That gives |g⁽ᵏ⁾|^(1/k) where g is smooth. Near a kink or a cusp it gives the
    tapered geometric clustering that is best there, with no need to be told where that is.
    """
    edges = np.union1d(problem.base.u[::2], [0.0, 1.0])
    middles = (edges[:-1] + edges[1:]) / 2
    finest = max(np.diff(edges).min() / 4, 1e-14, 1 / problem.steepest)
    steps = np.geomspace(min(finest, 0.01), 1 / ORDER, 8 + int(-2.5 * math.log10(finest)))[:, None]
    starts = np.clip(middles - ORDER / 2 * steps, 0, 1 - ORDER * steps)
    stencil = (starts + steps * np.arange(ORDER + 1)[:, None, None]).ravel()
    signs = [(-1) ** j * math.comb(ORDER, j) / 2**ORDER for j in range(ORDER + 1)]
    sizes = np.abs(signs @ problem.values(stencil).reshape(ORDER + 1, -1)).reshape(starts.shape)
    sizes = np.where(sizes > max(1e-10, problem.goal / 50), sizes, 0.0)
    if problem.norm == "l2":
        sizes *= np.sqrt(steps)
    return edges, np.diff(edges) * ((sizes ** (1 / ORDER) / steps).max(axis=0) + 0.3)


def place(problem: Problem, detail: tuple[Array, Array], width: int) -> Attempt:
    """The best of a few placements, then refined."""
    match problem.activation.character:
        case "wave":
            layouts = [_harmonics(problem, width, period) for period in (1.0, 1.12, 1.4, 2.2)]
        case "growth":
            layouts = [_rates(problem, width, growth) for growth in (1.0, 1.5, 2.2)]
        case _:
            layouts = [_bends(problem, detail, width, *overlap) for overlap in OVERLAPS]
    samples = problem.samples_for(layouts[-1])
    ridge = problem.restraint * (1e-2 if width < 8 else 1e-6)
    start = min((solve(units, samples, ridge) for units in layouts), key=lambda solution: solution.loss)
    # The first ridge was a guess, so the first result may owe its error to huge weights.
    best = current = problem.check(solve(start.basis, samples, problem.ridge_after(start)))
    for round_ in range(5 if width <= 256 else 0):
        # Very few nodes that fit this well are probably exact, and a few more steps will show it.
        if best.error <= (problem.goal / 2 if width > 3 else 1e-14):
            break
        samples = problem.samples_for(current.units, current)
        before = best.error
        iterations = min(4, 300 // width)
        current = problem.check(descend(current.units, samples, problem.ridge_after(current.solution), iterations))
        best = min(best, current, key=lambda attempt: attempt.error)
        if round_ and best.error > before / 30:
            break
    return best


def _bends(problem: Problem, detail: tuple[Array, Array], width: int, overlap: float, outside: int) -> Units:
    outside = min(outside, (width - 1) // 4)
    points = equidistribute(*detail, 2 * (width - 2 * outside))
    centres, spacing = points[1::2], np.maximum(np.diff(points[::2]), 1e-300)
    beyond = np.arange(1, outside + 1)
    centres = np.concatenate([centres[0] - spacing[0] * beyond[::-1], centres, centres[-1] + spacing[-1] * beyond])
    slopes = (overlap + 2 / width**2) * problem.activation.pace / np.pad(spacing, outside, "edge")
    # A node that grows on one side faces away from the middle, so that it stays small.
    return problem.no_units.at(slopes * np.where(centres < 0.5, -1, 1), centres)


def _harmonics(problem: Problem, width: int, period: float) -> Units:
    """The harmonics of a longer interval, so that the target need not be periodic. A cosine and a sine of one
    frequency are fitted apart, and then merged into one node by its phase."""
    w = np.arange(1, width + 1) * (2 * np.pi / period)
    pairs = problem.no_units.at(np.tile(w, 2), np.append(0 * w, np.pi / 2 / w))
    cosines, sines = solve(pairs, problem.samples_for(pairs), 1e-3 * problem.restraint).a.reshape(2, -1)
    return problem.no_units.at(w, np.arctan2(sines, cosines) / w)


def _rates(problem: Problem, width: int, growth: float) -> Units:
    w = (np.arange(width) // 2 + 1.0) ** growth * np.resize([1.0, -1.0], width)
    return problem.no_units.at(w, (w > 0) * 1.0)
