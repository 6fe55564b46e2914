"""A formula that has been read, and what can be computed from it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import EPS, Array, Mask
from approxlab.formula import render
from approxlab.formula.tree import Apply, Node, operations_in, walk
from approxlab.refusal import Refusal
from approxlab.rigorous import evaluate
from approxlab.rigorous.enclosures.interval import TINY, Interval
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.exact.precision import Undecided, Undefined, precision
from approxlab.rigorous.exact.program import Term
from approxlab.rigorous.exact.values import POINT_BITS, SMALLEST_FLOAT, limit_at, value_at
from approxlab.rigorous.operations import OPERATIONS

# If float64 fails at more points than this, they are taken for a region and not for holes. The count is empirical.
MOST_FILLED = 256
# Once this many points have had no limit, the rest are taken to lie in a region where the formula is undefined.
MOST_FAILED_LIMITS = 8
# One call takes limits until holes × operations reaches this, which takes a few seconds.
MOST_LIMIT_WORK = 60_000
# One call is refused once points × operations in Arb reaches this, which takes several seconds.
MOST_EXACT_WORK = 3_000_000
# A value may be off by this share of the range. That is far below any fit's error, and above ordinary rounding.
VALUE_TOLERANCE = 1e-12
# That share is this many times larger with SciPy's special functions, whose error bars are wider than NumPy's.
SPECIAL_LENIENCY = 4
# No tolerance is below this, which is about the error that underflow leaves after a few more factors.
LEAST_TOLERANCE = 1e8 * TINY
# A value helps to set the tolerance only if its enclosure is narrower than this share of its size.
TRUSTED_WIDTH = 1e-9


@dataclass(frozen=True)
class Formula:
    reading: Node  # As typed.
    tree: Node  # As computed in float64.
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

    @cached_property
    def exact(self) -> Term:
        """The same formula for Arb, with its constants unrounded."""
        with precision(POINT_BITS[0]):
            return evaluate.lowered(self.reading, self.variables)

    @cached_property
    def special_functions(self) -> int:
        """How many gamma, Bessel and like functions it uses."""
        return sum(OPERATIONS[name].rounding == "uneven" for name in operations_in(self.tree))

    def raw(self, *coordinates: Array) -> Array:
        """Unchecked float64 values at points, one array for each variable. NaN where there is none."""
        result = evaluate.values(self.tree, dict(zip(self.variables, coordinates, strict=True)))
        fresh = isinstance(self.tree, Apply) and result.shape == coordinates[0].shape
        return result if fresh else np.broadcast_to(result, coordinates[0].shape).copy()

    def __call__(self, *coordinates: Array, tolerance: float | None = None) -> Array:
        """Values within a tolerance of the truth, with a hole at its limit. NaN where there is neither."""
        return self._with_limits(self.checked(*coordinates, tolerance=tolerance), coordinates)

    def at_enclosed(self, x: Array, enclosure: Series) -> Array:
        """The same in one variable, for a caller that already has the enclosures at these points."""
        return self._with_limits(self._checked([x], enclosure, None), (x,))

    def checked(self, *coordinates: Array, tolerance: float | None = None) -> Array:
        """Float64's value where its enclosure is within the tolerance, and Arb's elsewhere. A hole is NaN.

        Without a tolerance, it is the one that suits the values themselves.
        """
        flat = [np.ravel(axis).astype(float, copy=False) for axis in coordinates]
        boxes = {name: Series.variable(axis, axis, 0) for name, axis in zip(self.variables, flat, strict=True)}
        return self._checked(flat, evaluate.series(self.tree, boxes), tolerance).reshape(np.shape(coordinates[0]))

    def _checked(self, flat: list[Array], enclosure: Series, tolerance: float | None) -> Array:
        result = self.raw(*flat)
        with np.errstate(invalid="ignore", over="ignore"):
            widths = np.maximum(enclosure.range.hi, result) - np.minimum(enclosure.range.lo, result)
            widths = np.where(enclosure.continuous & np.isfinite(result), widths, np.inf)
            if tolerance is None:
                tolerance = self.tolerance_for(result[np.isfinite(widths) & (widths <= TRUSTED_WIDTH * np.abs(result))])
        self._recompute(
            result, flat, ~(widths <= tolerance) & np.isfinite(flat).all(axis=0), max(tolerance * EPS, SMALLEST_FLOAT)
        )
        return result

    def filled(self, z: Array, result: Array) -> Array:
        """These values at z, with those that are not finite computed again, if they are few."""
        missing = ~np.isfinite(result)
        if missing.any():
            distinct, index = np.unique(z[missing], return_inverse=True)
            if len(distinct) <= MOST_FILLED:
                result[missing] = self(distinct)[index]
        return result

    def tolerance_for(self, values: Array) -> float:
        """The error that ordinary rounding explains, among values like these."""
        if not len(values):
            return 0.0
        lowest, highest = float(values.min()), float(values.max())
        share = VALUE_TOLERANCE * (SPECIAL_LENIENCY if self.special_functions else 1)
        return share * (highest - lowest) + (64 + 4 * self.size) * EPS * max(highest, -lowest) + LEAST_TOLERANCE

    def enclose(self, lo: Array, hi: Array, order: int) -> Series:
        """What is certain on each box [lo, hi], for a formula in one variable."""
        return evaluate.series(self.tree, {self.variables[0]: Series.variable(lo, hi, order)})

    def derivatives(self, x: Array, order: int) -> Array:
        return self.enclose(x, x, order).derivatives()

    def rounding_error(self, *boxes: Interval) -> Array:
        """A bound on the error of `raw` anywhere in each box, with one `Interval` for each variable."""
        return evaluate.rounding_error(self.tree, dict(zip(self.variables, boxes, strict=True)))

    def _recompute(self, result: Array, flat: list[Array], doubtful: Mask, tolerance: float) -> None:
        if not doubtful.any():
            return
        points = np.column_stack([axis[doubtful] for axis in flat])
        work = 0
        for index, point in zip(np.flatnonzero(doubtful), points.tolist(), strict=True):
            if (work := work + self.size) > MOST_EXACT_WORK:
                raise Refusal(
                    "The formula cancels or overflows in float64 at too many points, and is too long to compute "
                    "there in higher precision. Simplify it, or choose a smaller domain.",
                    kind="too_large",
                )
            try:
                result[index] = value_at(self.exact, point, tolerance)
            except Undefined:
                result[index] = math.nan
            except Undecided:
                result[index] = result[index] if math.isinf(result[index]) else math.nan

    def _with_limits(self, result: Array, coordinates: tuple[Array, ...]) -> Array:
        missing = np.isnan(result)
        if missing.any():
            points = np.column_stack([axis[missing] for axis in coordinates])
            distinct, index = np.unique(points, axis=0, return_inverse=True)
            limits, failures = np.full(len(distinct), np.nan), 0
            for row in np.flatnonzero(np.isfinite(distinct).all(axis=1))[: MOST_LIMIT_WORK // self.size + 1]:
                limits[row] = limit_at(self.exact, distinct[row].tolist())
                if (failures := failures + math.isnan(limits[row])) > MOST_FAILED_LIMITS:
                    break
            result[missing] = limits[index.ravel()]
        return result
