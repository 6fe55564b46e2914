"""Covering a stretch of the interval with patches, from Taylor arithmetic in Arb."""

import math
from collections import deque
from dataclasses import dataclass
from functools import cache
from itertools import repeat

import numpy as np
from flint import arb

from approxlab.arrays import EPS, Array
from approxlab.rigorous.exact.precision import Undecided, Undefined, precision
from approxlab.rigorous.exact.taylor import Taylor
from approxlab.rigorous.exact.values import value_at
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.singularities.patches import DEGREE, HIGHEST_ORDER, POWERS, Patch

# A series is tried with each of these numbers of terms. Those beyond a patch's degree only shrink the remainder, which
# cancellation inflates. This and the constants below are empirical.
TERMS = (30, 72)
# A series is tried at the first of these precisions, and at the second if that runs out.
BITS = (256, 2_048)
# One target may use this many operations on series, which take about a second.
BUDGET = 60_000
# The overhead of an attempt counts as this many operations.
ATTEMPT_COST = 30
# A gamma or Bessel function counts as this many operations.
SPECIAL_COST = 40
# Even a very long formula gets this many attempts.
FEWEST_ATTEMPTS = 100
# Each of the first so many sides of singular points that are patched adds this many attempts to the budget, because a
# point that is left without patches costs far more later.
REFUNDED_SIDES, REFUNDED_ATTEMPTS = 256, 3
# A patch may add these errors to g, g′ and g″, as shares of their sizes.
TOLERANCES = np.array([EPS, 1e-11, 1e-9])
# The sizes of a patch's terms may add up to at most this many times the target's size.
MOST_CANCELLATION = 8
# A cell is given up if a patch could cover only this share of it, so many halvings in a row. The formula then
# oscillates throughout it.
HOPELESS_SHARE, MOST_FAILURES = 1 / 32, 3
# A patch from a singular point is at least this share of the interval's length. Below that, plain cells do as well.
SHORTEST_FROM_A_POINT = 1e-9


@dataclass(frozen=True)
class Attempt:
    patch: Patch | None = None
    shrink: float = 0.5  # If there is none, the share of the cell that might do.
    converged: bool = False  # Whether only the remainder's bound was too large, which more terms would mend.
    rounded: bool = False  # Whether precision ran out.


