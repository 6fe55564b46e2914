"""The search at one width: make several starts, race them by least squares, and polish the winner.

The work is fixed by a `Plan` and by the size of the problem, never by the clock. All the numbers are empirical.
"""

from dataclasses import dataclass, replace

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import STEP
from approxlab.solvers.ridge.candidates import hessian_nodes, random_nodes, star_nodes, written_nodes
from approxlab.solvers.ridge.exchange import Polished, Round, polished
from approxlab.solvers.ridge.levenberg_marquardt import least_squares
from approxlab.solvers.ridge.problem import Problem
from approxlab.solvers.ridge.projection_pursuit import profile_nodes
from approxlab.solvers.ridge.ridge_sum import RidgeSum
from approxlab.solvers.ridge.selection import grown, pruned
from approxlab.solvers.weighted_points import WeightedPoints

# The starts.
CHOOSING_POINTS_PER_NODE, LEAST_CHOOSING_POINTS, MOST_CHOOSING_POINTS = 12, 384, 3_072
POOL_PER_NODE, LEAST_POOL, MOST_POOL = 8, 128, 1_024
HESSIAN_SHARE = 0.75  # Of a pool of ReLUs.
MOST_CURVED_DIMENSION = 20  # In more variables, Hessians and projection pursuit cost more than they give.
NARROW_WIDTH = 8  # Up to here, ReLUs are also tried without spending one on a plane.
SWAPPED_SHARE = 0.12  # Of the nodes.
STAR_SHARE = 0.7  # Of the nodes, for a narrow feature.
SPARE_WRITTEN = 8  # A greedy choice may take so many wrong nodes before it has all the right ones.
START_RIDGE, ALL_BUT_EXACT = 1e-7, 1e-9

# The steps.
LEAST_POINTS, MOST_POINTS, LEAST_POINTS_PER_WEIGHT = 256, 4_096, 2
SMOOTH_POINTS = 0.6  # Smooth nodes need only this share of the points that straight ones do.
SETTLING = {True: 0.4, False: 0.7}  # The share of least-squares steps, for straight nodes and for smooth ones.
# In more than a few variables the worst points take longer to find, so they get more of the steps, and there are more.
FEW_VARIABLES, SETTLING_IN_SPACE, WORK_IN_SPACE = 3, 0.5, 1.35
LAST_POWER = 48
# A step's cost in operations is a fixed part, a part for each node at each point, and the normal equations.
FIXED_COST, COST_PER_VALUE, SINGLE_PRECISION_COST = 2.5e7, 600, 0.55
USUAL_WIDTH, WORK_EXPONENT, MOST_WORK_GROWTH = 64, 0.85, 1.5


@dataclass(frozen=True)
class Plan:
    work: float  # The operations of all the steps at the usual width.
    least_steps: int
    steps_per_round: int
    steps_per_sup_round: int  # Fewer, as a high power soon fits its own points better than the others.
    points_per_weight: float
    most_weights: int  # The inner weights that move at once. A step costs the cube of this.
    most_profiles: int  # For projection pursuit.
    swaps: int  # How often the least useful nodes are exchanged for new ones.


def search(problem: Problem, plan: Plan, width: int, seeds: list[RidgeSum]) -> Polished:
    """A fit of at most this width. The seeds are fits to grow from, none of them wider."""
    return _Search(problem, plan, width).best(seeds)


