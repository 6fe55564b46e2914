"""Continuation in the width: the best smooth fit found at any width up to the one asked for.

Two searches work together. At a few milestone widths all the nodes are placed at once, which is quick, and best at
high accuracy. Until a milestone's error is negligible, a greedy sequence supplies every width: each of its fits is
the one before with one more node, or a fresh start if that is better. Every result depends on the problem alone,
never on what was asked before, so keeping results only saves time. All the numbers here are empirical.
"""

import math
import threading
from dataclasses import dataclass, field
from functools import cached_property

from approxlab.solvers.smooth import local_search
from approxlab.solvers.smooth.local_search import MOST_THOROUGH_WIDTH, RESTART_WIDTHS, THOROUGH_ITERATIONS
from approxlab.solvers.smooth.placement import NodeDensity, node_density, place
from approxlab.solvers.smooth.problem import CheckedFit, Problem, by_error
from approxlab.solvers.variable_projection import solve

MILESTONES = (1, 3, 5, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512)
MOST_GREEDY_WIDTH = 64
SETTLED = 6e-7  # A fit with a smaller error has settled: from there on, the error falls only at the milestones.
SKIP_GREEDY_FROM = 48  # From this width, a milestone that has settled answers without the greedy sequence.
JUMP_TIE = 1.02  # Between fits whose errors at a jump are within this factor, the error elsewhere decides.
CLEAR_GAIN = 2  # A fit is clearly better than another if it divides the error by this.
PROMISING = 3  # A placement within this factor of the greedy fit's error is worth refining.
MOST_LEVELLING_GAIN = 2  # Levelling hardly ever brings the sup error below the root mean square over this.
# After a milestone that is far from settled, the next one tried is at least this share of the width at which it
# should settle, or this multiple of its own width if that is less.
SKIP_SHARE, MOST_SKIP = 0.75, 3
MOST_EXTRAPOLATED_ERROR = 0.5


@dataclass(eq=False)
class Continuation:
    problem: Problem
    placed: dict[int, CheckedFit] = field(default_factory=dict)  # Each of these three is indexed by the width.
    greedy: list[CheckedFit] = field(default_factory=list)
    levelled: dict[int, CheckedFit] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def best_within(self, width: int) -> CheckedFit:
        """The best fit found with at most `width` nodes. Threads may share one continuation."""
        with self.lock:
            fits = self._settled_milestones(width)
            if not fits or width < SKIP_GREEDY_FROM:
                fits += self._greedy_fits(min(width, MOST_GREEDY_WIDTH))
            if width > MOST_GREEDY_WIDTH and min(fits, key=by_error).error > self._negligible:
                milestone = max(milestone for milestone in MILESTONES if milestone <= width)
                fits.append(self._placed(milestone))
                if width > milestone:
                    fits.append(place(self.problem, self._density, width))
        least = min(fit.error_with_jumps for fit in fits)
        return min((fit for fit in fits if fit.error_with_jumps <= JUMP_TIE * least), key=by_error)

    @property
    def _negligible(self) -> float:
        return max(SETTLED, self.problem.goal)

    @cached_property
    def _density(self) -> NodeDensity:
        return node_density(self.problem)

    def _placed(self, width: int) -> CheckedFit:
        if width not in self.placed:
            self.placed[width] = place(self.problem, self._density, width)
        return self.placed[width]

    def _settled_milestones(self, width: int) -> list[CheckedFit]:
        """The placements at milestones up to `width` whose error is negligible."""
        settled: list[CheckedFit] = []
        resume = 0
        for milestone in MILESTONES:
            if milestone > (width if settled else min(width, MOST_GREEDY_WIDTH)):
                break
            if milestone < min(resume, MOST_GREEDY_WIDTH):
                continue
            fit = self._placed(milestone)
            stalled = bool(settled) and milestone > MOST_GREEDY_WIDTH and fit.error > settled[-1].error / CLEAR_GAIN
            if fit.error <= self._negligible:
                settled.append(fit)
            if fit.error <= self.problem.goal or stalled:
                break
            # Correct digits grow about in proportion to the nodes, which predicts the width that will settle.
            progress = math.log(min(fit.error, MOST_EXTRAPOLATED_ERROR)) / math.log(SETTLED)
            resume = int(min(SKIP_SHARE * milestone / progress, MOST_SKIP * milestone))
        return settled

    def _greedy_fits(self, width: int) -> list[CheckedFit]:
        """The greedy sequence up to `width`. In sup norm, also the levelled form of each fit that might then win."""
        while len(self.greedy) <= width and not (self.greedy and self.greedy[-1].error <= self._negligible):
            self.greedy.append(self._next_greedy_fit())
        sequence = self.greedy[: width + 1]
        fits = list(sequence)
        if self.problem.norm == "sup" and sequence[-1].error > self._negligible:
            for index in reversed(range(len(sequence))):
                if sequence[index].rms / MOST_LEVELLING_GAIN < min(fits, key=by_error).error:
                    if index not in self.levelled:
                        self.levelled[index] = local_search.levelled(self.problem, sequence[index])
                    fits.append(self.levelled[index])
        return fits

    def _next_greedy_fit(self) -> CheckedFit:
        problem, width = self.problem, len(self.greedy)
        if not width:
            return problem.check(solve(problem.no_nodes, problem.base, 1.0))
        last, thorough = self.greedy[-1], width <= MOST_THOROUGH_WIDTH
        if not thorough and width in MILESTONES and self._placed(width).error < last.error / CLEAR_GAIN:
            return self._placed(width)
        fits = local_search.with_one_more_node(problem, last, width)
        if width in RESTART_WIDTHS:
            fits.append(local_search.restarted(problem, self._density, last, width))
        if thorough or width in MILESTONES:
            placed = self._placed(width)
            promising = thorough and placed.error < PROMISING * min(fits, key=by_error).error
            fits += [placed, problem.refined(placed, THOROUGH_ITERATIONS)] if promising else [placed]
        # The next fit starts from this one by least squares, so the root mean square counts too.
        return min(fits, key=lambda fit: fit.error * fit.rms)