class Tiler:
    def __init__(self, formula: Formula, length: float, size: float, span: float) -> None:
        """`size` is about the largest |g|, and `span` about its range."""
        self.formula, self.length, self.size, self.span = formula, length, size, span
        self._cost = formula.size + SPECIAL_COST * formula.special_functions
        self.budget = BUDGET + FEWEST_ATTEMPTS * self._cost
        self._last_reach, self._sides = math.inf, 0

    def from_point(self, place: arb, direction: int, reach: float) -> Patch | None:
        """The longest patch on one side of a hole, a kink or a jump. None unless that side is analytic up to it."""
        reach, centre = min(reach, 1.5 * self._last_reach), float(place)
        shortest = max(SHORTEST_FROM_A_POINT * self.length, 1_024 * math.ulp(centre))
        analytic = False
        while reach >= shortest and self.budget > 0:
            attempt = self._attempt(place, direction * reach, TERMS[0], BITS[0], one_sided=True)
            if attempt and attempt.patch:
                self._last_reach = reach if analytic else max(reach, self._last_reach)
                self._sides += 1
                self.budget += REFUNDED_ATTEMPTS * self._cost * (self._sides <= REFUNDED_SIDES)
                return attempt.patch if self._agrees_at_far_end(attempt.patch) else None
            if not (attempt or analytic or self._attempt(place, direction * shortest, TERMS[0], BITS[0], True)):
                return None
            analytic = True
            reach *= min(max(attempt.shrink, 0.1), 0.7) if attempt else 0.25
        return None

    def cover(self, starts: Array, ends: Array) -> list[Patch]:
        """By bisection, the longest cells first. What cannot be covered within the budget is left out."""
        patches, waiting = [], deque(zip(starts.tolist(), ends.tolist(), repeat(0)))
        while waiting and self.budget > 0:
            left, right, failures = waiting.popleft()
            middle = (left + right) / 2
            if right - left < 4 * math.ulp(middle):
                continue
            radius = math.nextafter(max(right - middle, middle - left), math.inf)
            attempt = self._attempt(arb(middle), radius, TERMS[0], BITS[0])
            if attempt and attempt.rounded:
                attempt = self._attempt(arb(middle), radius, TERMS[1], BITS[1])
            elif attempt and attempt.converged and attempt.shrink < 0.45:
                attempt = self._attempt(arb(middle), radius, TERMS[1], BITS[0])
            if attempt and attempt.patch:
                patch = attempt.patch
                patches.append(Patch(left, right, middle, 0.0, radius, patch.coefficients, patch.errors))
                continue
            if attempt and not attempt.converged:
                failures = failures + 1 if attempt.shrink < HOPELESS_SHARE else 0
            if failures < MOST_FAILURES:
                waiting += [(left, middle, failures), (middle, right, failures)]
        return patches

    def _attempt(self, origin: arb, scale: float, terms: int, bits: int, one_sided: bool = False) -> Attempt | None:
        """None if the formula is not shown to be analytic on the cell."""
        self.budget -= self._cost * (terms // TERMS[0]) ** 2 * (bits // BITS[0]) + ATTEMPT_COST
        with precision(bits):
            algebra = Taylor(origin, arb(scale), terms, one_sided)
            try:
                series = algebra.multiplied_out(self.formula.exact.run(algebra))
            except (Undecided, Undefined):
                wants_more = algebra.lacked_bits and bits < BITS[1]
                return self._attempt(origin, scale, terms, BITS[1], one_sided) if wants_more else None
            count = series.cell.prec - 1
            balls = [series.origin[k] for k in range(count)]
            mid = np.array([0.0 if ball.contains(0) else float(ball) for ball in balls])
            rad = np.array([float((ball - each).abs_upper()) for ball, each in zip(balls, mid.tolist(), strict=True)])
            remainder = float(series.cell[count].abs_upper())
            centre = float(origin)
            offset = float(origin - centre)
        if count <= HIGHEST_ORDER or np.isnan(mid).any():
            return None
        if not np.isfinite([*mid, *rad]).all():
            return Attempt(shrink=0.0)
        remainder = math.inf if math.isnan(remainder) else remainder
        coefficients = np.append(mid, np.zeros(DEGREE))[: DEGREE + 1]
        dropped = np.abs(mid) * (np.arange(count) > DEGREE)
        binomials = _binomials(count)
        with np.errstate(over="ignore", invalid="ignore"):  # An infinite error just fails.
            errors = (binomials @ np.append(rad + dropped, remainder)) * (1 + count * EPS)
        # The far end stays a few floats short, so that |s| ≤ 1 wherever the point lies between two floats.
        left, right = sorted((centre, centre + scale - math.copysign(4 * math.ulp(abs(centre) + abs(scale)), scale)))
        patch = Patch(left, right, centre, offset, scale, coefficients, errors)
        return self._judged(patch, mid, rad, remainder)

    def _judged(self, patch: Patch, mid: Array, rad: Array, remainder: float) -> Attempt:
        sizes, share = np.abs(patch.coefficients), abs(patch.scale) / self.length
        size = max(self.size, sizes[0])
        count, binomials = len(mid), _binomials(len(mid))[:3]
        with np.errstate(all="ignore"):  # A ratio of 0 or ∞ is a fair answer.
            allowed = TOLERANCES * [size, sizes[1:3].sum() + self.span * share, sizes[2:4].sum() + self.span * share**2]
            tail = np.arange(DEGREE + 1, count)
            truncation = (binomials[:, tail] * np.abs(mid[tail])).T * len(tail)
            by_terms = float(np.fmin((allowed / truncation) ** (1 / tail[:, None]), np.inf).min(initial=np.inf))
            by_growth = float(((2 * size / sizes[1:]) ** (1 / POWERS[1:])).min())
            by_remainder = float((allowed / (binomials[:, -1] * remainder)).min() ** (1 / count))
            cancels_little = sizes.sum() <= MOST_CANCELLATION * size
            rounding = binomials[:, :-1] @ np.maximum(rad - EPS * np.abs(mid), 0)
        if cancels_little and (patch.errors[:3] <= 2 * allowed).all():
            return Attempt(patch)
        converged = cancels_little and by_terms >= 1
        shrink = min(by_terms, by_remainder if converged else 0.5, 1.0 if cancels_little else by_growth)
        return Attempt(None, 0.9 * shrink, converged, bool((rounding > allowed).any()))

    def _agrees_at_far_end(self, patch: Patch) -> bool:
        """The patch took some coefficients to be 0. A value that assumes no such thing checks that."""
        x = patch.right if patch.scale > 0 else patch.left
        s = (x - patch.origin - patch.offset) / patch.scale
        try:
            truth = value_at(self.formula.exact, [x], EPS * self.size)
        except (Undecided, Undefined):
            return False
        return bool(abs(patch.coefficients @ s**POWERS - truth) <= 2 * patch.value_error + 4 * EPS * self.size)


@cache
def _binomials(count: int) -> Array:
    """Row k turns bounds on the coefficients up to `count` into a bound on the k-th Taylor coefficient, for |s| ≤ 1."""
    return np.array([[math.comb(j, k) for j in range(count + 1)] for k in range(HIGHEST_ORDER + 1)], dtype=float)
