"""The constant or the plane of least greatest error at some points, by linear programming on the worst of them."""

import numpy as np

from approxlab.arrays import Array

# Empirical: in each exchange, so many points for each unknown join the programme.
POINTS_PER_UNKNOWN = 4
# Empirical: there are at most so many exchanges, and fewer where exchanges × unknowns² would pass the second number.
MOST_EXCHANGES, EXCHANGE_WORK = 12, 2_500
# Empirical: a point counts as outside the band only if it is outside by more than this.
SLACK = 1e-9


def minimax_affine(columns: Array, y: Array) -> tuple[Array, float]:
    """The weights of `columns`, which has one row for each point, and an error that no weights can beat."""
    from scipy.optimize import linprog  # It is slow to import, and one variable never needs it.

    unknowns = columns.shape[1]
    weights, least, chosen = np.linalg.lstsq(columns, y)[0], 0.0, np.zeros(len(y), dtype=bool)
    best, best_error = weights, np.inf
    for left in range(min(EXCHANGE_WORK // unknowns**2, MOST_EXCHANGES), -1, -1):
        residuals = columns @ weights - y
        if (error := np.abs(residuals).max()) < best_error:
            best, best_error = weights, error
        if not left or error <= least + SLACK:
            break
        order, count = np.argsort(residuals), POINTS_PER_UNKNOWN * unknowns // 2
        chosen[order[:count]] = chosen[order[-count:]] = True
        signed = np.vstack([columns[chosen], -columns[chosen]])
        constraints = np.column_stack([signed, -np.ones(len(signed))])
        result = linprog(np.eye(unknowns + 1)[-1], constraints, np.append(y[chosen], -y[chosen]), bounds=(None, None))
        if result.x is None:
            break
        weights, least = result.x[:-1], float(result.x[-1])
    return best, least
