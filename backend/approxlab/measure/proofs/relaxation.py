"""A line that follows an activation over an interval of inputs, and how far the activation may stray from it."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.model.activations import IDENTITY, STEP, Activation
from approxlab.rigorous.enclosures.interval import TINY, Interval

# Derived: this relative error covers the few products and sums that make up a line.
ROUNDING = 4 * EPS


@dataclass(frozen=True)
class Line:
    """σ(z) is within `radius` of value + slope·(z − centre), wherever |z − centre| ≤ reach."""

    value: Array
    slope: Array
    radius: Array


def line_through(activation: Activation, centre: Array, reach: Array) -> Line:
    """`reach` must already allow for the rounding of centre ± reach."""
    if activation == IDENTITY:
        return Line(centre, np.ones_like(centre), np.zeros_like(centre))
    lo, hi = centre - reach, centre + reach
    if activation == STEP:
        may_be_on, may_be_off = ~(hi < 0), ~(lo >= 0)
        radius = 0.5 * (may_be_on & may_be_off)
        return Line(may_be_on - radius, np.zeros_like(centre), radius)
    if activation.tails and activation.straight:
        return _across_corner(activation.tails.left[0], centre, lo, hi)
    return _along_chord(activation, centre, lo, hi)


def _across_corner(leak: float, centre: Array, lo: Array, hi: Array) -> Line:
    """For any s from 0 to 1, max(z, 0) − s·z is at least 0, and is largest at an end. The chord's s is the best."""
    share = np.clip(hi / (hi - lo + TINY), 0.0, 1.0)
    radius = np.maximum(-share * lo, (1 - share) * hi) * ((1 - leak) / 2)
    slope = leak + (1 - leak) * share if leak else share
    return Line(slope * centre + radius, slope, radius + ROUNDING * (radius + slope * np.maximum(-lo, hi)))


def _along_chord(activation: Activation, centre: Array, lo: Array, hi: Array) -> Line:
    """The chord, with the sag that σ″ or else σ′ allows. Where that is no better, a level line through σ's range."""
    shape, centre, lo, hi = centre.shape, centre.ravel(), lo.ravel(), hi.ravel()
    series, ends = activation.enclose(lo, hi, 2), np.concatenate([lo, hi])
    at_ends = activation.enclose(ends, ends, 0).range
    lowest, highest = at_ends.lo.reshape(2, -1), at_ends.hi.reshape(2, -1)
    tail, half = series.tail.padded(2), (hi - lo) / 2
    (least_slope, least_bend), (most_slope, most_bend) = tail.ends
    slope = np.fmin(np.fmax((highest[1] - highest[0]) / (2 * half), least_slope), most_slope)
    rise = slope * (ends.reshape(2, -1) - centre)
    least, most = (lowest - rise).min(axis=0), (highest - rise).max(axis=0)
    # The steepest climb from one end meets the steepest descent to the other this far from the line.
    up, down = most_slope - slope, slope - least_slope
    by_slope = 2 * half * up * down / (up + down + TINY)
    least -= np.fmin(np.maximum(most_bend, 0) * half**2, by_slope)
    most += np.fmin(np.maximum(-least_bend, 0) * half**2, by_slope)
    value, radius = _ball(Interval(least, most))
    radius += ROUNDING * np.abs(slope) * half + TINY  # The line's own products may underflow.
    level, spread = _ball(series.range)
    sloping = radius < spread
    line = np.where(sloping, value, level), np.where(sloping, slope, 0.0), np.where(sloping, radius, spread)
    return Line(*(part.reshape(shape) for part in line))


def _ball(values: Interval) -> tuple[Array, Array]:
    middle = (values.lo + values.hi) / 2
    radius = np.fmin((values.hi - values.lo) * (0.5 + 2 * ROUNDING) + 2 * EPS * np.abs(middle), np.inf)
    return np.where(radius < np.inf, middle, 0.0), radius
