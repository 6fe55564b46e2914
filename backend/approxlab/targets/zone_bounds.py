"""Bounds on a derivative h within the few floats around singular points, from their germs."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import EPS
from approxlab.rigorous.singularities.singularity import Singularity

# Empirical: two slopes within this many units in the last place make no kink that a fit in float64 could feel.
EQUAL_SLOPE_ULPS = 8


@dataclass(frozen=True)
class ZoneBounds:
    """Each bound is infinite if it is shown to be, and NaN if it is not known."""

    peak: float  # On |h|.
    attained: float  # A size that |h| comes to.
    total: float  # On ∫|h|, with a point mass wherever the function below h jumps.
    energy: float  # On ∫h².


def zone_bounds(points: Sequence[Singularity], order: int, least_jump: float | None = None) -> ZoneBounds:
    """For the derivative of that order. The function below it may jump by `least_jump` and count as continuous."""
    parts = [_on_side(point, order, index) for point in points for index in range(len(point.edges))]
    for point in points:
        step = _step_at(point, order - 1, least_jump)
        parts.append(ZoneBounds(math.inf, 0.0, step, math.inf) if step > 0 else ZoneBounds(step, 0.0, step, step))
    return ZoneBounds(
        _combined((part.peak for part in parts), max),
        max((part.attained for part in parts), default=0.0),
        _combined((part.total for part in parts), sum),
        _combined((part.energy for part in parts), sum),
    )


def is_unbounded(point: Singularity, order: int, least_jump: float | None = None) -> bool:
    """Whether the derivative of that order is shown to have no bound at the point."""
    return _step_at(point, order - 1, least_jump) > 0 or any(side and side.diverges for side in point.sides(order))


def _step_at(point: Singularity, order: int, least_jump: float | None) -> float:
    """How far the derivative of that order moves at the point itself. NaN if it has no limits there."""
    limits = point.limits(order)
    path = np.array(limits if order else [*limits[:1], point.value, *limits[1:]])
    rounding = EPS * float(np.abs(path).max())
    least = EQUAL_SLOPE_ULPS * rounding if least_jump is None else least_jump
    return 0.0 if np.ptp(path) <= least else float(np.abs(np.diff(path)).sum()) + 2 * len(path) * rounding


def _on_side(point: Singularity, order: int, index: int) -> ZoneBounds:
    h, below = point.sides(order)[index], point.sides(order - 1)[index]
    if not (h and below):
        return ZoneBounds(math.nan, 0.0, math.nan, math.nan)
    peak = math.inf if h.diverges else max(map(abs, h.values)) if h.bounded else math.nan
    if h.diverges and below.bounded:
        # Where h keeps its sign, ∫|h| is just how far the function below it moves.
        total = float(np.ptp(point.range_towards(order - 1, point.edges[index], 0.0)))
    else:
        total = h.integral(1)
    return ZoneBounds(peak, 0.0 if math.isnan(h.limit) else abs(h.limit), total, h.integral(2))


def _combined(bounds: Iterable[float], combine: Callable[[list[float]], float]) -> float:
    each = [0.0, *bounds]
    return math.inf if math.inf in each else math.nan if any(map(math.isnan, each)) else combine(each)
