"""Tight bounds on a derivative over each cell of a grid, from Taylor coefficients at its ends and across it."""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import EPS, Array, Indices, Mask, subdivide
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.singularities.repaired import Repaired

# Taylor series are enclosed to this order, because tight bounds on g″ need two derivatives more.
ORDER = 4


@dataclass(frozen=True)
class Cells:
    """g's Taylor coefficients at sorted points, and on the cells between them."""

    x: Array
    at_points: Balls
    on_cells: Balls
    smooth: Mask

    @staticmethod
    def of(function: Repaired, x: Array) -> "Cells":
        return Cells(x, *_enclosed(function, x, x[:-1], x[1:]))

    def split(self, function: Repaired, chosen: Indices, parts: int) -> "Cells":
        """With the chosen cells cut into equal parts."""
        counts = np.ones(len(self.smooth), dtype=np.intp)
        counts[chosen] = parts
        x, parent = subdivide(self.x, counts), np.repeat(np.arange(len(counts)), counts)
        new = counts[parent] > 1
        starts, owners = np.append(new, False), np.append(parent, len(counts))
        at_points = Balls(self.at_points.mid[:, owners], self.at_points.rad[:, owners])
        on_cells, smooth = Balls(self.on_cells.mid[:, parent], self.on_cells.rad[:, parent]), self.smooth[parent]
        points, cells, smooth[new] = _enclosed(function, x[starts], x[:-1][new], x[1:][new])
        at_points.mid[:, starts], at_points.rad[:, starts] = points.mid, points.rad
        on_cells.mid[:, new], on_cells.rad[:, new] = cells.mid, cells.rad
        return Cells(x, at_points, on_cells, smooth)

    def derivative_range(self, order: int) -> tuple[Array, Array]:
        """From each end of a cell, a parabola with the cell's extreme bend bounds the derivative up to the middle."""
        half, points, cells = np.diff(self.x) / 2 * (1 + 4 * EPS), self.at_points, self.on_cells
        sign = np.array([[-1.0], [1.0]])  # The first row bounds −h from above, and the second h.
        bend = (sign * cells.mid[order + 2] + cells.rad[order + 2]) * math.comb(order + 2, 2)
        from_ends = []
        for ends, inwards in ((np.s_[:-1], 1.0), (np.s_[1:], -1.0)):
            slope = (sign * inwards * points.mid[order + 1, ends] + points.rad[order + 1, ends]) * (order + 1)
            t = np.where(bend < 0, np.minimum(np.maximum(slope / (-2 * bend), 0), half), half)
            rise = np.maximum(t * (slope + bend * t), 0) + 4 * EPS * np.abs(slope) * t
            from_ends.append(sign * points.mid[order, ends] + points.rad[order, ends] + rise)
        tight = np.where(self.smooth, np.maximum(*from_ends), np.inf)
        below, above = np.fmin(np.fmin(tight, sign * cells.mid[order] + cells.rad[order]), np.inf)
        return -below * math.factorial(order), above * math.factorial(order)

    def attained(self, order: int) -> float:
        """A size that the derivative certainly reaches."""
        sizes = np.abs(self.at_points.mid[order]) - self.at_points.rad[order]
        return float(sizes.max(where=np.isfinite(sizes), initial=0.0)) * math.factorial(order)


def _enclosed(function: Repaired, x: Array, left: Array, right: Array) -> tuple[Balls, Balls, Mask]:
    series = function.enclose(np.append(x, left), np.append(x, right), ORDER)
    taylor, count = series.coefficients, len(x)
    at_points = Balls(taylor.mid[:, :count], taylor.rad[:, :count])
    return at_points, Balls(taylor.mid[:, count:], taylor.rad[:, count:]), series.smooth[count:]
