"""The measure that `sample` draws from: dg for steps, or dg′ for ReLUs.

It is held as the change of g, or of g′, across each of many fine cells. A jump or a kink is then just a very short
cell with a large mass (an atom), and needs no special case.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from approxlab.arrays import Array, equidistribute
from approxlab.methods.sample.details import Density
from approxlab.targets.curve import Curve

# The constants below are empirical.
# The density's cells have this many evenly spaced edges, besides the curve's own points.
EVEN_POINTS = 2_048
# They have this many further edges, placed so that the cells have equal masses.
EQUAL_MASS_POINTS = {"step": 8_192, "relu": 4_096}
# The density is drawn as a histogram with this many bins.
HISTOGRAM_BINS = 240
# No quantile is taken above this, as a quantile of 1 would fall beyond the last cell.
LAST_QUANTILE = 1 - 1e-12
# If g′ varies in all by less than this share of the largest slope, g is a straight line.
SLOPE_ROUNDING = 1e-14
# A change of slope at one place counts as a point mass only above this share of the total mass.
LEAST_KINK = 1e-4
# A singular interval narrower than this share of the domain is taken as one point.
KINK_WIDTH = 1e-9
# A kink's two slopes are taken this share of the domain to each side of it.
BESIDE_A_KINK = 1e-14
# A kink's mass is gathered from this share of the domain to each side of it.
ACROSS_A_KINK = 1e-13
# Far from 0 floats are sparse, so the slopes are taken at least this many floats away.
FLOATS_BESIDE_A_KINK = 16


@dataclass(frozen=True, eq=False)
class Variation:
    edges: Array
    masses: Array  # The signed change of g, or of g′, across each cell.
    start: float  # g or g′ at the left end.
    relu: bool
    has_atoms: bool

    @property
    def total(self) -> float:
        """Z = ∫|g′| for steps, or Z₂ = ∫|g″| for ReLUs."""
        return float(np.abs(self.masses).sum())

    def probabilities(self, uniform: bool) -> Array:
        """The probability of each cell: in proportion to its length if `uniform`, and else to the size of its mass."""
        sizes = np.diff(self.edges) if uniform or not self.total else np.abs(self.masses)
        probabilities: Array = sizes / sizes.sum()
        return probabilities

    def at_quantiles(self, quantiles: Array, probabilities: Array) -> tuple[Array, Array]:
        """Inverse transform sampling: the place b at each quantile, and the weight that makes its node unbiased."""
        cumulative = np.append(0.0, np.cumsum(probabilities))
        quantiles = np.minimum(quantiles, LAST_QUANTILE) * cumulative[-1]
        cell = np.searchsorted(cumulative, quantiles, "right") - 1
        along = np.minimum((quantiles - cumulative[cell]) / probabilities[cell], 1)
        return self.edges[cell] + along * np.diff(self.edges)[cell], self.masses[cell] / probabilities[cell]

    def density(self, uniform: bool) -> Density:
        """The probabilities as a histogram with even bins, for plotting."""
        edges = np.linspace(self.edges[0], self.edges[-1], HISTOGRAM_BINS + 1)
        cumulative = np.interp(edges, self.edges, np.append(0.0, np.cumsum(self.probabilities(uniform))))
        return Density(x=((edges[:-1] + edges[1:]) / 2).tolist(), y=(np.diff(cumulative) / np.diff(edges)).tolist())


@lru_cache(maxsize=8)
def variation_of(curve: Curve, relu: bool) -> Variation:
    def tabulated(x: Array) -> tuple[Array, Array]:
        return _slopes(curve, x) if relu else (x, curve(x))

    x, values = tabulated(np.union1d(curve.x, np.linspace(curve.lo, curve.hi, EVEN_POINTS)))
    finer = equidistribute(x, np.abs(np.diff(values)), EQUAL_MASS_POINTS["relu" if relu else "step"])
    x, values = tabulated(np.union1d(x, np.clip(finer, curve.lo, curve.hi)))
    masses = np.diff(values)
    if np.abs(masses).sum() <= (SLOPE_ROUNDING * np.abs(values).max() if relu else 0):
        masses = 0 * masses
    has_atoms = len(curve.jumps) > 0 or (relu and _has_kink(curve, x, values, float(np.abs(masses).sum())))
    return Variation(x, masses, float(values[0]), relu, has_atoms)


def _has_kink(curve: Curve, x: Array, slopes: Array, total: float) -> bool:
    singular, margin = curve.singular, ACROSS_A_KINK * curve.length
    turns = np.diff(np.interp([singular.left - margin, singular.right + margin], x, slopes), axis=0)
    return math.isinf(curve.regularity.bend.energy) and bool((np.abs(turns) > LEAST_KINK * total).any())


def _slopes(curve: Curve, x: Array) -> tuple[Array, Array]:
    """Points, and g′ at each. The slope on a kink is ambiguous, so such a point gives way to one on each side."""
    slopes, left, right = curve.function.derivatives(x, 1)[1], curve.singular.left, curve.singular.right
    inside = np.searchsorted(left, x, "right") > np.searchsorted(right, x, "left")
    narrow = np.append(right - left, 0)[np.searchsorted(right, x)] < KINK_WIDTH * curve.length
    known = np.isfinite(slopes) & ~(inside & narrow)
    offset = max(BESIDE_A_KINK * curve.length, FLOATS_BESIDE_A_KINK * np.spacing(np.abs(curve.domain).max()))
    beside = np.append(left - offset, right + offset)
    beside = beside[(beside > curve.lo) & (beside < curve.hi)]
    places, index = np.unique(np.append(x[known], beside), return_index=True)
    values = np.nan_to_num(np.append(slopes[known], curve.function.derivatives(beside, 1)[1]))[index]
    x = np.union1d(places, curve.domain[0])
    return x, np.interp(x, places, values)
