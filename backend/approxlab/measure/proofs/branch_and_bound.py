"""A rigorous bound on |f − g|, by branch and bound on Taylor models of the difference.

Coefficients at a box's centre keep the cancellation between f and g, the Bernstein form bounds that
polynomial, and interval arithmetic bounds the remainder. `docs/proofs.md` lists what this assumes.
"""

import math
from dataclasses import astuple, dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise
from typing import Literal

import numpy as np

from approxlab.arrays import EPS, Array, meets_any, split_cells, subdivide
from approxlab.formula.enclosures.balls import Balls
from approxlab.measure.errors import largest_rounding
from approxlab.measure.proofs.network_enclosure import enclose_network
from approxlab.model.activations import STEP
from approxlab.model.knots import knots_of
from approxlab.model.network import Network
from approxlab.runtime.pacing import pause
from approxlab.targets.curve import Curve

# The bound over the error: where a box is done, where a proof counts as tight, and where it says nothing useful.
AIM, PROMISE, LOOSEST = 1.004, 1.018, 3.0
MOST_ROUNDS = 100  # Each is charged this share of the budget, besides its boxes.
SHORTEST = 1e-200  # Of the interval's length: the shortest box, which matters only near 0.
PARTS = 8  # Of a box, for the Bernstein form. That is much cheaper than smaller boxes.
BUDGET = 6_000_000  # Taylor coefficients, about a second's work


@dataclass(frozen=True)
class Proof:
    bound: float | None
    witness: float | None = None  # A point with a larger error than the one that was measured.
    obstacle: str | None = None  # Why there is no bound, or only a loose one.


def prove(curve: Curve, network: Network, measured: float) -> Proof:
    """`measured` only says when a box is tight enough. The bound itself rests on nothing but the boxes."""
    piecewise = all(layer.activation.straight for layer in network.layers[:-1])
    if not network.nodes and not (piecewise and all(layer.activation.continuous for layer in network.layers)):
        return Proof(None, obstacle="a network with several hidden layers is proven only if its nodes are ReLUs")
    order = (2 if network.layers[0].activation is STEP else 3) if piecewise else 7
    lo, hi = _first_boxes(curve, network, piecewise)
    lower, witness, budget = measured, None, float(BUDGET)
    bound, highest = 0.0, _Highest(0.0, 0.0, 0.0, "rounding")
    forgivable = 10 * largest_rounding(curve.y) + 8 * curve.noise
    with np.errstate(all="ignore"):
        while len(lo):
            pause()
            upper, at_centre, noise = box_bounds(curve, network, lo, hi, order)
            if (certain := at_centre - noise).max() > lower:
                lower, witness = float(certain.max()), float(((lo + hi) / 2)[certain.argmax()])
            rounding = 3 * np.minimum(noise, np.median(noise) * 100) + 8 * curve.noise
            open_ = upper > AIM * lower + rounding
            atomic = hi - lo <= np.maximum(2 * EPS * np.abs(lo), SHORTEST * curve.length)
            split = open_ & ~atomic
            parts = int(np.clip(400 // max(split.sum(), 1), 3, 12 if piecewise else 4))
            left, right = split_cells(lo[split], hi[split], parts)
            budget -= _cost(curve, network, left, right) * (order + 1) + BUDGET / MOST_ROUNDS
            closed = ~split | (budget < 0)
            bound = max(bound, float(upper[closed].max(initial=0.0)))
            if (excess := np.where(closed, upper - np.minimum(rounding, forgivable), 0.0)).max() > highest.bound:
                worst = int(excess.argmax())
                highest = _Highest(
                    float(excess[worst]),
                    float(lo[worst]),
                    float(hi[worst]),
                    "rounding" if not open_[worst] else "floats" if atomic[worst] else "budget",
                )
            if budget < 0 or highest.bound == math.inf:
                break
            lo, hi = left, right
    if highest.bound <= PROMISE * lower:
        return Proof(bound, witness)
    return Proof(bound if bound <= LOOSEST * lower else None, witness, _obstacle(curve, network, highest))


@dataclass(frozen=True)
class _Highest:
    """The box that sets the bound."""

    bound: float
    lo: float
    hi: float
    limit: Literal["rounding", "floats", "budget"]  # What kept it from getting tighter.


def _obstacle(curve: Curve, network: Network, box: _Highest) -> str:
    lo, hi, place = np.array([box.lo]), np.array([box.hi]), f"near x = {box.lo if abs(box.lo) > 1e-99 else 0:.6g}"
    with np.errstate(all="ignore"):
        target, own = curve.function.enclose(lo, hi, 0).range, enclose_network(network, lo, hi, 1)
        target_height, network_height = float((target.hi - target.lo)[0]), 2 * float(own.rad[0, 0])
        target_rounding = float(np.ptp(astuple(curve.function.enclose(lo, lo, 0).range)))
        own_rounding = float(enclose_network(network, lo, lo, 1).rad[0, 0])
    if not math.isfinite(network_height):
        return f"the activation has no bound that interval arithmetic can find, {place}"
    if not math.isfinite(target_height) and (
        box.limit == "floats" or meets_any(lo, hi, curve.spots.left, curve.spots.right)[0]
    ):
        return f"the formula has a singular point {place} whose limit could not be bounded"
    if box.limit == "rounding":
        culprit = "the network's large weights" if 2 * own_rounding > target_rounding else "the formula"
        return f"float64 loses too many digits in {culprit}, {place}"
    if box.limit == "floats":
        culprit = "network" if network_height > target_height else "target"
        return f"the {culprit} changes too much between neighbouring floats, {place}"
    if curve.doubt:
        return f"the target has more detail than the proof's budget can follow, most of all {place}"
    return f"the proof ran out of its budget, {place}"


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
    # The interval's ends count even beside a jump, as a step can sit exactly on them.
    return np.concatenate([edges[:1], lo[counts], edges[-1:]]), np.concatenate([edges[:1], hi[counts], edges[-1:]])


def _cost(curve: Curve, network: Network, lo: Array, hi: Array) -> float:
    if not network.nodes:
        return len(lo) * (curve.function.size + network.width / 4) / 4
    first, past = network.nodes.live(lo, hi)
    return len(lo) * curve.function.size / 4 + float((past - first).sum()) * max(
        1, network.nodes.activation.formula.size / 4
    )


def box_bounds(curve: Curve, network: Network, lo: Array, hi: Array, order: int) -> tuple[Array, Array, Array]:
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
