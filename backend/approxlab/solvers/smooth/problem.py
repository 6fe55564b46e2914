"""A target for smooth nodes in one variable: the few points at which to fit it, and the many at which to check."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, equidistribute, trapezoid_weights
from approxlab.model.activations import Activation
from approxlab.solvers.guards import HUGE, RANK_CUTOFF
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.smooth.candidates import lobes_of
from approxlab.solvers.variable_projection import Solution, minimise_l2
from approxlab.solvers.weighted_points import WeightedPoints

MOST_ERROR_FOR_RIDGE = 0.1  # Empirical: the ridge grows with the error only up to this.

# The fitting points, all empirical.
BASE_STRIDE, PROBE_STRIDE = 3, 2  # Their density is estimated on every so many of the check points.
NODE_SHARE, TARGET_SHARE = 0.5, 0.25  # They follow the nodes and the target. The last quarter crowds at the ends.
LEAST_POINTS = 48
POINTS_PER_NODE = 6  # Or, if that is fewer, as the next line says.
WIDE_POINTS, WIDE_POINTS_PER_NODE = 200, 3
POINTS_PER_LENGTH_SCALE = 3
MOST_POINTS_FOR_DETAIL = 600  # Steep nodes or a detailed target can ask for this many, whatever the width.
PEAK_SHARE = 0.25  # Up to this share more are added, on the peaks of the last fit's error.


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
        return float(np.sqrt(self.solution.loss))


def by_error(fit: CheckedFit) -> float:
    return fit.error


@dataclass(frozen=True, eq=False)
class Problem:
    base: WeightedPoints  # Points that resolve every feature of the target.
    values: Callable[[Array], Array]  # The target anywhere, with a steep rise in place of each jump.
    outline: Array | None  # Points that crowd where the target bends. None for data, which count only at `base`.
    jump_limits: WeightedPoints | None  # The target's values before, on and after each jump.
    activation: Activation
    norm: str
    steepest: float  # The greatest slope that a node may take.
    goal: float  # An error that is small enough.
    relative_ridge: float  # The ridge, as a multiple of the error so far.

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
        at_jumps = limits.size_of(solution(limits.u) - limits.y, self.norm) if limits else 0.0
        return CheckedFit(solution, checks, residuals, error, max(error, at_jumps))

    def descended(self, nodes: HiddenNodes, last: CheckedFit, iterations: int) -> Solution[HiddenNodes]:
        """Move `nodes` by least squares, with the fitting points and the ridge that the fit `last` calls for."""
        return minimise_l2(nodes, self.fitting_points(nodes, last), self.ridge_after(last.solution), iterations)

    def refined(self, fit: CheckedFit, iterations: int) -> CheckedFit:
        """The fit after more steps of least squares, at fitting points that are chosen anew."""
        return self.check(self.descended(fit.nodes, fit, iterations))

    def fitting_points(self, nodes: HiddenNodes, last: CheckedFit | None = None, factor: float = 1) -> WeightedPoints:
        """Few points at which to fit `nodes`, with the peaks of the error of `last`. `factor` scales their number."""
        if self.outline is None:
            return self.base
        u = np.union1d(self.base.u[::BASE_STRIDE], np.append(nodes.probe_points()[::PROBE_STRIDE], 1.0))
        by_nodes = nodes.inverse_length_scale((u[:-1] + u[1:]) / 2) * np.diff(u)
        by_target = np.diff(np.interp(u, self.outline, np.linspace(0, 1, len(self.outline))))
        by_ends = np.diff(np.arcsin(np.sqrt(u))) / (2 * np.pi)  # The density of Chebyshev points.
        masses = NODE_SHARE * by_nodes / by_nodes.sum() + TARGET_SHARE * by_target + by_ends
        for_width = LEAST_POINTS + min(POINTS_PER_NODE * len(nodes), WIDE_POINTS + WIDE_POINTS_PER_NODE * len(nodes))
        for_detail = max(POINTS_PER_LENGTH_SCALE * by_nodes.sum(), len(self.outline) / 2)
        count = factor * max(for_width, min(for_detail, MOST_POINTS_FOR_DETAIL))
        chosen = equidistribute(u, masses, int(count))
        if last:
            peaks = lobes_of(last.checks.u, last.residuals)[0]
            peaks = peaks[np.argsort(-np.abs(last.residuals[peaks]), kind="stable")[: int(count * PEAK_SHARE)]]
            chosen = np.union1d(chosen, last.checks.u[peaks])
        if self.norm == "sup":
            return WeightedPoints.even(chosen, self.values(chosen))
        return WeightedPoints(chosen, self.values(chosen), trapezoid_weights(chosen))

    def _check_points(self, nodes: HiddenNodes) -> WeightedPoints:
        if self.outline is None:
            return self.base
        u = np.union1d(self.base.u, nodes.probe_points())
        return WeightedPoints(u, self.values(u), trapezoid_weights(u))
