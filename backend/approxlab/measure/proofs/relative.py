"""A rigorous bound on |f − g|/|g|, by the same branch and bound as for |f − g|."""

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.proofs.branch_and_bound import ErrorMetric, Proof, prove
from approxlab.measure.proofs.network_enclosure import enclose_network
from approxlab.measure.proofs.taylor_model import box_bounds
from approxlab.measure.rounding import SHARE_OF_RANGE
from approxlab.model.network import Network
from approxlab.rigorous.enclosures.balls import ROUNDING
from approxlab.targets.curve import Curve

# Empirical: the target's range on a box comes from its Taylor series with a remainder of this order.
ORDER = 4


def range_on(curve: Curve, lo: Array, hi: Array) -> tuple[Array, Array]:
    """Rigorous bounds on sign·g over each box, where the sign is g's own. The lower one may be 0 or less."""
    centre, count = (lo + hi) / 2, len(lo)
    radius = np.maximum(hi - centre, centre - lo) * (1 + 2 * EPS)
    with np.errstate(all="ignore"):  # A Taylor bound that is not finite gives way to the plain range.
        series = curve.function.enclose(np.append(lo, centre), np.append(hi, centre), ORDER)
        sizes = series.coefficients.magnitude
        terms = np.vstack([sizes[1:ORDER, count:], sizes[ORDER:, :count]]) * radius ** np.arange(1, ORDER + 1)[:, None]
        reach = terms.sum(axis=0) * (1 + ROUNDING) + EPS * sizes[0, count:]
        low = np.fmax(series.range.lo[:count], series.range.lo[count:] - reach)
        high = np.fmin(series.range.hi[:count], series.range.hi[count:] + reach)
    return (low, high) if curve.y[0] > 0 else (-high, -low)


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


def prove_relative(curve: Curve, network: Network, measured: float) -> Proof[float]:
    return prove(curve, network, measured, ErrorMetric(relative_bounds, EPS, SHARE_OF_RANGE))
