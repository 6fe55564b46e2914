"""Polynomials that stand in for a formula where float64 cannot follow it, each with a bound on how far it strays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import EPS, Array, Indices
from approxlab.rigorous.enclosures.balls import Balls

# A patch has this degree, with which it reaches about a sixth of the way to the nearest pole.
DEGREE = 20
# A patch bounds the derivatives up to this order. The proofs need 7.
HIGHEST_ORDER = 8
# This many boxes are enclosed at a time, to bound memory.
BLOCK = 4_096

POWERS = np.arange(DEGREE + 1)
# Each term may be off by this share: term j is rounded j times as a power, about twice in s for each of those, and a
# few times in the sum.
TERM_ROUNDING = (4 + 2 * POWERS) * EPS


@dataclass(frozen=True)
class Patch:
    """On [left, right], g(x) ≈ Σ coefficients[j]·s^j, where s = (x − origin − offset)/scale and |s| ≤ 1."""

    left: float
    right: float
    origin: float
    offset: float  # What rounding took from the origin.
    scale: float
    coefficients: Array
    errors: Array  # For each order k, how far g's k-th Taylor coefficient in s may be from the polynomial's.

    @property
    def value_error(self) -> float:
        return float(self.errors[0] + TERM_ROUNDING @ np.abs(self.coefficients))


class Patches:
    """Sorted patches that do not overlap, evaluated many points at a time."""

    def __init__(self, patches: Sequence[Patch]) -> None:
        self.each = sorted(patches, key=lambda patch: patch.left)
        table = np.array([[p.left, p.right, p.origin, p.offset, p.scale] for p in self.each]).reshape(-1, 5)
        self.left, self.right, self._origin, self._offset, self._scale = table.T
        self._errors = np.array([patch.errors for patch in self.each]).reshape(-1, HIGHEST_ORDER + 1)
        self._coefficients = np.array([patch.coefficients for patch in self.each]).reshape(-1, DEGREE + 1)

    def __len__(self) -> int:
        return len(self.each)

    def holding_boxes(self, lo: Array, hi: Array) -> Indices:
        """The patch that holds all of each box, or −1."""
        index = np.searchsorted(self.left, lo, "right") - 1
        return np.where(hi <= np.append(self.right, -np.inf)[index], index, -1)

    def values(self, index: Indices, x: Array) -> Array:
        s, result = self._local(index, x), np.zeros(len(x))
        for column in self._coefficients.T[::-1]:
            result = result * s + column[index]
        return result

    def enclose(self, index: Indices, lo: Array, hi: Array, order: int) -> Balls:
        """g's Taylor coefficients on boxes, each inside the patch that `index` names."""
        mid, rad = np.zeros((order + 1, len(lo))), np.full((order + 1, len(lo)), np.inf)
        for start in range(0, len(lo), BLOCK):
            part = slice(start, start + BLOCK)
            patch = index[part]
            low, high = self._local(patch, lo[part]), self._local(patch, hi[part])
            middle = (low + high) / 2
            farthest = np.maximum(np.abs(low), np.abs(high))
            powers, reach = np.vander(middle, DEGREE + 1, True), np.vander(farthest, DEGREE + 1, True)
            spread = reach * (1 + TERM_ROUNDING) - np.abs(powers)
            coefficients = self._coefficients[patch]
            for k in range(min(order, HIGHEST_ORDER) + 1):
                shifted = coefficients[:, k:] * [math.comb(j, k) for j in range(k, DEGREE + 1)]
                unit = self._scale[patch] ** -float(k)
                mid[k, part] = np.einsum("ij,ij->i", shifted, powers[:, : DEGREE + 1 - k]) * unit
                width = np.einsum("ij,ij->i", np.abs(shifted), spread[:, : DEGREE + 1 - k]) + self._errors[patch, k]
                rad[k, part] = width * np.abs(unit) * (1 + 32 * EPS) + 4 * EPS * np.abs(mid[k, part]) * bool(k)
        return Balls(mid, rad)

    def _local(self, index: Indices, x: Array) -> Array:
        local: Array = (x - self._origin[index] - self._offset[index]) / self._scale[index]
        return local
