"""How much of an error float64's rounding can explain."""

import math
from functools import lru_cache

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.model.network import Network
from approxlab.targets.curve import Curve

# Empirical: rounding error varies slowly, so it is estimated at only this many points.
PROBES = 9
# Empirical: the most that counts as rounding is this share of the target's range, plus the next constant's part.
SHARE_OF_RANGE = 1e-9
# Empirical: this share of the target's largest value may count as rounding too.
SHARE_OF_MAGNITUDE = 1e-13
# Derived: rounding a step's place excuses at most this share of the range. A line moves less than that across two
# floats of the shortest interval allowed.
MISPLACED_STEP = 1e-6


@lru_cache(maxsize=2)
def rounding_level(curve: Curve, network: Network) -> float:
    """About how far float64 may put f − g from its exact value. An error below this means "exact"."""
    probes = np.linspace(curve.lo, curve.hi, PROBES)[:, None]
    level = rounding_in(network, probes, curve.y) + max(4 * curve.noise, curve.value_error)
    if not network.is_continuous and math.isfinite(slope := curve.regularity.slope.peak):
        # A step's place is rounded to a float, and g moves on in the meantime.
        level += min(2 * EPS * max(-curve.lo, curve.hi) * slope, MISPLACED_STEP * curve.span)
    return level


def largest_rounding(heights: Array) -> float:
    """The most that counts as rounding beside these target values, lest huge weights excuse a poor fit as exact."""
    return SHARE_OF_RANGE * float(np.ptp(heights)) + SHARE_OF_MAGNITUDE * float(np.abs(heights).max())


def rounding_in(network: Network, x: Array, heights: Array) -> float:
    """The network's own rounding error at the rows x, carried through the layers to first order.

    `heights` are values of the target. They cap the result at `largest_rounding`.
    """
    level = 4 * EPS * np.abs(x)
    with np.errstate(all="ignore"):
        for layer in network.as_run.layers:
            z = x @ layer.matrix + layer.biases
            level = (level + EPS * np.abs(x)) @ abs(layer.matrix) + EPS * np.abs(layer.biases)
            x = layer.activation(z)
            level = level * np.abs(layer.activation.slope(z, x)) + EPS * np.abs(x)
    return min(float(np.nan_to_num(level.max(), posinf=0)), largest_rounding(heights))
