"""A target for smooth nodes in one variable: the few points at which to fit it, and the many at which to check."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import EPS, Array, equidistribute, trapezoid_weights
from approxlab.model.activations import Activation
from approxlab.solvers.guards import HUGE, RANK_CUTOFF
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.smooth.candidates import lobes_of
from approxlab.solvers.variable_projection import Solution, minimise_l2
from approxlab.solvers.weighted_points import WeightedPoints

# From nodes, fitting points, a ridge and a number of steps, to a solution with a lower loss.
Descent = Callable[[HiddenNodes, WeightedPoints, float, int], Solution[HiddenNodes]]

# Empirical: the ridge grows with the error only up to this.
MOST_ERROR_FOR_RIDGE = 0.1

# Empirical: the density of the fitting points is estimated on every so many of the fixed check points, and of the
# nodes' own.
BASE_STRIDE, PROBE_STRIDE = 3, 2
# Empirical: these shares of the fitting points follow the nodes and the target. The last quarter crowds at the ends.
NODE_SHARE, TARGET_SHARE = 0.5, 0.25
# Empirical: every fit has so many fitting points, and more for its nodes.
LEAST_POINTS = 48
# Empirical: each node adds so many fitting points.
POINTS_PER_NODE = 6
# Empirical: if that is fewer, the nodes add the first number together, and the second each.
WIDE_POINTS, WIDE_POINTS_PER_NODE = 200, 3
# Empirical: steep nodes ask for so many points over each distance in which they change much.
POINTS_PER_LENGTH_SCALE = 3
# Empirical: steep nodes or a detailed target can ask for this many points, whatever the width.
MOST_POINTS_FOR_DETAIL = 600
# Empirical: up to this share more points are added, on the peaks of the last fit's error.
PEAK_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class CheckedFit:
    solution: Solution[HiddenNodes]
    checks: WeightedPoints
    residuals: Array  # Target minus fit, at the checks.
    error: float  # Their size in the problem's norm. The target's jumps are softened for this.
    error_with_jumps: float  # The same, but with the jumps as they really are.

    @property
    def nodes(self) -> HiddenNodes:
        return self.solution.basis

    @property
    def rms(self) -> float:
        """The root mean square error at the fitting points, with the ridge's penalty."""
        return math.sqrt(self.solution.loss)

    @cached_property
    def peaks(self) -> Array:
        """Where the error has its peaks, the tallest first."""
        peaks = lobes_of(self.checks.u, self.residuals)[0]
        return self.checks.u[peaks[np.argsort(-np.abs(self.residuals[peaks]), kind="stable")]]


def by_error(fit: CheckedFit) -> float:
    return fit.error


