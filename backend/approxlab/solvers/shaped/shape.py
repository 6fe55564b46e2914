"""What a broken line can be required to be, and how to make one that nearly is so exactly so."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.minimum_link import convex_hull


@dataclass(frozen=True)
class Shape:
    slope: int = 0  # 1 if the line never falls, −1 if it never rises, and 0 if it is free.
    bend: int = 0  # 1 if it is convex, and −1 if it is concave.
    ends: tuple[float, float] | None = None  # Its heights at the two ends.

    @property
    def reflection(self) -> tuple[int, int, "Shape"]:
        """Signs for x and for y, and this shape after them, which is neither falling nor concave."""
        up = self.bend or 1
        along = self.slope * up or 1
        ends = self.ends and (up * self.ends[along < 0], up * self.ends[along > 0])
        return along, up, Shape(abs(self.slope), abs(self.bend), ends)

    def imposed_on(self, line: BrokenLine) -> BrokenLine:
        """A line of this reflected shape with no more pieces, which is near `line` if that nearly has the shape."""
        y = line.y.copy()
        if self.ends:
            y = np.clip(y, *self.ends) if self.slope else y
            y[[0, -1]] = self.ends
        line = _running_maximum(line.u, y) if self.slope else BrokenLine(line.u, y)
        return convex_minorant(line.u, line.y) if self.bend else line


def reflected(line: BrokenLine, along: int, up: int) -> BrokenLine:
    return BrokenLine(along * line.u[::along], up * line.y[::along])


def convex_minorant(x: Array, y: Array) -> BrokenLine:
    """The greatest convex function under the points."""
    hull = np.array(convex_hull(x.tolist(), y.tolist(), 0, len(x), 1.0))
    return BrokenLine(hull[:, 0], hull[:, 1])


def levelled(line: BrokenLine, piece: int) -> BrokenLine:
    """The line with this piece made horizontal. The heights at the line's own ends stay."""
    y, last = line.y.copy(), len(line.u) - 2
    y[piece : piece + 2] = y[0] if piece == 0 else y[-1] if piece == last else y[piece : piece + 2].mean()
    return BrokenLine(line.u, y)


def _running_maximum(x: Array, y: Array) -> BrokenLine:
    """Each horizontal piece takes the place of at least one that did not rise."""
    knots, heights = [x[0]], [y[0]]
    for k in range(1, len(x)):
        if y[k] > (top := heights[-1]):
            crossing = x[k - 1] + (x[k] - x[k - 1]) * (top - y[k - 1]) / (y[k] - y[k - 1])
            if knots[-1] < (crossing := min(crossing, np.nextafter(x[k], -np.inf))):
                knots.append(crossing)
                heights.append(top)
            knots.append(x[k])
            heights.append(y[k])
    if knots[-1] < x[-1]:
        knots.append(x[-1])
        heights.append(heights[-1])
    return BrokenLine(np.array(knots), np.array(heights))
