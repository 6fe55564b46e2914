"""A rigorous bound on |f − g| over one box, from a Taylor model of the difference.

Coefficients at the box's centre keep the cancellation between f and g, the Bernstein form bounds that polynomial, and
interval arithmetic bounds the remainder. Where that fails, as at a kink, the slope or the plain range takes over.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.proofs.network_enclosure import enclose_network
from approxlab.model.network import Network
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.targets.curve import Curve

# Empirical: the Bernstein form is taken on this many parts of a box, which is much cheaper than smaller boxes.
PARTS = 8
# Derived: this relative error covers a product and a sum of eight terms.
ROUNDING = 16 * EPS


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
    doubt = (scaled.rad + ROUNDING * np.abs(scaled.mid)).sum(axis=0)
    taylor = np.abs(_bernstein(order - 1) @ scaled.mid).max(axis=0) + doubt + sizes[-1]
    upper = np.fmin(np.fmin(taylor, sizes[0]), at_centre.magnitude[0] + sizes[1]) * (1 + ROUNDING)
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
