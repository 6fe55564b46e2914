"""The best polynomial in sup norm: by Remez's exchange for a function, and by a linear program for data."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.polynomial.chebyshev import chebvander

from approxlab.arrays import Array

MOST_ROUNDS = 30  # Empirical: 100,000 noisy points take under ten.
ADDED_EACH_ROUND = 200  # Empirical: a program with this many more constraints still takes milliseconds.


@dataclass(frozen=True)
class Minimax:
    polynomial: Chebyshev  # On [0, 1].
    # An error that it makes with alternating signs at degree + 2 points. No polynomial of its degree can do
    # better at all of them (de la Vallée Poussin).
    levelled: float


def best_polynomial(u: Array, y: Array, degree: int) -> Minimax:
    """`u` is sorted, in [0, 1], and has at least degree + 2 distinct points."""
    basis, count = chebvander(2 * u - 1, degree), degree + 2
    signs = (-1.0) ** np.arange(count)
    # Not symmetric, or an even or odd target would be interpolated and the first level would be 0.
    first = np.searchsorted(u, np.sin(np.linspace(0, np.pi / 2, count + 1)[:-1]) ** 2)
    reference = np.maximum.accumulate(np.minimum(first - np.arange(count), len(u) - count)) + np.arange(count)
    best, least, levelled = np.zeros(degree + 1), np.inf, 0.0
    for _ in range(40 * count):
        solution = np.linalg.lstsq(np.column_stack([basis[reference], signs]), y[reference], rcond=1e-15)[0]
        residuals = y - basis @ solution[:-1]
        alternating = signs * np.copysign(1, solution[-1])
        levelled = max(levelled, float((alternating * residuals[reference]).min()))
        worst = int(np.abs(residuals).argmax())
        if abs(residuals[worst]) < least:
            best, least = solution[:-1], abs(residuals[worst])
        if least <= levelled * (1 + 1e-7) + 1e-15 or worst in reference:
            break
        place, sign = int(np.searchsorted(reference, worst)), np.sign(residuals[worst])
        if place == 0 and sign != alternating[0]:
            reference = np.append(worst, reference[:-1])
        elif place == count and sign != alternating[-1]:
            reference = np.append(reference[1:], worst)
        else:
            reference[place if place < count and sign == alternating[place] else place - 1] = worst
    return Minimax(Chebyshev(best, [0, 1]), levelled)


def polynomials_at(u: Array, degree: int) -> Array:
    """Orthonormal columns that span the polynomials at these points of [0, 1], by Arnoldi's iteration.

    Any fixed basis, Chebyshev's included, loses its rank in float64 where the points cluster.
    """
    columns = np.empty((min(degree + 1, len(np.unique(u))), len(u)))
    columns[0] = len(u) ** -0.5
    for k in range(1, len(columns)):
        column = (2 * u - 1) * columns[k - 1]
        for _ in range(2):  # Gram–Schmidt needs a second pass to be orthogonal in float64.
            column -= (columns[:k] @ column) @ columns[:k]
        columns[k] = column / (np.linalg.norm(column) or 1.0)
    return columns.T


def best_values(u: Array, y: Array, degree: int, norm: str) -> Array:
    """At data points, the values of the polynomial with the least error in `norm`. The u may repeat.

    Remez's exchange needs one value at each u. So for sup this solves a linear program on some of the points, and
    adds those that it then misses, until it misses none.
    """
    basis = polynomials_at(u, degree)
    values: Array = basis @ (basis.T @ y)
    # The program corrects that least-squares fit, in units of its error, so its tolerance is relative to the error.
    if norm == "sup" and (scale := float(np.abs(y - values).max())):
        values += scale * basis @ _least_worst(basis, (y - values) / scale)
    return values


def _least_worst(basis: Array, y: Array) -> Array:
    """The weights that minimise the greatest |basis·weights − y|."""
    from scipy.optimize import linprog  # It is slow to import, and few requests need it.

    n, k = basis.shape
    active = np.unique(np.linspace(0, n - 1, ADDED_EACH_ROUND).astype(int))
    tries = [np.zeros(k)]
    for _ in range(MOST_ROUNDS):
        rows, ones = basis[active], np.ones((len(active), 1))
        result = linprog(
            np.append(np.zeros(k), 1.0),
            A_ub=np.block([[rows, -ones], [-rows, -ones]]),
            b_ub=np.append(y[active], -y[active]),
            bounds=(None, None),
        )
        if result.status != 0 or result.x is None:
            break
        tries.append(result.x[:k])
        misses = np.abs(basis @ result.x[:k] - y)
        missed = np.setdiff1d(np.flatnonzero(misses > result.x[k] + 1e-9), active)
        if not len(missed):
            break
        active = np.union1d(active, [*missed[:: len(missed) // ADDED_EACH_ROUND + 1], misses.argmax()])
    return min(tries, key=lambda weights: float(np.abs(basis @ weights - y).max()))
