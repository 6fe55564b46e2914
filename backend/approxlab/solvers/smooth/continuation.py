"""Continuation in the width: the best smooth fit found at any width up to the one asked for.

Two searches work together. At a few milestone widths all the nodes are placed at once, which is quick, and best at
high accuracy. Until a milestone's error is negligible, a greedy sequence supplies every width: each of its fits is
the one before with one more node, or a fresh start if that is better. Every result depends on the problem alone,
never on what was asked before. So keeping results only saves time, and threads that share them need no lock.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property

from approxlab.solvers.guards import ROUNDING, TINY
from approxlab.solvers.smooth import local_search
from approxlab.solvers.smooth.effort import NORMAL, PATIENT, Budget
from approxlab.solvers.smooth.placement import PILOT_PERIOD, NodeDensity, node_density, place, polished
from approxlab.solvers.smooth.problem import CheckedFit, CurveProblem, by_error
from approxlab.solvers.variable_projection import solve

# Empirical: at these widths, all the nodes are placed at once.
MILESTONES = (1, 3, 5, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512)
# Empirical: so they are at these widths too, if no milestone has settled.
WAYPOINTS = (10, 14, 20, 28, 40, 56)
# Empirical: the greedy sequence ends at this width.
MOST_GREEDY_WIDTH = 64
# Empirical: a fit has settled once its error is as low as that at which the normal greedy sequence ends.
SETTLED = NORMAL.settled
# Empirical: from this width, a milestone that has settled answers without the greedy sequence.
SKIP_GREEDY_FROM = 48
# Empirical: a milestone with this error answers without the greedy sequence at any width.
AMPLY_SETTLED = 2e-7
# Empirical: the milestones end at once if the error is this many times below the goal.
GOAL_MARGIN = 10
# Empirical: from this width, a quick fit stops after the first round of its placement.
ONE_QUICK_ROUND_FROM = 32
# Empirical: between fits whose errors at a jump are within this factor, the error elsewhere decides.
JUMP_TIE = 1.02
# Empirical: a fit is clearly better than another if it divides the error by this.
CLEAR_GAIN = 2
# Empirical: a placement within this factor of the greedy fit's error is worth refining.
PROMISING = 3
# Empirical: levelling hardly ever brings the sup error below the root mean square over this.
MOST_LEVELLING_GAIN = 2
# Empirical: after a milestone that is far from settled, the next one tried is at least this share of the width at which
# it should settle, or this multiple of its own width if that is less.
SKIP_SHARE, MOST_SKIP = 0.75, 3
# Empirical: in predicting that width, a larger error counts as this, so that its logarithm is below 0.
MOST_EXTRAPOLATED_ERROR = 0.5


@dataclass(eq=False)
class Continuation:
    problem: CurveProblem
    # What has been found so far, by the width, and by the budget if that matters.
    placed: dict[int, CheckedFit] = field(default_factory=dict)
    polished: dict[int, CheckedFit] = field(default_factory=dict)
    greedy: dict[tuple[int, Budget], CheckedFit] = field(default_factory=dict)
    levelled: dict[tuple[int, Budget], CheckedFit] = field(default_factory=dict)

    def quick_within(self, width: int) -> CheckedFit:
        """One placement of at most `width` nodes. The other two searches consider it too, unless they have settled."""
        if NORMAL.thorough_width < width <= MOST_GREEDY_WIDTH:
            width = max(each for each in MILESTONES + WAYPOINTS if each <= width)
        return (
            self._placed(width) if width < ONE_QUICK_ROUND_FROM else place(self.problem, self._density, width, rounds=1)
        )

    def best_within(self, width: int) -> CheckedFit:
        """The best fit found with at most `width` nodes."""
        fits = self._milestones(width)
        enough = self._negligible(NORMAL) if width >= SKIP_GREEDY_FROM else max(AMPLY_SETTLED, self.problem.goal)
        for waypoint in reversed(WAYPOINTS):
            if waypoint <= width and min(fits, key=by_error).error > enough:
                fits.append(self._polished(waypoint))
        if min(fits, key=by_error).error > enough:
            fits += self._greedy_fits(width, NORMAL)
        if width > MOST_GREEDY_WIDTH and min(fits, key=by_error).error > self._negligible(NORMAL):
            milestone = max(milestone for milestone in MILESTONES if milestone <= width)
            fits += [self._placed(milestone), self._placed(width)]
        return _best_of(fits)

    def patient_within(self, width: int) -> CheckedFit:
        """The better of `best_within` and of a greedy sequence that takes several times the work."""
        usual = self.best_within(width)
        if usual.error <= self._negligible(PATIENT):
            return usual
        return _best_of([usual, *self._greedy_fits(width, PATIENT)])

    def narrow_pilot(self) -> CheckedFit:
        """The best fit up to the greedy sequence's last width, without that sequence's costly wide part."""
        return min(self.best_within(NORMAL.thorough_width), *self._milestones(MOST_GREEDY_WIDTH), key=by_error)

    def wide_pilot(self, width: int) -> CheckedFit:
        return place(self.problem, self._density, width, periods=(PILOT_PERIOD,))

    def _negligible(self, budget: Budget) -> float:
        return max(budget.settled, self.problem.goal)

    @cached_property
    def _density(self) -> NodeDensity:
        return node_density(self.problem)

    def _placed(self, width: int) -> CheckedFit:
        if width > MOST_GREEDY_WIDTH and width not in MILESTONES:
            return place(self.problem, self._density, width)  # There are too many such widths to keep.
        if width not in self.placed:
            self.placed[width] = place(self.problem, self._density, width)
        return self.placed[width]

    def _polished(self, width: int) -> CheckedFit:
        if width not in self.polished:
            self.polished[width] = self._levelled_if_near(polished(self.problem, self._placed(width)))
        return self.polished[width]

    def _levelled_if_near(self, fit: CheckedFit) -> CheckedFit:
        """Levelling may be all that a placement needs to spare the greedy sequence."""
        near = (
            self.problem.goal < fit.error
            and AMPLY_SETTLED / CLEAR_GAIN < fit.error <= SETTLED
            and len(fit.nodes) <= MOST_GREEDY_WIDTH
        )
        return local_search.levelled(self.problem, fit, NORMAL) if near and self.problem.norm == "sup" else fit

    def _milestones(self, width: int) -> list[CheckedFit]:
        """The placements at those milestones up to `width` that are worth trying."""
        fits, settled = [self._greedy(0, NORMAL)], list[CheckedFit]()
        resume, goal, reached = 0, self.problem.goal, False
        for milestone in MILESTONES:
            if milestone > (width if settled and not reached else min(width, MOST_GREEDY_WIDTH)):
                break
            if milestone < min(resume, MOST_GREEDY_WIDTH):
                continue
            fit = self._placed(milestone)
            fits.append(self._polished(milestone))
            stalled = bool(settled) and milestone > MOST_GREEDY_WIDTH and fit.error > settled[-1].error / CLEAR_GAIN
            if fit.error <= self._negligible(NORMAL):
                settled.append(fit)
            # A fit that only just meets the goal gets one milestone more.
            if stalled or reached or (fit.error <= goal and fits[-1].error <= max(goal / GOAL_MARGIN, ROUNDING)):
                break
            reached = fit.error <= goal
            # Correct digits grow about in proportion to the nodes, which predicts the width that will settle.
            progress = math.log(min(fit.error + TINY, MOST_EXTRAPOLATED_ERROR)) / math.log(SETTLED)
            resume = int(min(SKIP_SHARE * milestone / progress, MOST_SKIP * milestone))
        return fits

    def _greedy_fits(self, width: int, budget: Budget) -> list[CheckedFit]:
        """The greedy sequence up to `width`. In sup norm, also the levelled form of each fit that might then win."""
        sequence = [self._greedy(0, budget)]
        while len(sequence) <= min(width, MOST_GREEDY_WIDTH) and sequence[-1].error > self._negligible(budget):
            sequence.append(self._greedy(len(sequence), budget))
        fits = list(sequence)
        if self.problem.norm == "sup" and sequence[-1].error > self._negligible(budget):
            for index in reversed(range(len(sequence))):
                if sequence[index].rms / MOST_LEVELLING_GAIN < min(fits, key=by_error).error:
                    if (index, budget) not in self.levelled:
                        self.levelled[index, budget] = local_search.levelled(self.problem, sequence[index], budget)
                    fits.append(self.levelled[index, budget])
        return fits

    def _greedy(self, width: int, budget: Budget) -> CheckedFit:
        if (width, budget) not in self.greedy:
            self.greedy[width, budget] = self._next_greedy_fit(width, budget)
        return self.greedy[width, budget]

    def _next_greedy_fit(self, width: int, budget: Budget) -> CheckedFit:
        problem = self.problem
        if not width:
            return problem.check(solve(problem.no_nodes, problem.base, 1.0))
        last, thorough = self._greedy(width - 1, budget), width <= budget.thorough_width
        if not thorough and width in MILESTONES and self._placed(width).error < last.error / CLEAR_GAIN:
            return self._placed(width)
        fits = local_search.with_one_more_node(problem, last, width, budget)
        if 1 < width <= budget.restart_width:
            fits.append(local_search.restarted(problem, self._density, last, width, budget))
        if thorough or width in MILESTONES:
            fits.append(placed := self._placed(width))
            if thorough and placed.error < PROMISING * min(fits[:-1], key=by_error).error:
                fits.append(problem.refined(placed, budget.thorough_steps, budget.descent))
        best = min(fits, key=_as_a_start)
        for _ in range(budget.exchanges if thorough and len(best.nodes) > 1 else 0):
            best = min(best, *local_search.with_a_node_exchanged(problem, best, width, budget), key=_as_a_start)
        return best


def _as_a_start(fit: CheckedFit) -> float:
    """The next fit starts from this one by least squares, so the root mean square counts too."""
    return fit.error * fit.rms


def _best_of(fits: list[CheckedFit]) -> CheckedFit:
    least = min(fit.error_with_jumps for fit in fits)
    return min((fit for fit in fits if fit.error_with_jumps <= JUMP_TIE * least), key=by_error)
