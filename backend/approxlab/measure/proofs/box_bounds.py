"""What one way of bounding |f − g| says of each box, in several variables."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.targets.field import Field


@dataclass(frozen=True)
class BoxBounds:
    """Only `upper` is rigorous. The rest steers the search."""

    upper: Array
    rounding: Array  # About the part of it that no smaller box would remove.
    needs: Array  # For each axis, about how much of it is due to the box's length along that axis.
    height: Array  # An error that is probably reached,
    place: Array  # at this point.

    @staticmethod
    def joined(parts: list["BoxBounds"], order: Indices) -> "BoxBounds":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return BoxBounds(*(np.concatenate(column)[order] for column in columns))

    def improve(self, rows: Indices, other: "BoxBounds") -> None:
        """Take in a second opinion on some of the boxes."""
        tighter, higher = other.upper < self.upper[rows], other.height > self.height[rows]
        self.upper[rows[tighter]], self.rounding[rows[tighter]] = other.upper[tighter], other.rounding[tighter]
        self.height[rows[higher]], self.place[rows[higher]] = other.height[higher], other.place[higher]
        known = np.isfinite(other.needs).all(axis=1)
        self.needs[rows[known]] = other.needs[known]


def target_at(field: Field, points: Array) -> Interval:
    """Enclosures of g at points, whose last axis holds the variables."""
    rows, shape = points.reshape(-1, field.dimension), points.shape[:-1]
    if field.unsure:
        values = field.on_boxes.range(rows, rows)
        return Interval(values.lo.reshape(shape), values.hi.reshape(shape))
    raw = field.formula.raw(*rows.T.copy()).reshape(shape)
    return Interval.rounded(raw - field.value_error, raw + field.value_error)