@dataclass(frozen=True, eq=False)
class CurveProblem:
    base: WeightedPoints  # Points that resolve every feature of the target.
    values: Callable[[Array], Array]  # The target anywhere, with a steep rise in place of each jump.
    outline: Array | None  # Points that crowd where the target bends. None for data, which count only at `base`.
    jump_limits: WeightedPoints | None  # The target's values before, on and after each jump.
    activation: Activation
    norm: str
    steepest: float  # The greatest slope that a node may take.
    goal: float  # An error that is small enough.
    relative_ridge: float  # The ridge, as a multiple of the error so far.
    origin: float = 0.0  # The network will see u + origin, up to a factor, and round it.

    @property
    def no_nodes(self) -> HiddenNodes:
        return HiddenNodes(self.activation, np.empty(0), np.empty(0), self.steepest)

    def ridge_after(self, solution: Solution[HiddenNodes]) -> float:
        """The ridge for a fit that is to improve on `solution`. It shrinks with the error, so as not to limit it."""
        return max(self.relative_ridge * min(math.sqrt(solution.loss), MOST_ERROR_FOR_RIDGE), RANK_CUTOFF)

    def check(self, solution: Solution[HiddenNodes]) -> CheckedFit:
        """Measure a solution at points that resolve both the target and its own nodes."""
        checks, limits = self._check_points(solution.basis), self.jump_limits
        residuals = np.maximum(np.fmin(checks.y - solution(checks.u), HUGE), -HUGE)
        error = checks.size_of(residuals, self.norm) if np.isfinite(solution.loss) else np.inf
        if self.norm == "sup":
            error = max(error, self._blur(solution))
        at_jumps = limits.size_of(solution(limits.u) - limits.y, self.norm) if limits else 0.0
        return CheckedFit(solution, checks, residuals, error, max(error, at_jumps))

    def descended(self, nodes: HiddenNodes, last: CheckedFit, steps: int, descent: Descent) -> Solution[HiddenNodes]:
        """Move `nodes` by least squares, with the fitting points and the ridge that the fit `last` calls for."""
        return descent(nodes, self.fitting_points(nodes, last), self.ridge_after(last.solution), steps)

    def refined(self, fit: CheckedFit, steps: int, descent: Descent = minimise_l2) -> CheckedFit:
        """The fit after more steps of least squares, at fitting points that are chosen anew."""
        return self.check(self.descended(fit.nodes, fit, steps, descent))

    def fitting_points(self, nodes: HiddenNodes, last: CheckedFit | None = None, factor: float = 1) -> WeightedPoints:
        """Few points at which to fit `nodes`, with the peaks of the error of `last`. `factor` scales their number."""
        if self.outline is None:
            return self.base
        u = np.sort(np.concatenate([self.base.u[::BASE_STRIDE], nodes.probe_points()[::PROBE_STRIDE], [1.0]]))
        by_nodes = nodes.inverse_length_scale((u[:-1] + u[1:]) / 2) * (u[1:] - u[:-1])
        by_ends = np.arcsin(np.sqrt(u)) / (2 * np.pi)  # The distribution of Chebyshev points.
        shares = np.interp(u, self.outline, self._outline_shares) + by_ends
        masses = by_nodes * (NODE_SHARE / by_nodes.sum()) + (shares[1:] - shares[:-1])
        width = len(nodes)
        for_width = LEAST_POINTS + min(POINTS_PER_NODE * width, WIDE_POINTS + WIDE_POINTS_PER_NODE * width)
        for_detail = max(POINTS_PER_LENGTH_SCALE * by_nodes.sum(), len(self.outline) / 2)
        count = factor * max(for_width, min(for_detail, MOST_POINTS_FOR_DETAIL))
        chosen = equidistribute(u, masses, int(count))
        if last:
            chosen = np.sort(np.concatenate([chosen, last.peaks[: int(count * PEAK_SHARE)]]))
            chosen = chosen[np.concatenate([[True], chosen[1:] > chosen[:-1]])]
        if self.norm == "sup":
            return WeightedPoints.even(chosen, self.values(chosen))
        return WeightedPoints(chosen, self.values(chosen), trapezoid_weights(chosen))

    def _blur(self, solution: Solution[HiddenNodes]) -> float:
        """The error from rounding a node's argument, w·x + b. It is large if steep nodes have weights that cancel."""
        nodes = solution.basis
        places = np.minimum(np.maximum(nodes.t, 0.0), 1.0) + self.origin
        return float(np.abs(solution.a * nodes.w * places).max(initial=0.0)) * EPS / 2

    def _check_points(self, nodes: HiddenNodes) -> WeightedPoints:
        if self.outline is None:
            return self.base
        probes = nodes.probe_points()
        u = np.concatenate([self.base.u, probes])
        order = np.argsort(u, kind="stable")
        y = np.concatenate([self.base.y, self.values(probes)]) if len(probes) else self.base.y
        return WeightedPoints(u[order], y[order], trapezoid_weights(u[order]))

    @cached_property
    def _outline_shares(self) -> Array:
        return np.linspace(0, TARGET_SHARE, 0 if self.outline is None else len(self.outline))
