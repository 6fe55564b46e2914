"""A quick stand-in for a long typed activation: a polynomial on each short cell, by Chebyshev interpolation.

It is for solvers, which evaluate an activation millions of times. Nothing is measured or proven with it.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.polynomial import chebyshev

from approxlab.arrays import Array, Indices, Mask

# Each cell's polynomial has this many terms, and a unit of z has this many cells. They follow sin(100z) to rounding.
TERMS, CELLS_PER_UNIT = 14, 32
# The table ends at this |z|.
REACH = 4_096
# Cells are filled this many at a time, when one of them is first needed.
BLOCK = 128
# A cell is trusted if its last two coefficients are below this share of the values around it. At a kink they are not.
TOLERANCE = 1e-10

CELLS = 2 * REACH * CELLS_PER_UNIT
NODES = chebyshev.chebpts1(TERMS)
TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(NODES, TERMS - 1))
TO_POWERS = np.column_stack([np.pad(chebyshev.cheb2poly([0] * k + [1]), (0, TERMS - 1 - k)) for k in range(TERMS)])


class Tabulated:
    """Outside the table, and on cells that are not trusted, it falls back on the activation's own value and slope."""

    def __init__(self, value: Callable[[Array], Array], slope: Callable[[Array, Array], Array]) -> None:
        self._value, self._slope = value, slope
        # The last cell stands for every z outside the table.
        self._powers, self._trusted = np.zeros((TERMS, CELLS + 1)), np.zeros(CELLS + 1, dtype=bool)
        self._filled = np.arange(CELLS // BLOCK + 1) == CELLS // BLOCK

    def __call__(self, z: Array) -> Array:
        cell, s, doubtful = self._locate(z)
        values = _horner((row[cell] for row in self._powers[::-1]), s)
        if doubtful.any():
            values[doubtful] = self._value(z[doubtful])
        return values

    def slope(self, z: Array, value: Array) -> Array:
        cell, s, doubtful = self._locate(z)
        slopes = _horner((k * self._powers[k][cell] for k in range(TERMS - 1, 0, -1)), s) * (2 * CELLS_PER_UNIT)
        if doubtful.any():
            slopes[doubtful] = self._slope(z[doubtful], value[doubtful])
        return slopes

    def _locate(self, z: Array) -> tuple[Indices, Array, Mask]:
        """Each z's cell, its place in it from −1 to 1, and whether the table cannot serve it."""
        scaled = np.where(np.abs(z) < REACH, z, REACH) * CELLS_PER_UNIT
        start = np.floor(scaled)
        cell = start.astype(np.intp) + CELLS // 2
        blocks = cell // BLOCK
        for block in np.unique(blocks[~self._filled[blocks]]):
            self._fill(block)
        return cell, 2 * (scaled - start) - 1, ~self._trusted[cell]

    def _fill(self, block: int) -> None:
        cells = np.arange(block * BLOCK, (block + 1) * BLOCK)
        with np.errstate(all="ignore"):  # A cell with a value that is not finite is not trusted.
            values = self._value((cells[:, None] - CELLS // 2 + (NODES + 1) / 2) / CELLS_PER_UNIT)
            coefficients = values @ TO_CHEBYSHEV.T
            sizes = np.abs(values).max(axis=1)
            trusted = np.abs(coefficients[:, -2:]).max(axis=1) < TOLERANCE * np.fmax(sizes, np.median(sizes))
            self._powers[:, cells] = np.where(trusted, TO_POWERS @ coefficients.T, 0.0)
        self._trusted[cells], self._filled[block] = trusted | (sizes == 0), True


def _horner(highest_first: Iterator[Array], s: Array) -> Array:
    values = next(highest_first)
    for coefficients in highest_first:
        values *= s
        values += coefficients
    return values
