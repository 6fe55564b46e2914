"""A rigorous bound on |f − g|, by branch and bound on Taylor models of the difference.

Coefficients at a box's centre keep the cancellation between f and g, the Bernstein form bounds that
polynomial, and interval arithmetic bounds the remainder. `docs/proofs.md` lists what this assumes.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import numpy as np

from approxlab.activations import STEP
from approxlab.arrays import EPS, Array, split_cells, subdivide
from approxlab.formula.balls import Balls
from approxlab.measure.enclosure import enclose_network
from approxlab.measure.knots import knots_of
from approxlab.network import Network
from approxlab.pacing import pause
from approxlab.targets.curve import Curve

AIM, PROMISE = 1.004, 1.018  # The bound over the error: where a box is done, and the most that is reported.
PARTS = 8  # Of a box, for the Bernstein form. That is much cheaper than smaller boxes.
BUDGET = 6_000_000  # Taylor coefficients, about a second's work


@dataclass(frozen=True)
class Proof:
    bound: float | None  # None if the budget ran out.
    witness: float | None = None  # A point with a larger error than the one that was measured.


def prove(curve: Curve, network: Network, measured: float) -> Proof:
    piecewise = all(layer.activation.straight for layer in network.layers[:-1])
    if not network.nodes and not (piecewise and all(layer.activation.continuous for layer in network.layers)):
        return Proof(None)
    order = (2 if network.layers[0].activation is STEP else 3) if piecewise else 7
    lo, hi = _first_boxes(curve, network, piecewise)
    bound, lower, witness, budget = 0.0, measured, None, float(BUDGET)
    loosest = math.inf
    with np.errstate(all="ignore"):
        while len(lo):
            pause()
            budget -= _cost(curve, network, lo, hi) * (order + 1) + BUDGET / 100
            if budget < 0:
                return Proof(max(bound, loosest) + curve.slack if loosest <= PROMISE * lower else None, witness)
            upper, at_centre, noise = _bounds(curve, network, lo, hi, order)
            if (certain := at_centre - noise).max() > lower:
                lower, witness = float(certain.max()), float(((lo + hi) / 2)[certain.argmax()])
            goal = AIM * lower + 3 * np.minimum(noise, np.median(noise) * 100) + 8 * curve.noise
            atomic = hi - lo <= np.maximum(2 * EPS * np.abs(lo), 1e-200 * curve.length)
            done = (upper <= goal) | atomic
            bound = max(bound, float(upper[done].max(initial=0.0)))
            if (upper[atomic] > 2 * goal[atomic]).any():
                return Proof(None, witness)
            loosest = float(upper[~done].max(initial=0.0))
            lo, hi = split_cells(
                lo[~done], hi[~done], int(np.clip(400 // max((~done).sum(), 1), 3, 12 if piecewise else 4))
            )
    return Proof(max(bound + curve.slack, measured), witness)


def _first_boxes(curve: Curve, network: Network, piecewise: bool) -> tuple[Array, Array]:
    """Boxes that keep every corner of f and every spot of g in a sliver of its own."""
    corners, _ = knots_of(network, curve.lo, curve.hi)
    margin = 16 * EPS * np.abs(corners) + 1e-30 * curve.length
    outline = curve.outline(curve.tolerance_for(96 if piecewise else 48))
    spots = curve.spots
    graded = spots.centre[:8, None] + np.outer([-1, 1], curve.length * np.geomspace(1e-14, 1e-2, 25)).ravel()
    points = [
        subdivide(curve.domain[0], 16),
        outline,
        spots.left,
        spots.right,
        corners - margin,
        corners + margin,
    ]
    points += [graded.ravel(), curve.jump_gaps.ravel()]
    edges = np.unique(np.clip(np.concatenate(points), curve.lo, curve.hi))
    lo, hi = edges[:-1], edges[1:]
    if network.layers[0].activation is not STEP:
        return lo, hi
    starts, ends = curve.jump_gaps
    counts = np.searchsorted(starts, lo, "right") <= np.searchsorted(ends, hi, "left")
    return lo[counts], hi[counts]


def _cost(curve: Curve, network: Network, lo: Array, hi: Array) -> float:
    if not network.nodes:
        return len(lo) * (curve.function.size + network.width / 4) / 4
    first, past = network.nodes.live(lo, hi)
    return len(lo) * curve.function.size / 4 + float((past - first).sum()) * max(
        1, network.nodes.activation.formula.size / 4
    )


def _bounds(curve: Curve, network: Network, lo: Array, hi: Array, order: int) -> tuple[Array, Array, Array]:
    """For each box: a bound on |f − g|, its value at the centre, and the rounding error in that."""
    centre = (lo + hi) / 2
    radius = np.maximum(hi - centre, centre - lo) * (1 + 2 * EPS)
    both = curve.function.enclose(np.append(lo, centre), np.append(hi, centre), order).coefficients
    on_box = enclose_network(network, lo, hi, order) + -Balls(both.mid[:, : len(lo)], both.rad[:, : len(lo)])
    at_centre = enclose_network(network, centre, centre, order - 1) + -Balls(
        both.mid[:-1, len(lo) :], both.rad[:-1, len(lo) :]
    )
    powers = radius ** np.arange(order + 1)[:, None]
    scaled = at_centre.scaled(powers[:-1])
    sizes = on_box.magnitude * powers
    doubt = (scaled.rad + 16 * EPS * np.abs(scaled.mid)).sum(axis=0)
    taylor = np.abs(_bernstein(order - 1) @ scaled.mid).max(axis=0) + doubt + sizes[-1]
    upper = np.fmin(np.fmin(taylor, sizes[0]), at_centre.magnitude[0] + sizes[1]) * (1 + 16 * EPS)
    known = np.isfinite(at_centre.magnitude[0])
    return (
        np.fmin(upper, np.inf),
        np.where(known, np.abs(at_centre.mid[0]), 0),
        np.where(known, at_centre.rad[0], 0),
    )


@cache
def _bernstein(degree: int) -> Array:
    """From powers of t to Bernstein coefficients on each part of [−1, 1]. The largest bounds the polynomial.

    Coefficient i of t^k on [a, b] is the mean product of k numbers drawn from i b's and (degree − i) a's.
    """
    ends = [Fraction(2 * part, PARTS) - 1 for part in range(PARTS + 1)]
    pools = [[b] * i + [a] * (degree - i) for a, b in pairwise(ends) for i in range(degree + 1)]
    means = [
        [sum(map(math.prod, combinations(pool, k))) / math.comb(degree, k) for k in range(degree + 1)] for pool in pools
    ]
    return np.array(means, dtype=float)
