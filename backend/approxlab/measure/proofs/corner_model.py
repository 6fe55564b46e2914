"""A rigorous bound on |f − g| over boxes, from their corners. It suits every network, and is of second order.

f lies under a convex function and over a concave one, and g within its sag of the multilinear function through its
corners. The differences are convex or concave along each axis, so their extremes are at corners.
"""

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.proofs.affine_forms import Plane
from approxlab.measure.proofs.box_bounds import BoxBounds, target_at
from approxlab.rigorous.enclosures.interval import TINY, Interval
from approxlab.rigorous.on_boxes import AxisSeries, half_sides
from approxlab.targets.boxes import corners_of
from approxlab.targets.field import Field

# Empirical: in more variables than this a box has too many corners, and its centre stands in for them.
MOST_AXES = 6


def plane_bounds(field: Field, plane: Plane, series: AxisSeries, lo: Array, hi: Array) -> BoxBounds:
    """For a network that is known by its plane."""
    tilt = np.abs(plane.slopes)
    summing = (lo.shape[1] + 4) * EPS * (np.abs(plane.value) + tilt.sum(axis=1))
    radius, rounding = plane.radius + summing, plane.rounding + summing
    if field.dimension > MOST_AXES:
        return _from_centre(field, plane, radius, series, (lo + hi) / 2)
    corners = corners_of(lo, hi)
    t = (corners - ((lo + hi) / 2)[:, None]) / (half_sides(lo, hi) + TINY)[:, None]
    middle = plane.value[:, None] + np.einsum("bkd,bd->bk", t, plane.slopes)
    network = Interval(middle - radius[:, None], middle + radius[:, None])
    target, blame = target_at(field, corners), (plane.blame, plane.blame)
    return corner_bounds(network, network, target, series, corners, blame, tilt, rounding)


def corner_bounds(
    envelope: Interval,
    network: Interval,
    target: Interval,
    series: AxisSeries,
    corners: Array,
    blame: tuple[Array, Array],
    tilt: Array,
    rounding: Array,
) -> BoxBounds:
    """The first three are given at each corner: the functions that f lies between, f itself, and g.

    `blame` is what each axis adds to the upper of those two functions, and takes from the lower.
    """
    (below, above), rows = series.sag, np.arange(len(corners))
    margin = 1 + (corners.shape[2] + 2) * EPS

    def side(gaps: Array, sag: Array, by_range: Array) -> tuple[Array, Array]:
        gap = gaps.max(axis=1)
        by_corners = gap + 2 * EPS * np.abs(gap) + margin * sag.sum(axis=1)
        needs = np.where((by_corners <= by_range)[:, None], sag, np.minimum(sag, tilt + series.magnitude(1)) + tilt)
        return np.fmin(np.fmin(by_corners, by_range), np.inf), needs

    over, over_needs = side(envelope.hi - target.lo, below, envelope.hi.max(axis=1) - series.range.lo)
    under, under_needs = side(target.hi - envelope.lo, above, series.range.hi - envelope.lo.min(axis=1))
    shown = np.fmax(np.fmax(network.lo - target.hi, target.lo - network.hi), -np.inf)
    best, blur = shown.argmax(axis=1), np.fmin.reduce(target.hi - target.lo, axis=1)
    return BoxBounds(
        upper=np.maximum(over, under) * margin,
        rounding=rounding + blur,
        needs=np.where((over > under)[:, None], blame[0] + over_needs, blame[1] + under_needs),
        height=shown[rows, best],
        place=corners[rows, best],
    )


def _from_centre(field: Field, plane: Plane, radius: Array, series: AxisSeries, centre: Array) -> BoxBounds:
    """The mean value theorem, or else the two ranges."""
    target, tilt = target_at(field, centre), np.abs(plane.slopes).sum(axis=1)
    moves = np.abs(plane.slopes - series.mid[0]) + series.rad[0]
    by_slopes = np.maximum(plane.value - target.lo, target.hi - plane.value) + moves.sum(axis=1)
    by_ranges = np.maximum(plane.value - series.range.lo, series.range.hi - plane.value) + tilt
    return BoxBounds(
        upper=np.fmin((np.fmin(by_slopes, by_ranges) + radius) * (1 + (centre.shape[1] + 4) * EPS), np.inf),
        rounding=radius - plane.radius + plane.rounding + (target.hi - target.lo),
        needs=plane.blame + moves,
        height=np.fmax(np.maximum(plane.value - target.hi, target.lo - plane.value) - radius, -np.inf),
        place=centre,
    )
