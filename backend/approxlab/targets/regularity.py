"""How rough a curve is: the constants that the theorems ask for, taken from the curve itself."""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, Mask, subdivide
from approxlab.formula import Formula
from approxlab.singularities.shells import Shells
from approxlab.singularities.spots import Spots


@dataclass(frozen=True)
class Sizes:
    """Three sizes of one derivative h. Each is infinite if it is known to be, and NaN if it is not known."""

    peak: float  # max |h|
    total: float  # ∫|h|, with a point mass wherever the function below it jumps
    energy: float  # ∫h²

    def with_point_masses(self) -> "Sizes":
        return Sizes(math.inf, self.total, math.inf)


ENDLESS = Sizes(math.inf, math.inf, math.inf)
UNKNOWN = Sizes(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Regularity:
    slope: Sizes  # The Lipschitz constant, the total variation, and ∫g′².
    bend: Sizes  # The curvature, the variation of the slope, and ∫g″².


def regularity_of(
    formula: Formula, x: Array, y: Array, spots: Spots, jumps: bool, doubtful: Mask, noise: float
) -> Regularity:
    """`x` holds every extremum of g, g′ and g″, except in the `doubtful` cells."""
    with np.errstate(all="ignore"):
        _, slopes, bends = formula.derivatives(subdivide(x, 2), 2)
        bounds = np.zeros((3, len(doubtful)))
        if doubtful.any():
            bounds[:, doubtful] = formula.enclose(x[:-1][doubtful], x[1:][doubtful], 2).coefficients.magnitude
        slope, bend = _on_grid(x, y, slopes, bounds[1]), _on_grid(x, slopes[::2], bends, 2 * bounds[2])
        if not len(spots):
            return Regularity(slope, bend)

        shells = Shells(spots, x[0], x[-1], np.ones(len(spots), dtype=bool))
        _, near_slopes, near_bends = formula.derivatives(shells.x.ravel(), 2)
        bounded = np.isfinite(formula.enclose(spots.left, spots.right, 1).coefficients.magnitude[1])
        kinked = _has_kink(formula, spots, np.nanmax(np.abs(slopes), initial=0.0))
        slope = _near_spots(slope, shells, near_slopes * ~bounded[shells.spot].repeat(shells.points_a_side))
        bend = _near_spots(bend, shells, near_bends)
    if jumps:
        slope = slope.with_point_masses()
    if math.isinf(slope.peak):
        return Regularity(slope, ENDLESS)
    # It may rise faster between two floats than at either, as x^1e-300 does at 0; or hide a jump in a wide spot.
    rises = np.abs(np.diff(y)) > 2 * slope.peak * np.diff(x) + 1e3 * noise + 1e-6 * np.ptp(y)
    if rises.any() or (~spots.continuous & (spots.right - spots.left > 1e-6 * np.ptp(x))).any():
        return Regularity(UNKNOWN, UNKNOWN)
    return Regularity(slope, bend.with_point_masses() if kinked else bend)


def _on_grid(x: Array, level: Array, h: Array, bounds: Array) -> Sizes:
    """`level` is a function on the grid, and h its derivative there and at the midpoints between."""
    widths = np.diff(x)
    total = np.abs(np.diff(level[np.isfinite(level)])).sum()
    energy = np.nansum(widths * (h[:-2:2] ** 2 + 4 * h[1::2] ** 2 + h[2::2] ** 2) / 6)
    peak = max(np.nanmax(np.abs(h), initial=0.0), bounds.max())
    return Sizes(
        float(peak) if np.isfinite(peak) else math.nan,
        float(total) if widths @ bounds <= 1e-3 * total else math.nan,
        float(energy) if widths @ bounds**2 <= 1e-3 * energy < math.inf else math.nan,
    )


def _near_spots(sizes: Sizes, shells: Shells, h: Array) -> Sizes:
    unbounded = shells.peak_diverges(h)
    # A bounded monotone function has finite variation, however slowly it settles.
    if (unbounded & shells.integral_diverges(h) & shells.changes_sign(h)).any():
        return ENDLESS
    return Sizes(
        math.inf if unbounded.any() else sizes.peak,
        sizes.total,
        math.inf if (unbounded & shells.integral_diverges(h**2)).any() else sizes.energy,
    )


def _has_kink(formula: Formula, spots: Spots, steepest: float) -> bool:
    """Whether the slope breaks at a spot: its change there does not shrink as the window does."""
    inside = spots[(spots.left < spots.centre) & (spots.centre < spots.right)]
    width = inside.right - inside.left
    windows = np.array([[inside.left - k * width, inside.right + k * width] for k in (1, 1000)])
    slopes = formula.derivatives(windows.ravel(), 1)[1].reshape(windows.shape)
    narrow, wide = np.abs(slopes[:, 1] - slopes[:, 0])
    return bool(((narrow > 0.9 * wide) & (narrow > 1e-9 * steepest)).any())