class _Search:
    def __init__(self, problem: Problem, plan: Plan, width: int) -> None:
        self.problem, self.plan, self.width, self.random = problem, plan, width, np.random.default_rng(width)
        straight = problem.activation.straight
        self.has_kinks = straight and problem.activation is not STEP
        self.moving = min(width, max(plan.most_weights // (problem.dimension + 1), 1))
        weights = self.moving * (problem.dimension + 1) + width + problem.dimension
        points = plan.points_per_weight * weights * (1 if straight else SMOOTH_POINTS)
        self.points = int(np.clip(points, max(LEAST_POINTS, LEAST_POINTS_PER_WEIGHT * weights), MOST_POINTS))
        cost = self.points * (COST_PER_VALUE * width + weights**2) * (SINGLE_PRECISION_COST if straight else 1)
        work = plan.work * min((width / USUAL_WIDTH) ** WORK_EXPONENT, MOST_WORK_GROWTH)
        work *= WORK_IN_SPACE if problem.dimension > FEW_VARIABLES else 1
        self.steps = max(int(work / (FIXED_COST + cost)), plan.least_steps)

    def best(self, seeds: list[RidgeSum]) -> Polished:
        problem, written = self.problem, self._written()
        starts = [written] if written else self._starts(seeds)
        share = min(
            SETTLING[problem.activation.straight], SETTLING_IN_SPACE if problem.dimension > FEW_VARIABLES else 1
        )
        # A lone start has no race to run, and a swap must settle well before it is judged.
        heats = (len(starts) if len(starts) > 1 else 0) + self.plan.swaps
        share = (1 + share) / 2 if self.plan.swaps else share
        heat = share * self.steps / (heats + 1)
        best = starts[0]
        if heats:
            leader = min((self._settled(start, heat) for start in starts), key=_rms)
            for _ in range(self.plan.swaps):
                if problem.goal < leader.rms < np.inf and len(leader.fit.outer):
                    leader = min(leader, self._settled(self._swapped(leader.fit), heat), key=_rms)
            best = leader.fit
        last_power = LAST_POWER if problem.norm == "sup" else 2
        rounds = self._rounds(heat, 2) + self._rounds((1 - share) * self.steps, last_power)
        return polished(problem, best, rounds, self.random)

    def _rounds(self, steps: float, last_power: float) -> list[Round]:
        """So many steps in all, with a power that rises from 2."""
        length = self.plan.steps_per_round if last_power == 2 else self.plan.steps_per_sup_round
        count = max(round(steps / length), 1)
        powers = np.geomspace(2, last_power, count + 1)[1:] if last_power > 2 else np.full(count, 2)
        return [Round(float(power), max(round(steps / count), 1), self.points, self.moving) for power in powers]

    def _settled(self, fit: RidgeSum, steps: float) -> Polished:
        return polished(self.problem, fit, self._rounds(steps, 2), self.random)

    def _written(self) -> RidgeSum | None:
        """The fit by the target's own affine forms alone, if that is all but exact."""
        problem, pool = self.problem, written_nodes(self.problem)
        points = problem.sample(LEAST_CHOOSING_POINTS + len(pool), self.random)

        def is_exact(fit: RidgeSum) -> bool:
            return points.size_of(fit(points.u) - points.y, "sup") < ALL_BUT_EXACT

        for with_plane in [False, True][: 1 + self.has_kinks]:
            empty = RidgeSum.zero(problem.activation, problem.dimension, with_plane)
            fit = grown(empty, pool, points, min(self.width + SPARE_WRITTEN, len(pool) + 1), 0.0)
            if is_exact(fit) and is_exact(fit := pruned(fit, points, self.width, 0.0)):
                return fit
        return None

    def _starts(self, seeds: list[RidgeSum]) -> list[RidgeSum]:
        problem, width = self.problem, self.width
        activation, narrow = problem.activation, width <= NARROW_WIDTH
        empty = RidgeSum.zero(activation, problem.dimension, self.has_kinks and width > 1)
        bases = seeds
        if activation.straight:
            # Straight nodes that were placed for half the width are no better a start than new ones, unless few.
            bases = [empty, *(seed for seed in seeds if len(seed.outer) and (narrow or 2 * seed.width > width))]
            bases += [RidgeSum.zero(activation, problem.dimension)] * (narrow and empty.has_plane)
        if problem.spike and problem.norm == "sup" and activation.character == "local" and not narrow:
            star = star_nodes(problem, problem.spike, int(STAR_SHARE * width), self.random)
            bases = [*bases, self._with_nodes(empty, star)]
        starts = [self._grown(base, width) for base in bases]
        if activation.straight and self.plan.most_profiles and problem.dimension <= MOST_CURVED_DIMENSION and width > 2:
            starts.append(self._with_nodes(empty, profile_nodes(problem, width - empty.width, self.plan.most_profiles)))
        return starts

    def _with_nodes(self, empty: RidgeSum, inner: Array) -> RidgeSum:
        return least_squares(replace(empty, inner=inner), self._sample(), START_RIDGE)

    def _sample(self) -> WeightedPoints:
        count = np.clip(CHOOSING_POINTS_PER_NODE * self.width, LEAST_CHOOSING_POINTS, MOST_CHOOSING_POINTS)
        return self.problem.sample(int(count), self.random)

    def _grown(self, fit: RidgeSum, width: int) -> RidgeSum:
        problem, points = self.problem, self._sample()
        count = int(np.clip(POOL_PER_NODE * self.width, LEAST_POOL, MOST_POOL))
        curved = int(HESSIAN_SHARE * count) if self.has_kinks and problem.dimension <= MOST_CURVED_DIMENSION else 0
        pools = [written_nodes(problem), random_nodes(problem, fit, points, count - curved, self.random)]
        if curved:
            pools.append(hessian_nodes(problem, curved, self.random))
        return grown(fit.normalised(), np.vstack(pools), points, width, problem.relative_ridge)

    def _swapped(self, fit: RidgeSum) -> RidgeSum:
        wider = self._grown(fit, self.width + int(np.ceil(SWAPPED_SHARE * self.width)))
        return pruned(wider, self._sample(), self.width, self.problem.relative_ridge)


def _rms(found: Polished) -> float:
    return found.rms
