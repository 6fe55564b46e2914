"""The few points from which anyone can verify a floor for ReLUs or steps on a continuous curve."""

from itertools import combinations

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.floors.lines import line_cells
from approxlab.measure.floors.optima import crossings
from approxlab.targets.curve import Curve


def triples(curve: Curve, corners: int) -> Array:
    """For each cell of the ReLU floor, the three points that a line fits worst. It fits all the others as well."""
    cells = np.sort(line_cells(curve, corners)[1])
    choices, rows = np.array(list(combinations(range(cells.shape[1]), 3))), []
    for x, y in zip(cells, curve(cells.ravel()).reshape(cells.shape), strict=True):
        (a, b, c), (at_a, at_b, at_c) = x[choices].T, y[choices].T
        distinct = (a < b) & (b < c)
        sag = np.abs(at_b - at_a - (at_c - at_a) * ((b - a) / np.where(distinct, c - a, 1.0)))
        rows.append(x[choices[np.where(distinct, sag, -1.0).argmax()]])
    return np.array(rows)


def pairs(curve: Curve, steps: int, floor: float) -> Array:
    """Up to `steps` + 1 pairs of points in order, each ending as soon as g has moved by twice the floor."""
    height, rows = 2 * (floor + curve.value_error), list[tuple[float, float]]()
    x, y = curve.x, curve.y
    while len(rows) <= steps:
        beyond = np.flatnonzero(np.maximum.accumulate(y) - np.minimum.accumulate(y) >= height)
        if not len(beyond):
            break
        end = beyond[0]
        rises = y[end] > y[end - 1]
        start = y[:end].argmin() if rises else y[:end].argmax()
        level = y[start : start + 1] + (height if rises else -height)
        reached = crossings(curve, x[end - 1 : end], x[end : end + 1], level)
        rows.append((x[start], reached[0]))
        x, y = np.append(reached, x[end:]), np.append(curve(reached), y[end:])
    return np.array(rows)
