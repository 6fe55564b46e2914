"""What is certain about a formula of several variables on boxes. A box is a row of `lo` and the same row of `hi`.

The Taylor arithmetic of one variable runs along each axis in turn, with the other variables as constant intervals.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from approxlab.arrays import EPS, Array, Mask
from approxlab.formula.tree import Node
from approxlab.rigorous import evaluate
from approxlab.rigorous.constants import fold_constants
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.inner_functions import Hole, HoleFinder


@dataclass(frozen=True)
class AxisSeries:
    """`mid[k − 1, box, axis]`, within `rad`, is the k-th Taylor coefficient along that axis anywhere in the box.

    Lengths are in units of the box's half-side. At a cusp or a jump there is no slope, and the first coefficient says
    only this: a move of t half-sides changes g by mid·t, within rad·max(|t|, 1).
    """

    range: Interval
    continuous: Mask
    mid: Array
    rad: Array

    def magnitude(self, order: int) -> Array:
        return Balls(self.mid[order - 1], self.rad[order - 1]).magnitude

    @property
    def sag(self) -> tuple[Array, Array]:
        """How far g may lie below, and above, the chord along each axis.

        The sums over the axes bound its distance from the multilinear function through the box's corners.
        """
        mid, rad, by_slope = self.mid[1], self.rad[1], np.fmin(self.rad[0], np.inf)
        below, above = (np.fmin(np.maximum(rad + sign * mid, 0) * (1 + 2 * EPS), by_slope) for sign in (1, -1))
        return below, above


def half_sides(lo: Array, hi: Array) -> Array:
    """No point of a box is further than this from its computed centre, (lo + hi) / 2."""
    centre = (lo + hi) / 2
    return np.maximum(hi - centre, centre - lo) * (1 + 2 * EPS)


class OnBoxes:
    def __init__(self, formula: Formula, lo: Array, hi: Array) -> None:
        """These boxes cover the domain. They show which parts of the formula need repair."""
        self.formula, variables = formula, dict(zip(formula.variables, _constants(lo, hi, 0), strict=True))
        finder = HoleFinder(lambda tree: evaluate.series(tree, variables).range)
        reading = finder.without_holes(formula.reading)
        self.holes, self._tree = finder.holes, fold_constants(reading) if finder.holes else formula.tree

    def range(self, lo: Array, hi: Array) -> Interval:
        return _unbounded_if_unknown(self._series(_constants(lo, hi, 0), None).range)

    def along_axes(self, lo: Array, hi: Array, order: int) -> AxisSeries:
        held, (mid, rad) = _constants(lo, hi, order), np.zeros((2, order, *lo.shape))
        for axis, half in enumerate(half_sides(lo, hi).T.copy()):
            moving = replace(held[axis], tail=Balls(half[None], np.zeros((1, len(half)))))
            result = self._series([*held[:axis], moving, *held[axis + 1 :]], _along_one_axis)
            rows = len(result.tail)
            mid[:rows, :, axis], rad[:rows, :, axis] = result.tail.mid, result.tail.rad
        unknown = ~np.isfinite(mid + rad)
        mid[unknown], rad[unknown] = 0.0, np.inf
        return AxisSeries(_unbounded_if_unknown(result.range), result.continuous, mid, rad)

    def slope_along(self, direction: Array, lo: Array, hi: Array) -> Array:
        """For each box, a bound on the size of g's derivative along this vector."""
        ones = np.ones((1, len(lo)))
        inputs = zip(_constants(lo, hi, 1), direction, strict=True)
        result = self._series([replace(x, tail=Balls(step * ones, 0 * ones)) for x, step in inputs], None)
        largest: Array = result.tail.padded(1).magnitude[0]
        return largest

    def _series(self, inputs: list[Series], afterwards: evaluate.Afterwards | None) -> Series:
        variables = dict(zip(self.formula.variables, inputs, strict=True))
        for hole in self.holes:
            inner = evaluate.series(hole.inner, variables, afterwards)
            with np.errstate(all="ignore"):  # An infinite end is a legitimate answer.
                result = _through(hole, inner)
                variables[hole.name] = afterwards(hole.inner, result, [inner]) if afterwards else result
        return evaluate.series(self._tree, variables, afterwards)


def _constants(lo: Array, hi: Array, order: int) -> list[Series]:
    sides = zip(lo.T.copy(), hi.T.copy(), strict=True)
    return [replace(x := Series.variable(low, high, order), tail=x.tail[:0]) for low, high in sides]


def _through(hole: Hole, inner: Series) -> Series:
    inputs = _unbounded_if_unknown(inner.range).clip(hole.lo, hole.hi)
    outer = hole.outer.enclose(inputs.lo, inputs.hi, inner.order)
    result = inner.through(outer.range, outer.tail.padded)
    return replace(result, smooth=inner.smooth & outer.smooth, continuous=inner.continuous & outer.continuous)


def _along_one_axis(_: Node, result: Series, arguments: Sequence[Series]) -> Series:
    """A part that does not move is constant, even at a jump. One with no slope moves by at most its range."""
    if not any(len(argument.tail) for argument in arguments):
        return replace(result, tail=result.tail[:0])
    if not len(result.tail) or np.isfinite(result.tail.rad[0]).all():
        return result
    tail = result.tail.padded(result.order)
    mid, rad, steep = tail.mid.copy(), tail.rad.copy(), ~np.isfinite(tail.rad[0])
    mid[:, steep], rad[:, steep] = 0.0, np.inf
    rad[0, steep] = (result.range.hi - result.range.lo)[steep] * (1 + 2 * EPS)
    return replace(result, tail=Balls(mid, rad))


def _unbounded_if_unknown(values: Interval) -> Interval:
    return Interval(np.fmax(values.lo, -np.inf), np.fmin(values.hi, np.inf))
