"""The search at each width: make several starts, race them by least squares, and polish the winner.

The work is fixed by a `Plan` and by the size of the problem, never by the clock.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.solvers.ridge.doubling import Doubling
from approxlab.solvers.ridge.function.box_problem import BoxProblem
from approxlab.solvers.ridge.function.exchange import Polished, Round, polished
from approxlab.solvers.ridge.function.projection_pursuit import Profiles, pursued
from approxlab.solvers.ridge.function.starts import MOST_CURVED_DIMENSION, Starts
from approxlab.solvers.ridge.ridge_sum import RidgeSum

# Empirical: a round fits between the first two numbers of points, and at least the third for each weight that changes.
LEAST_POINTS, MOST_POINTS, LEAST_POINTS_PER_WEIGHT = 256, 4_096, 2
# Empirical: smooth nodes need only this share of the points that straight ones do.
SMOOTH_POINTS = 0.6
# Empirical: this share of the steps is least squares, for straight nodes and for smooth ones. The rest is for the norm.
STRAIGHT_SETTLING, SMOOTH_SETTLING = 0.4, 0.7
# Empirical: in more variables than the first number, the worst points take longer to find. So least squares has at most
# the second share of the steps, and the work is multiplied by the third.
FEW_VARIABLES, SETTLING_IN_SPACE, WORK_IN_SPACE = 3, 0.5, 1.35
# Empirical: in sup norm, the power of the loss rises between these.
POWERS = (2, 48)
# Empirical: for ReLUs in the square it rises between these, as the peaks of the error are known to lie on their lines.
POWERS_ON_LINES = (4, 100)
# Empirical: a step costs the first number of operations, the second for each node at each point, and its equations.
FIXED_COST, COST_PER_VALUE = 2.5e7, 600
# Empirical: the last two cost this share for straight nodes, which are mostly moved in float32.
SINGLE_PRECISION_COST = 0.55
# Empirical: smooth nodes take this share of the work in steps, as their starts and corrections take the rest.
SMOOTH_WORK = 0.88
# Empirical: a plan's work is for the first width. It goes with the second power of the width, up to the third factor.
USUAL_WIDTH, WORK_EXPONENT, MOST_WORK_GROWTH = 64, 0.85, 1.5
# Empirical: beyond this width, ReLUs in the square do best on a sum of profiles, and need few steps from there.
WIDE = 128
# Empirical: they then take one round at each of these powers in sup norm, and as many rounds in l2 norm.
WIDE_POWERS = (4, 12, 32)
# Empirical: those rounds fit so many points for each node.
WIDE_POINTS_PER_NODE = 12
# Empirical: up to this width a round has two steps. Beyond it one is enough, as only the outer weights change: moving
# the nodes gains little for its cost.
MOST_MOVED_WIDTH = 256
# Empirical: if that leaves over this share of the error at half the width, g is not smooth, and the full search runs.
SMOOTH_GAIN = 0.9


@dataclass(frozen=True)
class Plan:
    work: float  # The operations of all the steps at the usual width.
    work_on_lines: float  # A factor on that for ReLUs in the square, up to the usual width.
    least_steps: int
    steps_per_round: int
    steps_per_sup_round: int  # Fewer, as a high power soon fits its own points better than the others.
    points_per_weight: float
    most_weights: int  # The inner weights that move at once. A step costs the cube of this.
    most_profiles: int  # For projection pursuit.
    surplus: float  # Smooth nodes are chosen with this share to spare, and the least useful are then dropped.
    swaps: int  # How often the least useful nodes are exchanged for new ones.
    stock: int  # The evenly spread points from which all others are drawn.


class Search:
    """The fits of one problem by one plan. Each may also start from the fit of a `lesser` search at its width."""

    def __init__(self, problem: BoxProblem, plan: Plan, lesser: "Search | None" = None) -> None:
        self.problem, self.plan, self.lesser = problem, plan, lesser
        nothing = Polished(RidgeSum.zero(problem.activation, problem.dimension), np.inf, np.inf)
        self.doubling = Doubling(nothing, self._widened, lambda found: found.error <= problem.goal)

    @cached_property
    def profiles(self) -> list[Profiles]:
        return pursued(self.problem, self.plan.most_profiles)

    def _widened(self, narrower: Polished, width: int) -> Polished:
        problem, plan, random = self.problem, self.plan, np.random.default_rng(width)
        starts, steps = Starts(problem, width, random), _Steps(problem, plan, width, random)
        if written := starts.written():
            return steps.raced([written], starts)
        on_profiles = []
        if problem.activation.straight and plan.most_profiles and problem.dimension <= MOST_CURVED_DIMENSION:
            on_profiles = [starts.on_profiles(self.profiles)] if width > 2 else []
        if on_profiles and steps.on_lines and width > WIDE and not self.lesser:
            found = steps.briefly_polished(on_profiles[0])
            if found.error < SMOOTH_GAIN * narrower.error:
                return found
        seeds = [narrower.fit] + ([self.lesser.doubling.up_to(width)[-1].fit] if self.lesser else [])
        return steps.raced(starts.greedy(seeds, plan.surplus) + on_profiles, starts)


class _Steps:
    """How the steps at one width are spent."""

    def __init__(self, problem: BoxProblem, plan: Plan, width: int, random: np.random.Generator) -> None:
        self.problem, self.plan, self.width, self.random = problem, plan, width, random
        straight, self.on_lines = problem.activation.straight, problem.has_kinks and problem.is_square
        self.moving = min(width, max(plan.most_weights // (problem.dimension + 1), 1))
        weights = self.moving * (problem.dimension + 1) + width + problem.dimension
        points = plan.points_per_weight * weights * (1 if straight else SMOOTH_POINTS)
        self.points = int(np.clip(points, max(LEAST_POINTS, LEAST_POINTS_PER_WEIGHT * weights), MOST_POINTS))
        unknowns = weights - straight * self.moving
        cost = self.points * (COST_PER_VALUE * width + unknowns**2) * (SINGLE_PRECISION_COST if straight else 1)
        growth = (width / USUAL_WIDTH) ** WORK_EXPONENT * (plan.work_on_lines if self.on_lines else 1)
        work = plan.work * min(growth, MOST_WORK_GROWTH) * (1 if straight else SMOOTH_WORK)
        work *= WORK_IN_SPACE if problem.dimension > FEW_VARIABLES else 1
        self.count = max(int(work / (FIXED_COST + cost)), plan.least_steps)

    def raced(self, rivals: list[RidgeSum], starts: Starts) -> Polished:
        problem, swaps = self.problem, self.plan.swaps
        share = STRAIGHT_SETTLING if problem.activation.straight else SMOOTH_SETTLING
        share = min(share, SETTLING_IN_SPACE) if problem.dimension > FEW_VARIABLES else share
        # A lone start has no race to run, and a swap must settle well before it is judged.
        heats = (len(rivals) if len(rivals) > 1 else 0) + swaps
        share = (1 + share) / 2 if swaps else share
        heat, best = share * self.count / (heats + 1), rivals[0]
        if heats:
            leader = min((self._settled(start, heat) for start in rivals), key=_rms)
            for _ in range(swaps):
                if problem.goal < leader.rms < np.inf and len(leader.fit.outer):
                    leader = min(leader, self._settled(starts.swapped(leader.fit), heat), key=_rms)
            best = leader.fit
        last = self._rounds((1 - share) * self.count, problem.norm)
        return polished(problem, best, self._rounds(heat, "l2") + last, self.random)

    def briefly_polished(self, fit: RidgeSum) -> Polished:
        steps, moving = (2, self.width) if self.width <= MOST_MOVED_WIDTH else (1, 0)
        powers = WIDE_POWERS if self.problem.norm == "sup" else [2] * len(WIDE_POWERS)
        points = min(WIDE_POINTS_PER_NODE * self.width, MOST_POINTS)
        return polished(self.problem, fit, [Round(power, steps, points, moving) for power in powers], self.random)

    def _rounds(self, steps: float, norm: str) -> list[Round]:
        length = self.plan.steps_per_round if norm == "l2" else 2 if self.on_lines else self.plan.steps_per_sup_round
        count = max(round(steps / length), 1)
        first, last = (2, 2) if norm == "l2" else POWERS_ON_LINES if self.on_lines else POWERS
        powers = first * (last / first) ** np.linspace(0, 1, count + 1)[1:]
        return [Round(float(power), max(round(steps / count), 1), self.points, self.moving) for power in powers]

    def _settled(self, fit: RidgeSum, steps: float) -> Polished:
        return polished(self.problem, fit, self._rounds(steps, "l2"), self.random)


def _rms(found: Polished) -> float:
    return found.rms
