"""A trace against the function's own values: at random points, at the corners, and on both sides of each condition."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.formula.tree import Node
from approxlab.library.functions import corners_of, random_points
from approxlab.library.tracing.conditions import Condition, Search, conditions_of
from approxlab.library.tracing.terms import Untraceable
from approxlab.number_text import about
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.formula import Formula

# Most wrong traces are wrong almost everywhere, so that this many random points show it.
RANDOM_POINTS = 1_000
# This many of them are compared with the formula's exact values too, which are slower to compute.
EXACT_POINTS = 64
# The function and the formula each round, and not always in the same order, so this many roundings are allowed.
ROUNDINGS = 4
# A function that rounding moves by more than this share of its range is not the formula that it is written as.
MOST_ROUNDING = 1e-6
# A side of a condition is this share of the box away from it, and at least SIDE_FLOATS floats.
SIDE, SIDE_FLOATS = 1e-9, 256
# Where the formula has no value, the function's must be within this share of the range of one beside it.
NEAR_LIMIT = 1e-3


def check(formula: Formula, tree: Node, intervals: Mapping[str, Array], function: Callable[[Array], Array]) -> None:
    """`tree` is the trace, and `formula` what was read from its text. It raises `Untraceable` at a difference."""
    search, conditions = Search(intervals), conditions_of(tree)
    with np.errstate(all="ignore"):
        random = random_points(search.box, RANDOM_POINTS, seed=1)
        pair = _Pair(formula, function, search, [each for each in conditions if each.is_divisor], random)
        pair.check_in_floats(random)
        pair.check_exactly(random[:EXACT_POINTS], allows_cancelling=False)
        known = corners = corners_of(search.box)
        found = {True: [corners], False: [corners[:0]]}
        for condition in conditions:
            found[condition.may_jump].append(places := search.places(condition, np.vstack([random, known])))
            known = np.vstack([known, places, *pair.sides(places)])[-RANDOM_POINTS:]
        for may_jump, each in found.items():
            pair.check_around(np.unique(np.vstack(each), axis=0), may_jump)


@dataclass(frozen=True)
class _Pair:
    """The formula, and the function that it should equal."""

    formula: Formula
    function: Callable[[Array], Array]
    search: Search
    divisors: list[Condition]
    random: Array

    @cached_property
    def _usual_values(self) -> Array:
        values = self.function(self.random)
        return values[np.isfinite(values)]

    @cached_property
    def _tolerance(self) -> float:
        return self.formula.tolerance_for(self._usual_values)

    def _share_of_range(self, share: float) -> float:
        return self._tolerance + share * float(np.ptp(self._usual_values) if len(self._usual_values) else 0)

    def check_in_floats(self, points: Array) -> None:
        own, traced = self.function(points), self.formula.raw(*self._axes(points))
        self._require(self._agree(own, traced, points) | ~(np.isfinite(own) | np.isfinite(traced)), points, own, traced)

    def check_exactly(self, points: Array, allows_cancelling: bool) -> None:
        """Floats can overflow, saturate or cancel, and the trace would then do the same in floats."""
        own, exact = self.function(points), self.formula(*self._axes(points))
        agrees = (np.abs(own - exact) <= self._share_of_range(MOST_ROUNDING)) | ~np.isfinite(own)
        self._require(agrees | (allows_cancelling & self._agree(own, exact, points)), points, own, exact)

    def check_around(self, places: Array, may_jump: bool) -> None:
        """On both sides of each place, and then at the place itself."""
        if not len(places):
            return
        sides = self.sides(places)
        is_apart = (sides != places).any(axis=2)  # At a corner of the box there is only one side.
        low, high = self.search.box.T
        inside = sides[(((low < sides) & (sides < high)) | (low == high)).all(axis=2)]
        self.check_in_floats(inside)
        if may_jump:
            self.check_exactly(inside, allows_cancelling=True)
        own, in_floats = self.function(places), self.formula.raw(*self._axes(places))
        # Floats go on past a division by 0, with an infinity whose sign the formula knows nothing of.
        divides = np.any([self.search.values(each.test, places) == 0 for each in self.divisors], axis=0)
        is_same = self._agree(own, in_floats, places) & ~divides
        # Where the function has no value, as sin(x)/x has none at 0, the formula takes its limit or is refused.
        if (doubtful := np.isfinite(own) & (may_jump | ~is_same)).any():
            beside = np.where(is_apart, self.function(np.vstack(list(sides))).reshape(2, -1), np.nan)
            self._check_at(places[doubtful], own[doubtful], beside[:, doubtful], is_same[doubtful])

    def _check_at(self, places: Array, own: Array, beside: Array, is_same_in_floats: Mask) -> None:
        exact, slack = self.formula.checked(*self._axes(places)), self._share_of_range(MOST_ROUNDING)
        agrees = (np.abs(own - exact) <= slack) | self._agree(own, exact, places)
        # Rounding may move a jump past the place, but must not make a value that lies beyond both sides.
        low, high = beside.min(axis=0) - slack, beside.max(axis=0) + slack
        agrees |= (low <= np.minimum(own, exact)) & (np.maximum(own, exact) <= high)
        is_limit = (np.abs(own - beside) <= self._share_of_range(NEAR_LIMIT)).any(axis=0)
        self._require(agrees | (np.isnan(exact) & (is_limit | is_same_in_floats)), places, own, exact)

    def sides(self, places: Array) -> Array:
        """Two arrays of points: a step towards a random point, which crosses any boundary, and one away from it."""
        (low, high), directions = self.search.box.T, self.random[-1] - places
        longest = np.nan_to_num(np.abs(directions) / (high - low)).max(axis=1, keepdims=True)
        floats = np.nan_to_num(SIDE_FLOATS * np.spacing(np.maximum(-low, high)) / (high - low), posinf=0).max()
        step = np.nan_to_num(directions / longest) * max(SIDE, floats)
        sides: Array = np.clip([places - step, places + step], low, high)
        return sides

    def _axes(self, points: Array) -> list[Array]:
        coordinates = dict(zip(self.search.intervals, np.ascontiguousarray(points.T), strict=True))
        return [coordinates[name] for name in self.formula.variables if name in coordinates] or [np.zeros(len(points))]

    def _agree(self, own: Array, traced: Array, points: Array) -> Mask:
        rounding = self.formula.rounding_error(*(Interval(axis, axis) for axis in self._axes(points)))
        agrees: Mask = np.abs(own - traced) <= self._tolerance + ROUNDINGS * np.nan_to_num(rounding, posinf=0)
        return agrees

    def _require(self, agrees: Mask, points: Array, own: Array, traced: Array) -> None:
        if agrees.all():
            return
        at = int(agrees.argmin())
        place = ", ".join(f"{name} = {about(x)}" for name, x in zip(self.search.intervals, points[at], strict=True))
        raise Untraceable(
            f"its trace gives {traced[at]:.15g} at {place}, where the function itself gives {own[at]:.15g} "
            "(it may be random, depend on the whole array, or turn on how floats round)"
        )
