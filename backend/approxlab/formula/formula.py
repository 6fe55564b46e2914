"""A formula that has been read, and what can be computed from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import Array
from approxlab.formula import evaluate, holes, render
from approxlab.formula.series import Series
from approxlab.formula.tree import Apply, Node, walk

# More undefined points than this are a region, not holes.
MOST_HOLES = 256


@dataclass(frozen=True)
class Formula:
    reading: Node  # As typed.
    tree: Node  # As computed.
    variables: tuple[str, ...]

    @property
    def text(self) -> str:
        return render.as_text(self.reading)

    @property
    def mathml(self) -> str:
        return render.as_mathml(self.reading)

    @cached_property
    def size(self) -> int:
        return sum(1 for _ in walk(self.tree))

    def raw(self, *coordinates: Array) -> Array:
        """Values at points, one array for each variable. NaN where there is none."""
        result = evaluate.values(self.tree, dict(zip(self.variables, coordinates, strict=True)))
        fresh = isinstance(self.tree, Apply) and result.shape == coordinates[0].shape
        return result if fresh else np.broadcast_to(result, coordinates[0].shape).copy()

    def __call__(self, *coordinates: Array) -> Array:
        """The same, but a hole takes its limit."""
        result = self.raw(*coordinates)
        missing = np.isnan(result)
        if missing.any():
            points = np.column_stack([axis[missing] for axis in coordinates])
            distinct, index = np.unique(points, axis=0, return_inverse=True)
            if len(distinct) <= MOST_HOLES and np.isfinite(distinct).all():
                result[missing] = holes.limits_at(self.tree, self.variables, distinct)[index.ravel()]
        return result

    def enclose(self, lo: Array, hi: Array, order: int) -> Series:
        """What is certain on each box [lo, hi], for a formula in one variable."""
        return evaluate.series(self.tree, {self.variables[0]: Series.variable(lo, hi, order)})

    def derivatives(self, x: Array, order: int) -> Array:
        """Rows g, g′, g″ and so on, in one variable. NaN where one does not exist; 0 where rounding swamps it."""
        with np.errstate(all="ignore"):
            taylor = self.enclose(x, x, order).coefficients
            factorials = np.cumprod(np.maximum(np.arange(order + 1.0), 1))[:, None]
            known = np.isfinite(taylor.mid + taylor.rad)
            return np.where(known, np.where(np.abs(taylor.mid) > taylor.rad, taylor.mid, 0) * factorials, np.nan)
