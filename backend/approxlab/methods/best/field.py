"""The best fit to a function of several variables.

solvers/ridge/function fits it at the widths …, m/4, m/2 and m. The result is the best of those fits, of the best
constant, and with ReLUs of the best plane. So a network is never worse than one of half its width.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.errors.field import estimate
from approxlab.methods.best.field_problem import Frame
from approxlab.methods.best.options import Effort
from approxlab.methods.best.settings import Found, Settings
from approxlab.model.network import Network
from approxlab.solvers.ridge.function.exchange import Polished
from approxlab.solvers.ridge.function.search import Plan, Search
from approxlab.solvers.ridge.plane import minimax_affine
from approxlab.solvers.ridge.ridge_sum import RidgeSum, homogeneous
from approxlab.targets.field import Field

# Empirical: each effort does this much work.
PLANS: dict[Effort, Plan] = {
    "quick": Plan(
        work=1.1e9,
        work_on_lines=1,
        least_steps=4,
        steps_per_round=4,
        steps_per_sup_round=2,
        points_per_weight=3,
        most_weights=256,
        most_profiles=0,
        surplus=0,
        swaps=0,
        stock=4_096,
    ),
    "normal": Plan(
        work=6.5e9,
        work_on_lines=1.4,
        least_steps=16,
        steps_per_round=6,
        steps_per_sup_round=3,
        points_per_weight=6,
        most_weights=600,
        most_profiles=8,
        surplus=0.5,
        swaps=0,
        stock=16_384,
    ),
    "patient": Plan(
        work=7e10,
        work_on_lines=1,
        least_steps=48,
        steps_per_round=8,
        steps_per_sup_round=3,
        points_per_weight=9,
        most_weights=800,
        most_profiles=12,
        surplus=0.5,
        swaps=8,
        stock=32_768,
    ),
}
# Empirical: a mean error that is measured in full is never below this share of the one at the solver's points.
L2_DOUBT = 0.8
# Empirical: the best plane is sought at so many points, and up to so many times, each time with its worst point added.
PLANE_POINTS, PLANE_SEARCHES = 4_096, 6
# Empirical: a plane within this share of the least possible error counts as the best.
PLANE_SLACK = 1e-4


def field_fit(field: Field, settings: Settings, width: int) -> Found:
    if Frame.of(field).used.any():
        return _fitter(field, settings).best(width)
    nothing = np.empty(0)
    return Found(Network.shallow(settings.activation, np.empty((0, field.dimension)), nothing, nothing, field.y[0]))


@dataclass(frozen=True, eq=False)
class _Rival:
    """A candidate for the result. Measuring it is slow, and is left undone if its lower bound already rules it out."""

    at_least: float  # As a share of the range.
    measured: Callable[[], tuple[Network, float]]


class _Fitter:
    """Every method here is a pure function of its arguments, so what is kept never changes a result."""

    def __init__(self, field: Field, settings: Settings) -> None:
        self.field, self.frame, plan = field, Frame.of(field), PLANS[settings.effort]
        self.problem = self.frame.problem(settings, plan.stock)
        self.lesser = _fitter(field, replace(settings, effort="normal")) if settings.effort == "patient" else None
        self.search: Search = Search(self.problem, plan, self.lesser.search if self.lesser else None)
        self.rival_for = cache(self._rival_for)

    def best(self, width: int) -> Found:
        rivals = self.rivals(width) + (self.lesser.rivals(width) if self.lesser else [])
        best, least = None, np.inf
        for rival in sorted(rivals, key=lambda each: each.at_least):
            if best and rival.at_least >= least:
                break
            network, error = rival.measured()
            if not best or error < least:
                best, least = network, error
        assert best
        return Found(best, "goal" if self.search.doubling.ends_within(width) else "no gain")

    def rivals(self, width: int) -> list[_Rival]:
        return [*self.affine_rivals, *map(self.rival_for, self.search.doubling.up_to(width)[1:])]

    def _rival_for(self, found: Polished) -> _Rival:
        at_least = found.error if self.problem.norm == "sup" else L2_DOUBT * found.error
        return _Rival(at_least, cache(lambda: self._measured(found.fit, at_least)[:2]))

    def _measured(self, fit: RidgeSum, at_least: float) -> tuple[Network, float, Array]:
        """The network, its error as the reply will measure it, and the point u where the error is worst."""
        network = self.frame.network(self.problem, fit)
        found = estimate(self.field, network)
        error = np.fmin(getattr(found.errors, self.problem.norm) / self.frame.scaling.span, np.inf)
        return network, max(float(error), at_least), self.frame.u(found.worst_at[None])

    @cached_property
    def affine_rivals(self) -> list[_Rival]:
        counts = [1, self.problem.dimension + 1] if self.problem.has_kinks else [1]
        return [self._affine_rival(unknowns) for unknowns in counts]

    def _affine_rival(self, unknowns: int) -> _Rival:
        """The best constant or plane. The least-squares one's mean error is a lower bound in both norms."""
        problem = self.problem
        u = np.vstack(
            [problem.stock[0][:PLANE_POINTS], problem.features if problem.norm == "sup" else problem.even[:0]]
        )
        columns = homogeneous(problem.v(u))[:unknowns].T
        y = np.append(problem.stock[1][:PLANE_POINTS], problem.feature_values)[: len(u)]
        weights = np.linalg.lstsq(columns, y)[0]
        rms = float(np.sqrt(np.mean((columns @ weights - y) ** 2)))

        def fit(affine: Array) -> RidgeSum:
            return RidgeSum(problem.activation, np.empty((0, problem.dimension + 1)), np.empty(0), affine)

        def measured() -> tuple[Network, float]:
            if problem.norm != "sup":
                return self._measured(fit(weights), L2_DOUBT * rms)[:2]
            points, values, tried = u, y, []
            for _ in range(PLANE_SEARCHES):
                affine, least = minimax_affine(homogeneous(problem.v(points))[:unknowns].T, values)
                network, error, worst = self._measured(fit(affine), rms)
                tried.append((network, error))
                if not least or error <= (1 + PLANE_SLACK) * least + problem.goal:
                    break
                points, values = np.vstack([points, worst]), np.append(values, self.frame.values(worst))
            return min(tried, key=lambda each: each[1])

        at_least = L2_DOUBT * rms if problem.norm != "sup" else float(np.ptp(y)) / 2 if unknowns == 1 else rms
        return _Rival(at_least, cache(measured))


@lru_cache(maxsize=6)
def _fitter(field: Field, settings: Settings) -> _Fitter:
    """It is kept, as the widths of an error curve are each other's halves."""
    return _Fitter(field, settings)
