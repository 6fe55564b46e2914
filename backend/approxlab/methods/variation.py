"""The measure dg, or dg′, that `sample` draws from, as masses on fine cells. A jump is just a very short cell."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from approxlab.arrays import Array, equidistribute
from approxlab.targets.curve import Curve

CELLS = 16_384


@dataclass(frozen=True, eq=False)
class Variation:
    edges: Array
    masses: Array  # Signed.
    start: float  # g or g′ at the left end.
    relu: bool
    has_atoms: bool

    @property
    def total(self) -> float:
        return float(np.abs(self.masses).sum())

    def chances(self, uniform: bool) -> Array:
        sizes = np.diff(self.edges) if uniform or not self.total else np.abs(self.masses)
        chances: Array = sizes / sizes.sum()
        return chances

    def at_quantiles(self, quantiles: Array, chances: Array) -> tuple[Array, Array]:
        """The place b at each quantile of these chances, and the weight that makes its node unbiased."""
        running = np.append(0.0, np.cumsum(chances))
        quantiles = np.minimum(quantiles, 1 - 1e-12) * running[-1]
        cell = np.searchsorted(running, quantiles, "right") - 1
        along = np.minimum((quantiles - running[cell]) / chances[cell], 1)
        return self.edges[cell] + along * np.diff(self.edges)[cell], self.masses[cell] / chances[cell]

    def density(self, uniform: bool) -> dict[str, list[float]]:
        """A histogram of the chances, to draw."""
        edges = np.linspace(self.edges[0], self.edges[-1], 241)
        running = np.interp(edges, self.edges, np.append(0.0, np.cumsum(self.chances(uniform))))
        return {
            "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
            "y": (np.diff(running) / np.diff(edges)).tolist(),
        }


@lru_cache(maxsize=8)
def variation_of(curve: Curve, relu: bool) -> Variation:
    x = np.union1d(curve.x, np.linspace(curve.lo, curve.hi, CELLS // 8))
    x, level = _level(curve, x, relu)
    finer = np.clip(equidistribute(x, np.abs(np.diff(level)), CELLS // (4 if relu else 2)), curve.lo, curve.hi)
    x, level = _level(curve, np.union1d(x, finer), relu)
    masses = np.diff(level)
    if np.abs(masses).sum() <= (1e-14 * np.abs(level).max() if relu else 0):
        masses = 0 * masses
    spots = curve.spots
    across = np.diff(
        np.interp([spots.left - 1e-13 * curve.length, spots.right + 1e-13 * curve.length], x, level), axis=0
    )
    kinked = relu and math.isinf(curve.regularity.bend.energy) and (np.abs(across) > 1e-4 * np.abs(masses).sum()).any()
    return Variation(x, masses, float(level[0]), relu, bool(kinked) or len(curve.jumps) > 0)


def _level(curve: Curve, x: Array, relu: bool) -> tuple[Array, Array]:
    if not relu:
        return x, curve(x)
    slopes = curve.function.derivatives(x, 1)[1]
    # On a kink itself the slope is either side's, or neither; the points beside it carry the change.
    inside = np.searchsorted(curve.spots.left, x, "right") > np.searchsorted(curve.spots.right, x, "left")
    narrow = (
        np.append(curve.spots.right - curve.spots.left, 0)[np.searchsorted(curve.spots.right, x)] < 1e-9 * curve.length
    )
    known = np.isfinite(slopes) & ~(inside & narrow)
    nudged = np.clip(
        np.append(curve.spots.left, curve.spots.right) + np.repeat([-1, 1], len(curve.spots)) * _nudge(curve),
        curve.lo,
        curve.hi,
    )
    nudged = nudged[(nudged > curve.lo) & (nudged < curve.hi)]
    places, index = np.unique(np.append(x[known], nudged), return_index=True)
    values = np.nan_to_num(np.append(slopes[known], curve.function.derivatives(nudged, 1)[1]))[index]
    x = np.union1d(places, curve.domain[0])
    return x, np.interp(x, places, values)


def _nudge(curve: Curve) -> float:
    return float(max(1e-14 * curve.length, 16 * np.spacing(np.abs(curve.domain).max())))


@lru_cache(maxsize=16)
def expected_l2(variation: Variation, scheme: str, n: int) -> float:
    """The exact root mean square l2 error: the sum over the nodes of E‖X‖² − ‖EX‖²."""
    if not (total := variation.total):
        return 0.0
    chances = variation.chances(scheme == "uniform")
    if scheme == "stratified":
        each = max(32, 65_536 // n)
        b, weights = variation.at_quantiles((np.arange(n * each) + 0.5) / (n * each), chances)
        return (
            total * math.sqrt(_variance(variation, b.reshape(n, each), weights.reshape(n, each) / total, 1 / each)) / n
        )
    drawn = chances > 0
    b = (variation.edges[:-1] + variation.edges[1:])[drawn] / 2
    weights = variation.masses[drawn] / chances[drawn] / total
    return total * math.sqrt(_variance(variation, b[None], weights[None], chances[drawn]) / n)


def _variance(variation: Variation, b: Array, weights: Array, chances: Array | float) -> float:
    """Each row is one random node: its possible places in order, and its weight at each.

    With r the share of the interval to the right of b, two nodes with r ≥ s have the inner product s if they are
    steps, and L²(r·s²/2 − s³/6) if they are ReLUs. Both split into products, so running sums do the double sum.
    """
    length = variation.edges[-1] - variation.edges[0]
    r, masses = (variation.edges[-1] - b) / length, weights * chances

    def before(terms: Array) -> Array:
        return 2 * np.cumsum(terms, axis=1) - terms

    if variation.relu:
        own, pairs = r**3 / 3, before(masses * r) * r**2 / 2 - before(masses) * r**3 / 6
    else:
        own, pairs = r, before(masses) * r
    return max(0.0, float((masses * (weights * own - pairs)).sum())) * (float(length) ** 2 if variation.relu else 1)
