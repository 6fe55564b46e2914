"""A target for smooth nodes in one variable: where to fit it, and where to check the fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, equidistribute, trapezoid_weights
from approxlab.model.activations import Activation
from approxlab.solvers.units import Units, lobes_of
from approxlab.solvers.variable_projection import Solution
from approxlab.solvers.weighted_points import WeightedPoints


@dataclass(frozen=True, eq=False)
class Attempt:
    solution: Solution[Units]
    checks: WeightedPoints
    residuals: Array  # Target minus fit, at the checks.
    error: float
    score: float  # The same, but with the target's jumps as they really are.

    @property
    def units(self) -> Units:
        return self.solution.basis

    @property
    def typical(self) -> float:
        """The root mean square on the fitted points."""
        return float(np.sqrt(self.solution.loss))


@dataclass(frozen=True, eq=False)
class Problem:
    base: WeightedPoints  # Points that show every feature of the target.
    values: Callable[[Array], Array]  # The target anywhere, with its jumps softened.
    outline: Array | None  # Points that crowd where it bends. None for data, which count only at `base`.
    limits: WeightedPoints | None  # Both sides of each jump.
    activation: Activation
    norm: str
    steepest: float
    goal: float  # An error that is small enough.
    restraint: float  # The ridge, relative to the error.

    @property
    def no_units(self) -> Units:
        return Units(self.activation, np.empty(0), np.empty(0), self.steepest)

    def ridge_after(self, solution: Solution[Units]) -> float:
        return max(self.restraint * min(math.sqrt(solution.loss), 0.1), 1e-15)

    def checks_for(self, units: Units) -> WeightedPoints:
        """Points that show every feature of the target and of these nodes."""
        if self.outline is None:
            return self.base
        u = np.union1d(self.base.u, units.marks())
        return WeightedPoints(u, self.values(u), trapezoid_weights(u))

    def check(self, solution: Solution[Units]) -> Attempt:
        checks, limits = self.checks_for(solution.basis), self.limits
        residuals = np.maximum(np.fmin(checks.y - solution(checks.u), 1e100), -1e100)
        error = checks.size_of(residuals, self.norm) if np.isfinite(solution.loss) else np.inf
        at_jumps = limits.size_of(solution(limits.u) - limits.y, self.norm) if limits else 0.0
        return Attempt(solution, checks, residuals, error, max(error, at_jumps))

    def samples_for(self, units: Units, last: Attempt | None = None, plenty: float = 1) -> WeightedPoints:
        """Fewer points: spread by the nodes, by the target and towards the ends, plus the last error's peaks."""
        if self.outline is None:
            return self.base
        u = np.union1d(self.base.u[::3], np.append(units.marks()[::2], 1.0))
        busy = units.detail((u[:-1] + u[1:]) / 2) * np.diff(u)
        bending = np.diff(np.interp(u, self.outline, np.linspace(0, 1, len(self.outline))))
        masses = 0.5 * busy / busy.sum() + 0.25 * bending + np.diff(np.arcsin(np.sqrt(u))) / (2 * np.pi)
        by_nodes = 48 + min(6 * len(units), 200 + 3 * len(units))
        count = plenty * max(by_nodes, min(3 * busy.sum(), 600), min(len(self.outline) / 2, 600))
        chosen = equidistribute(u, masses, int(count))
        if last:
            peaks = lobes_of(last.checks.u, last.residuals)[0]
            peaks = peaks[np.argsort(-np.abs(last.residuals[peaks]), kind="stable")[: int(count / 4)]]
            chosen = np.union1d(chosen, last.checks.u[peaks])
        if self.norm == "sup":
            return WeightedPoints.even(chosen, self.values(chosen))
        return WeightedPoints(chosen, self.values(chosen), trapezoid_weights(chosen))
