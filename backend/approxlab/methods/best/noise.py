"""How noisy data of one variable are, judged without a fit, by differences (Hall, Kay and Titterington 1990).

A divided difference of order k is 0 for any polynomial of a lower degree. So for a smooth function it falls quickly as
k rises, while for noise, once it is normalised, it keeps the noise's standard deviation.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from approxlab.solvers.weighted_points import WeightedPoints

MEDIAN_SIZE = 0.6745  # Derived: the median of |z| for a standard normal z.
# The rest is empirical.
LOW_ORDER, HIGH_ORDER = 4, 6
LEAST_POINTS = 10
MOST_FALL = 2.5  # Differences that fall by more from the low order to the high one come from a smooth function.


def noise_in(points: WeightedPoints) -> float:
    """An estimate of the noise's standard deviation. It is 0 if the points look smooth, or are too few to tell."""
    if len(points.u) < LEAST_POINTS:
        return 0.0
    low, high = (_usual_difference(points, order) for order in (LOW_ORDER, HIGH_ORDER))
    return high if low < MOST_FALL * high else 0.0


def _usual_difference(points: WeightedPoints, order: int) -> float:
    """The median passes over the few differences that span a kink or a jump."""
    u, y = (sliding_window_view(values, order + 1) for values in (points.u, points.y))
    u = (u - u[:, :1]) / (u[:, -1:] - u[:, :1])
    with np.errstate(all="ignore"):  # Where points all but coincide, a difference is lost, and counts as 0.
        factors = np.column_stack([1 / np.delete(u[:, [j]] - u, j, axis=1).prod(axis=1) for j in range(order + 1)])
        differences = (factors * y).sum(axis=1) / np.linalg.norm(factors, axis=1)
    return float(np.median(np.abs(np.nan_to_num(differences)))) / MEDIAN_SIZE
