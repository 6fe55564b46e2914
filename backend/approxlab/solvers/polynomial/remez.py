"""The best polynomial in sup norm, by Remez's exchange algorithm (1934), one point at a time.

The reference is a set of degree + 2 points. One polynomial errs there by equal amounts with alternating signs.
The point where it errs most then replaces one of the reference, until no point is worse than those in it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.polynomial.chebyshev import chebvander

from approxlab.arrays import Array
from approxlab.solvers.guards import RANK_CUTOFF

# Empirical: there are at most so many exchanges for each point of the reference, which bounds the work.
MOST_EXCHANGES_PER_POINT = 40
# Empirical: the exchanges stop when the error is within this share of its lower bound.
RELATIVE_GAP = 1e-7
# Derived: they also stop within this distance of it, which is a few roundings of a value near 1.
ABSOLUTE_GAP = 1e-15


@dataclass(frozen=True)
class Minimax:
    polynomial: Chebyshev  # On [0, 1].
    # An error that it makes with alternating signs at degree + 2 points. No polynomial of its degree can do
    # better at all of them (de la Vallée Poussin).
    levelled: float


def best_polynomial(u: Array, y: Array, degree: int) -> Minimax:
    """The best polynomial at the points (u, y). `u` is sorted, in [0, 1], with at least degree + 2 distinct values."""
    basis, count = chebvander(2 * u - 1, degree), degree + 2
    signs = (-1.0) ** np.arange(count)
    # Chebyshev points less the last. On a symmetric reference, an even or odd target would have a levelled error of 0.
    first = np.searchsorted(u, np.sin(np.linspace(0, np.pi / 2, count + 1)[:-1]) ** 2)
    reference = np.maximum.accumulate(np.minimum(first - np.arange(count), len(u) - count)) + np.arange(count)
    best, least, levelled = np.zeros(degree + 1), np.inf, 0.0
    for _ in range(MOST_EXCHANGES_PER_POINT * count):
        solution = np.linalg.lstsq(np.column_stack([basis[reference], signs]), y[reference], rcond=RANK_CUTOFF)[0]
        residuals = y - basis @ solution[:-1]
        alternating = signs * np.copysign(1, solution[-1])
        levelled = max(levelled, float((alternating * residuals[reference]).min()))
        worst = int(np.abs(residuals).argmax())
        if abs(residuals[worst]) < least:
            best, least = solution[:-1], abs(residuals[worst])
        if least <= levelled * (1 + RELATIVE_GAP) + ABSOLUTE_GAP or worst in reference:
            break
        place, sign = int(np.searchsorted(reference, worst)), np.sign(residuals[worst])
        if place == 0 and sign != alternating[0]:
            reference = np.append(worst, reference[:-1])
        elif place == count and sign != alternating[-1]:
            reference = np.append(reference[1:], worst)
        else:
            reference[place if place < count and sign == alternating[place] else place - 1] = worst
    return Minimax(Chebyshev(best, [0, 1]), levelled)
