"""The best polynomial for data, where one u may have several values: by least squares, or by a linear program."""

import numpy as np

from approxlab.arrays import Array

# Empirical: there are at most so many rounds. Even 100,000 noisy points take under ten.
MOST_ROUNDS = 30
# Empirical: each round adds so many constraints, with which a program still takes milliseconds.
ADDED_EACH_ROUND = 200
# Empirical: a point that exceeds the program's error by less than this counts as met.
CONSTRAINT_SLACK = 1e-9


def polynomials_at(u: Array, degree: int) -> Array:
    """Orthonormal columns that span the polynomials at these points of [0, 1], by Arnoldi's iteration.

    This is "Vandermonde with Arnoldi" (Brubeck, Nakatsukasa and Trefethen 2021).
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
        values += scale * basis @ _minimax_weights(basis, (y - values) / scale)
    return values


def _minimax_weights(basis: Array, y: Array) -> Array:
    """The weights that minimise the greatest |basis·weights − y|, by constraint generation."""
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
        missed = np.setdiff1d(np.flatnonzero(misses > result.x[k] + CONSTRAINT_SLACK), active)
        if not len(missed):
            break
        active = np.union1d(active, [*missed[:: len(missed) // ADDED_EACH_ROUND + 1], misses.argmax()])
    return min(tries, key=lambda weights: float(np.abs(basis @ weights - y).max()))
