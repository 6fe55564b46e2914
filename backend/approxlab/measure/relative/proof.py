"""A rigorous bound on |f − g|/|g|, by the same branch and bound as for |f − g|."""

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.errors.rounding import SHARE_OF_RANGE
from approxlab.measure.proofs.branch_and_bound import Proof, Yardstick, prove
from approxlab.measure.proofs.network_enclosure import enclose_network
from approxlab.measure.proofs.taylor_model import box_bounds
from approxlab.measure.relative.zeros import range_on
from approxlab.model.network import Network
from approxlab.targets.curve import Curve


def relative_bounds(curve: Curve, network: Network, lo: Array, hi: Array, order: int) -> tuple[Array, Array, Array]:
    """For each box: a bound on the relative error, its value at the centre, and the rounding error in that.

    The bound is that on |f − g| over the least |g|. Across a jump, the range of f over the range of g is tighter.
    """
    upper, at_centre, noise = box_bounds(curve, network, lo, hi, order)
    least, greatest = range_on(curve, lo, hi)
    ends = np.sign(curve.y[0]) * np.array(enclose_network(network, lo, hi, 1)[:1].ends)[:, 0]
    by_ranges = np.abs(ends[:, None] / np.array([least, greatest]) - 1).max(axis=(0, 1)) + 2 * EPS
    bound = np.where(least > 0, np.fmin(upper / least, by_ranges) * (1 + 4 * EPS), np.inf)
    size = np.abs(curve((lo + hi) / 2))
    return np.fmin(bound, np.inf), at_centre / size, noise / size


def prove_relative(curve: Curve, network: Network, measured: float) -> Proof:
    return prove(curve, network, measured, Yardstick(relative_bounds, EPS, SHARE_OF_RANGE))
