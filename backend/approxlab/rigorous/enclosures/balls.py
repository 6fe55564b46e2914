"""Truncated power series whose coefficients are balls: a centre and a radius that covers all error.

Rows are orders and columns are independent boxes. Missing rows are zero, which keeps lines and
constants cheap. A centre or radius that is not finite means that the coefficient is unbounded.
"""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import EPS, Array, Mask
from approxlab.rigorous.enclosures.interval import Interval

# This share of a result covers the rounding of a product and of a sum of up to 24 terms, each rounded by EPS/2.
ROUNDING = 16 * EPS


@dataclass(slots=True)  # Never changed once made, but a frozen one is much slower to make.
class Balls:
    mid: Array
    rad: Array

    @staticmethod
    def around(*rows: Interval) -> "Balls":
        return Balls.between(np.array([row.lo for row in rows]), np.array([row.hi for row in rows]))

    @staticmethod
    def between(lo: Array, hi: Array) -> "Balls":
        mid = (lo + hi) / 2
        return Balls(mid, np.maximum(hi - mid, mid - lo) * (1 + EPS))

    @staticmethod
    def stack(*parts: "Balls") -> "Balls":
        return Balls(np.concatenate([p.mid for p in parts]), np.concatenate([p.rad for p in parts]))

    @staticmethod
    def choose(mask: Mask, chosen: "Balls", other: "Balls") -> "Balls":
        rows = max(len(chosen), len(other))
        a, b = chosen.padded(rows), other.padded(rows)
        return Balls(np.where(mask, a.mid, b.mid), np.where(mask, a.rad, b.rad))

    @property
    def magnitude(self) -> Array:
        largest: Array = np.fmin((np.abs(self.mid) + self.rad) * (1 + EPS), np.inf)
        return largest

    @property
    def ends(self) -> tuple[Array, Array]:
        ends = Interval.rounded(self.mid - self.rad, self.mid + self.rad)
        return ends.lo, ends.hi

    def __len__(self) -> int:
        return len(self.mid)

    def __getitem__(self, rows: slice) -> "Balls":
        return Balls(self.mid[rows], self.rad[rows])

    def __neg__(self) -> "Balls":
        return Balls(-self.mid, self.rad)

    def __add__(self, other: "Balls") -> "Balls":
        rows, other_rows = len(self.mid), len(other.mid)
        if not rows or not other_rows:
            return self if rows else other
        rows = max(rows, other_rows)
        a, b = self.padded(rows), other.padded(rows)
        mid = a.mid + b.mid
        return Balls(mid, (a.rad + b.rad) * (1 + ROUNDING) + EPS * np.abs(mid))

    def padded(self, rows: int, radius: float = 0.0) -> "Balls":
        if rows <= len(self.mid):
            return self
        zeros = np.zeros((rows - len(self), self.mid.shape[1]))
        return Balls.stack(self, Balls(zeros, zeros + radius))

    def scaled(self, factors: Array | float) -> "Balls":
        """Times factors that may themselves be a few roundings off."""
        mid = self.mid * factors
        return Balls(mid, self.rad * (np.abs(factors) * (1 + ROUNDING)) + ROUNDING * np.abs(mid))

    def __mul__(self, other: "Balls") -> "Balls":
        """Row by row, with broadcasting."""
        size = np.abs(other.mid)
        rad = np.abs(self.mid) * (other.rad + ROUNDING * size) + self.rad * (size + other.rad)
        return Balls(self.mid * other.mid, rad * (1 + ROUNDING))

    def total(self) -> "Balls":
        """The sum of the rows of a product, whose radii already allow for it."""
        return Balls(self.mid.sum(axis=0, keepdims=True), self.rad.sum(axis=0, keepdims=True))

    def convolve(self, other: "Balls", rows: int) -> "Balls":
        """The product as power series, cut to `rows` orders."""
        short, long = sorted((self[:rows], other[:rows]), key=len)
        if len(short) == 1:
            return short * long
        mid = np.zeros((min(rows, len(short) + len(long) - 1), long.mid.shape[1]))
        rad = np.zeros_like(mid)
        for order in range(len(short)):
            term = short[order : order + 1] * long[: rows - order]
            mid[order : order + len(term)] += term.mid
            rad[order : order + len(term)] += term.rad
        return Balls(mid, rad)

    def powers(self, count: int) -> "Balls":
        """One row's first powers."""
        mid = self.mid.repeat(count, axis=0).cumprod(axis=0)
        largest = (np.abs(self.mid) + self.rad).repeat(count, axis=0).cumprod(axis=0)
        return Balls(mid, largest * (1 + (2 * count + 2) * EPS) - np.abs(mid))

    def compose(self, inner: "Balls", rows: int) -> "Balls":
        """The series of φ(u), from those of φ and u. All three start at order 1."""
        if len(inner) == 1:
            return self[:rows] * inner.powers(min(rows, len(self)))
        mid = np.zeros((min(rows, len(self) * len(inner)), inner.mid.shape[1]))
        rad = np.zeros_like(mid)
        power = inner
        for order in range(min(len(self), len(mid))):
            if order:
                power = power.convolve(inner, rows - order)
            term = self[order : order + 1] * power
            mid[order : order + len(term)] += term.mid
            rad[order : order + len(term)] += term.rad
        return Balls(mid, rad)
