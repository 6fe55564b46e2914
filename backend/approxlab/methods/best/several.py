"""The best fit in several variables, by a ladder of widths: …, m/4, m/2, m.

Each rung's search (solvers/ridge/search.py) may grow from the fit below it. The result is the best of all the rungs,
of the best constant, and with ReLUs of the best plane. So a network is never worse than one of half its width.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.errors.field import estimate
from approxlab.methods.best.field_problem import Frame
from approxlab.methods.best.options import Effort
from approxlab.model.activations import STEP, Activation
from approxlab.model.network import Network
from approxlab.solvers.ridge.exchange import Polished
from approxlab.solvers.ridge.plane import minimax_affine
from approxlab.solvers.ridge.ridge_sum import RidgeSum, homogeneous
from approxlab.solvers.ridge.search import Plan, search
from approxlab.targets.field import Field

# All of these are empirical.
PLANS: dict[Effort, Plan] = {
    "quick": Plan(
        work=1.1e9,
        least_steps=4,
        steps_per_round=4,
        steps_per_sup_round=2,
        points_per_weight=3,
        most_weights=256,
        most_profiles=0,
        swaps=0,
    ),
    "normal": Plan(
        work=6.5e9,
        least_steps=16,
        steps_per_round=6,
        steps_per_sup_round=3,
        points_per_weight=6,
        most_weights=600,
        most_profiles=8,
        swaps=0,
    ),
    "patient": Plan(
        work=7e10,
        least_steps=48,
        steps_per_round=8,
        steps_per_sup_round=3,
        points_per_weight=9,
        most_weights=800,
        most_profiles=12,
        swaps=8,
    ),
}
STOCKS: dict[Effort, int] = {"quick": 4_096, "normal": 16_384, "patient": 32_768}
L2_DOUBT = 0.8  # A mean over the solver's points is not below this share of the measured one.
PLANE_POINTS, PLANE_SEARCHES = 4_096, 6
PLANE_SLACK = 1e-4  # A plane within this share of the least possible error is the best.


def several_fit(
    field: Field, activation: Activation, norm: str, free: bool, width: int, effort: Effort = "normal"
) -> Network:
    """At most `width` nodes. `free` allows weights too large for float32."""
    if not Frame.of(field).used.any():
        return Network.shallow(activation, np.empty((0, field.dimension)), np.empty(0), np.empty(0), field.y[0])
    return _ladder(field, activation, norm, free, effort).best(width)


@dataclass(frozen=True, eq=False)
class _Entry:
    """A rival for the result. Measuring it is slow, and is left undone if its lower bound already rules it out."""

    at_least: float  # As a share of the range.
    measured: Callable[[], tuple[Network, float]]


class _Ladder:
    """Every method here is a pure function of its arguments, so what is kept never changes a result."""

    def __init__(self, field: Field, activation: Activation, norm: str, free: bool, effort: Effort) -> None:
        self.field, self.frame, self.plan = field, Frame.of(field), PLANS[effort]
        self.problem = self.frame.problem(activation, norm, free, STOCKS[effort])
        self.lesser = _ladder(field, activation, norm, free, "normal") if effort == "patient" else None
        self.rungs: dict[int, tuple[Polished, _Entry]] = {}

    def best(self, width: int) -> Network:
        entries = self.entries(width) + (self.lesser.entries(width) if self.lesser else [])
        best, least = None, np.inf
        for entry in sorted(entries, key=lambda each: each.at_least):
            if best and entry.at_least >= least:
                break
            network, error = entry.measured()
            if not best or error < least:
                best, least = network, error
        assert best
        return best

    def entries(self, width: int) -> list[_Entry]:
        return [*self.entries(width // 2), self.rung(width)[1]] if width else self.affine_entries

    def rung(self, width: int) -> tuple[Polished, _Entry]:
        if width not in self.rungs:
            below = self.rung(width // 2) if width > 1 else None
            self.rungs[width] = below if below and below[0].error <= self.problem.goal else self._searched(width)
        return self.rungs[width]

    def _searched(self, width: int) -> tuple[Polished, _Entry]:
        problem = self.problem
        seeds = [self.rung(width // 2)[0].fit if width > 1 else RidgeSum.zero(problem.activation, problem.dimension)]
        found = search(problem, self.plan, width, seeds + ([self.lesser.rung(width)[0].fit] if self.lesser else []))
        at_least = found.error if problem.norm == "sup" else L2_DOUBT * found.error
        return found, _Entry(at_least, cache(lambda: self._measured(found.fit, at_least)[:2]))

    def _measured(self, fit: RidgeSum, at_least: float) -> tuple[Network, float, Array]:
        """The network, its error as the reply will measure it, and the point u where the error is worst."""
        network = self.frame.network(self.problem, fit)
        found = estimate(self.field, network)
        error = np.fmin(getattr(found.errors, self.problem.norm) / self.frame.scaling.span, np.inf)
        return network, max(float(error), at_least), self.frame.u(found.worst_at[None])

    @cached_property
    def affine_entries(self) -> list[_Entry]:
        activation = self.problem.activation
        has_plane = activation.straight and activation is not STEP
        return [self._affine_entry(unknowns) for unknowns in [1, self.problem.dimension + 1][: 1 + has_plane]]

    def _affine_entry(self, unknowns: int) -> _Entry:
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
        return _Entry(at_least, cache(measured))


@lru_cache(maxsize=6)
def _ladder(field: Field, activation: Activation, norm: str, free: bool, effort: Effort) -> _Ladder:
    """It is kept, as an error curve's widths are each other's rungs."""
    return _Ladder(field, activation, norm, free, effort)
