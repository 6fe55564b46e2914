"""Smooth nodes in one variable, such that a wider network is never worse.

Two searches work together. On a fixed ladder of widths, all nodes are placed at once; that is quick, and best at
high accuracy. Until a rung has settled, a chain supplies every width: each link is the one before with one node
more, or the rung's own placement if that is better. The answer is the best so far. All of it is a function of
the problem alone, so keeping the results only saves time.
"""

import math
import threading
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

import numpy as np

from approxlab.arrays import Array, equidistribute
from approxlab.solvers.smooth.placement import detail_of, place
from approxlab.solvers.smooth.problem import Attempt, Problem
from approxlab.solvers.units import candidates_for
from approxlab.solvers.variable_projection import Solution, descend, gains, level, solve

RUNGS = (1, 3, 5, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512)
LONGEST_CHAIN = 64
SHORTCUT = 48  # From this width, a settled rung answers without the chain.
SETTLED = 6e-7  # Of the range. Below this the error falls only from rung to rung.
PREFER_WIDER = 1.02  # Between fits this close at a jump, the error elsewhere decides.

by_error = attrgetter("error")


@dataclass(eq=False)
class Continuation:
    problem: Problem
    placed: dict[int, Attempt] = field(default_factory=dict)
    links: list[Attempt] = field(default_factory=list)
    levelled: dict[int, Attempt] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def best_within(self, width: int) -> Attempt:
        with self.lock:
            attempts = self._settled_rungs(width)
            if not attempts or width < SHORTCUT:
                attempts += self._chained(min(width, LONGEST_CHAIN))
            if width > LONGEST_CHAIN and min(attempts, key=by_error).error > max(SETTLED, self.problem.goal):
                rung = max(rung for rung in RUNGS if rung <= width)
                attempts += [self._placed(rung), self._placed(width) if width == rung else self._fresh(width)]
        least = min(attempt.score for attempt in attempts)
        return min((attempt for attempt in attempts if attempt.score <= PREFER_WIDER * least), key=by_error)

    @cached_property
    def _detail(self) -> tuple[Array, Array]:
        return detail_of(self.problem)

    def _fresh(self, width: int) -> Attempt:
        return place(self.problem, self._detail, width)

    def _placed(self, rung: int) -> Attempt:
        if rung not in self.placed:
            self.placed[rung] = self._fresh(rung)
        return self.placed[rung]

    def _settled_rungs(self, width: int) -> list[Attempt]:
        settled: list[Attempt] = []
        resume = 0
        for rung in RUNGS:
            if rung > (width if settled else min(width, LONGEST_CHAIN)):
                break
            if rung < min(resume, LONGEST_CHAIN):
                continue
            attempt = self._placed(rung)
            stalled = bool(settled) and rung > LONGEST_CHAIN and attempt.error > settled[-1].error / 2
            if attempt.error <= max(SETTLED, self.problem.goal):
                settled.append(attempt)
            if attempt.error <= self.problem.goal or stalled:
                break
            # Digits come about in proportion to nodes, so a rung that is far off rules out the next few.
            digits = math.log(min(attempt.error, 0.5)) / math.log(SETTLED)
            resume = int(min(0.75 * rung / digits, 3 * rung))
        return settled

    def _chained(self, width: int) -> list[Attempt]:
        enough = max(SETTLED, self.problem.goal)
        while len(self.links) <= width and not (self.links and self.links[-1].error <= enough):
            self.links.append(self._next_link())
        links = self.links[: width + 1]
        attempts = list(links)
        if self.problem.norm == "sup" and links[-1].error > enough:
            for index in reversed(range(len(links))):
                # Levelling hardly gets below half the typical error, so the rest need not be tried.
                if links[index].typical / 2 < min(attempts, key=by_error).error:
                    if index not in self.levelled:
                        self.levelled[index] = self._level(links[index])
                    attempts.append(self.levelled[index])
        return attempts

    def _next_link(self) -> Attempt:
        problem, width = self.problem, len(self.links)
        if not width:
            return problem.check(solve(problem.no_units, problem.base, 1.0))
        last = self.links[-1]
        if width > 16 and width in RUNGS and self._placed(width).error < last.error / 2:
            return self._placed(width)
        tries = self._grown(last, width) + self._scattered(last, width)
        if width <= 16 or width in RUNGS:
            placed = self._placed(width)
            promising = width <= 16 and placed.error < 3 * min(tries, key=by_error).error
            tries += [placed, self._refined(placed, 12)] if promising else [placed]
        return min(tries, key=lambda attempt: attempt.error * attempt.typical)

    def _grown(self, last: Attempt, width: int) -> list[Attempt]:
        problem = self.problem
        fresh = candidates_for(last.units, last.checks.u, last.residuals, problem.norm)
        samples, ridge = problem.samples_for(last.units, last), problem.ridge_after(last.solution)
        ranked = np.argsort(-gains(last.units, fresh.values(samples.u), samples, ridge), kind="stable")
        tries = []
        for choice in ranked[[0, 2, 5] if width <= 4 else [0]]:
            units = last.units.joined(fresh, np.array([choice]))
            iterations = 12 if width <= 16 else 2
            attempt = problem.check(descend(units, problem.samples_for(units, last), ridge, iterations))
            # If it slipped between the fitted points, points chosen from the slip will hold it.
            tries.append(attempt if attempt.error <= 1.5 * last.error else self._refined(attempt, 2))
        return [attempt for attempt in tries if attempt.error <= 10 * last.error] or [last]

    def _scattered(self, last: Attempt, width: int) -> list[Attempt]:
        """The narrowest networks have the most local minima, and cost least to start afresh."""
        if not 2 <= width <= 6:
            return []
        problem, random, tries = self.problem, np.random.default_rng(width), []
        for _ in range(4):
            edges = equidistribute(*self._detail, 8 * width)
            centres = random.integers(1, 8 * width, width)
            spread = (edges[centres + 1] - edges[centres - 1]) * random.choice([-8, -3, 3, 8], width)
            units = last.units.at(problem.activation.pace / (spread + 1e-300), edges[centres])
            tries.append(descend(units, problem.samples_for(units, last), problem.ridge_after(last.solution), 8))
        return [self._refined(problem.check(min(tries, key=lambda solution: solution.loss)), 12)]

    def _refined(self, attempt: Attempt, iterations: int) -> Attempt:
        problem, units = self.problem, attempt.units
        return problem.check(
            descend(units, problem.samples_for(units, attempt), problem.ridge_after(attempt.solution), iterations)
        )

    def _level(self, best: Attempt) -> Attempt:
        problem = self.problem
        if not len(best.units):
            middle = float(problem.base.y.max() + problem.base.y.min()) / 2
            return problem.check(Solution(best.units, np.empty(0), middle, 0.0))
        ridge = problem.ridge_after(best.solution)
        for iterations in (10, 14) if len(best.units) <= 16 else (4,):
            samples = problem.samples_for(best.units, best, 1.5)
            best = min(best, problem.check(level(best.solution, samples, ridge, iterations)), key=by_error)
        return best
