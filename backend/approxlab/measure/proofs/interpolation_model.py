"""A rigorous bound on |f − g| over boxes, of high order, for a network with curved nodes.

f − g is interpolated on a grid of n Chebyshev points a side, which keeps the cancellation between f and g and between
the nodes. Along axis i, counted from 0, that is off by at most Λ^i · 2^(1−n) times the n-th Taylor coefficient, where Λ
is the Lebesgue constant. A node, or a target, that is not smooth in a box is first replaced there by a plane.
"""

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.proofs.affine_forms import Plane
from approxlab.measure.proofs.bernstein import chebyshev_roots, lebesgue_constant, peaks_of
from approxlab.measure.proofs.box_bounds import BoxBounds, target_at
from approxlab.measure.proofs.layered_series import series_along
from approxlab.measure.proofs.smooth_network import smoothed
from approxlab.model.network import Network
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import TINY
from approxlab.rigorous.on_boxes import AxisSeries, half_sides
from approxlab.targets.field import Field

# Derived: this factor covers the rounding of the Chebyshev points, and of every sum of bounds here.
MARGIN = 1 + 1e-9
# Derived: a Chebyshev point stays inside its box if it is rounded by less than this share of a half-side.
MOST_MISPLACEMENT = 1e-3
# Empirical: a box is not interpolated if its remainder is above this share of the largest error found, as it would stay
# open anyway.
WORTH_A_GRID = 0.4
# Empirical: if rounding exceeds this share of the error, the network is evaluated in long double.
VISIBLE_ROUNDING = 1e-3
# Empirical: long double is used in up to this many variables, and costs this many times as much as float64.
MOST_LONG_AXES, LONG_COST = 3, 10


def interpolation_bounds(
    field: Field, network: Network, plane: Plane, lo: Array, hi: Array, nodes: int, reached: float, aim: float
) -> tuple[BoxBounds, int, int]:
    """The bounds, with the points that were evaluated and the Bernstein coefficients that were computed."""
    centre, half, d = (lo + hi) / 2, half_sides(lo, hi), field.dimension
    smooth, series = smoothed(network, plane, lo, hi, nodes), field.on_boxes.along_axes(lo, hi, nodes)
    is_rough = ~np.isfinite(series.rad[-1]).all(axis=1)
    level, tilt, strays = _plane_through_target(field, series, centre)
    level, tilt, strays = level * is_rough, tilt * is_rough[:, None], np.where(is_rough[:, None], strays, 0.0)

    lebesgue, remainders, slopes = lebesgue_constant(nodes), np.zeros(lo.shape), np.zeros(lo.shape)
    for axis in range(d):
        own = series_along(network, smooth.own, half * (np.arange(d) == axis), nodes)
        mid, rad = series.mid[..., axis] * ~is_rough, np.where(is_rough, 0.0, series.rad[..., axis])
        mid[0] += tilt[:, axis]
        sizes = (own + -Balls(mid, rad)).magnitude
        remainders[:, axis], slopes[:, axis] = lebesgue**axis * 2.0 ** (1 - nodes) * sizes[-1], sizes[0]
    misplaced = EPS * (np.abs(centre) / half + 1)
    # A rough target's plane is evaluated at the true roots, so only the network feels their rounding.
    noise, magnification = (misplaced * (slopes + np.abs(tilt))).sum(axis=1), lebesgue**d
    is_long = d <= MOST_LONG_AXES and bool(magnification * np.median(smooth.rounding) > VISIBLE_ROUNDING * reached)
    noise += smooth.long_rounding if is_long else smooth.rounding
    remainder = remainders.sum(axis=1)
    slack = remainder + smooth.distance + strays.sum(axis=1)

    needs = remainder[:, None] * (remainders / (remainder[:, None] + TINY)) ** (2 / nodes) + strays
    needs += smooth.distance[:, None] * plane.blame / (plane.blame.sum(axis=1, keepdims=True) + TINY)
    bounds = BoxBounds(np.full(len(lo), np.inf), magnification * noise, needs, np.full(len(lo), -np.inf), centre.copy())
    worthwhile = np.maximum(remainder / WORTH_A_GRID, slack / aim) <= reached + bounds.rounding / WORTH_A_GRID
    worthwhile &= (misplaced < MOST_MISPLACEMENT).all(axis=1)
    if not len(rows := np.flatnonzero(worthwhile & np.isfinite(slack + noise))):
        return bounds, 0, 0

    t = chebyshev_roots(nodes)[np.indices([nodes] * d).reshape(d, -1).T]
    points = centre[rows, None] + half[rows, None] * t
    heights, blur = level[rows, None] + tilt[rows] @ t.T, np.zeros(len(rows))
    if (exact := ~is_rough[rows]).any():
        target = target_at(field, points[exact])
        heights[exact], blur[exact] = (target.lo + target.hi) / 2, (target.hi - target.lo).max(axis=1) / 2
    errors = smooth.values(rows, points, is_long) - heights
    evaluated = errors.size * (LONG_COST if is_long else 1)
    blur += EPS * (np.abs(errors) + np.abs(heights)).max(axis=1)
    blur += (d + 1) * EPS * (np.abs(level) + np.abs(tilt).sum(axis=1))[rows]
    bounds.rounding[rows] += magnification * blur
    known = np.isfinite(bounds.rounding[rows])
    if not len(rows := rows[known]):
        return bounds, evaluated, 0
    rounding, grids = bounds.rounding[rows], errors[known].reshape(-1, *[nodes] * d)
    peaks = peaks_of(grids, slack[rows], max(reached, float(rounding.min())), aim)
    bounds.upper[rows] = (peaks.bound + slack[rows] + rounding) * MARGIN
    bounds.height[rows] = peaks.height - slack[rows]
    bounds.place[rows] += half[rows] * peaks.place
    np.clip(bounds.place, lo, hi, out=bounds.place)
    return bounds, evaluated, peaks.work


def _plane_through_target(field: Field, series: AxisSeries, centre: Array) -> tuple[Array, Array, Array]:
    """Its value at the centre, its slopes, and by axis how far g strays from it. It is level if that is nearer."""
    at_centre, (whole, d) = target_at(field, centre), (series.range, centre.shape[1])
    spread, blur = ((each.hi - each.lo) / 2 + EPS * each.magnitude for each in (whole, at_centre))
    sloping = series.rad[0].sum(axis=1) + blur < spread
    moves = series.magnitude(1) + TINY
    shares = np.nan_to_num(moves / moves.sum(axis=1, keepdims=True), nan=1.0)
    return (
        np.nan_to_num(np.where(sloping, at_centre.lo + at_centre.hi, whole.lo + whole.hi) / 2),
        series.mid[0] * sloping[:, None],
        np.where(sloping[:, None], series.rad[0] + blur[:, None] / d, spread[:, None] * shares),
    )
