"""Γ and ln|Γ| of a `Series`.

ln|Γ| is convex between its poles at 0, −1, −2, … Its slope is the digamma function ψ, and its
Taylor coefficient of order k ≥ 2 is (−1)^k ζ(k, x)/k, where ζ(k, x) = Σ (x + j)^−k over j ≥ 0.
"""

import numpy as np
from scipy import special

from approxlab.arrays import EPS, Array, Mask
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.enclosures.special import FLUSHED, SMALLEST, hull, within

# SciPy's Γ is allowed an error of this many ulps. This allowance and the next three are empirical, and each is at least
# three times the worst error seen against Arb.
GAMMA_ULPS = 16
# Its ln Γ is allowed this many ulps of max(1, |value|), because the error is absolute near a zero.
LGAMMA_ULPS = 16
# Its digamma function is allowed this many ulps of max(1, |value|), for the same reason.
DIGAMMA_ULPS = 16
# Its Hurwitz zeta function is allowed this many ulps plus twice the order, as the power magnifies the rounding of x +
# j.
ZETA_ULPS = 16

# On the positive axis, ln Γ is least at 1.46163214496836234…, where it is −0.12148629053584960…
LOWEST_AT = (1.461632144968362, 1.461632144968363)
LOWEST = -0.1214862905358497


def gamma_at(x: Array) -> Interval:
    value = special.gamma(x)
    return within(value, GAMMA_ULPS * EPS * np.abs(value) + FLUSHED)


def lgamma_at(x: Array) -> Interval:
    value = log_gamma(x)
    exact = (x == 1) | (x == 2)
    return within(value, np.where(exact, 0.0, LGAMMA_ULPS * EPS * np.maximum(1, np.abs(value))))


def log_gamma(x: Array) -> Array:
    """SciPy's overflows on the way for the tiniest x, where Γ(x) is 1/x to every digit."""
    return np.where(np.abs(x) < SMALLEST, -np.log(np.abs(x)), special.gammaln(x))


def digamma_at(x: Array) -> Interval:
    """For x > 0."""
    value = special.psi(x)
    return within(value, DIGAMMA_ULPS * EPS * np.maximum(1, np.abs(value)))


def zeta_at(orders: Array, x: Array) -> Interval:
    """For x > 0."""
    value = special.zeta(orders, x)
    return within(value, (ZETA_ULPS + 2 * orders) * EPS * value + FLUSHED)


def _poles(x: Interval) -> Mask:
    return np.ceil(x.lo) <= np.minimum(x.hi, 0)


def _positive_slopes(x: Interval, order: int) -> Balls:
    """The Taylor coefficients of ψ from order 0, for x > 0: ψ, ζ(2, x), −ζ(3, x), … Each is monotone."""
    orders = np.arange(2.0, order + 1)[:, None]
    lo = np.vstack([digamma_at(x.lo).lo, zeta_at(orders, x.hi).lo])
    hi = np.vstack([digamma_at(x.hi).hi, zeta_at(orders, x.lo).hi])
    rows = Balls.around(*map(Interval, lo, hi))
    return Balls(rows.mid * np.vstack([[1.0], (-1.0) ** orders]), rows.rad)


def _slopes(x: Interval, order: int) -> Balls:
    """The same on any box without a pole. With f the fractional part of x, ψ(x) = ψ(f) + ψ(1 − x) − ψ(1 − f)."""
    negative = (x.hi < 0) & ~_poles(x)
    positive = x.lo > 0
    rows = _positive_slopes(Interval(np.where(positive, x.lo, 1.0), np.where(positive, x.hi, 1.0)), order)
    rows.rad[:, ~positive] = np.inf
    if negative.any():
        lo, hi = x.lo[negative], x.hi[negative]
        below = np.floor(lo)
        fraction = _positive_slopes(Interval.rounded(lo - below, hi - below), order)
        rest = _positive_slopes(Interval.rounded(below + 1 - hi, below + 1 - lo), order)
        mirrored = _positive_slopes(Interval.rounded(1 - hi, 1 - lo), order) + -rest
        total = fraction + Balls(mirrored.mid * (-1.0) ** np.arange(order)[:, None], mirrored.rad)
        rows.mid[:, negative], rows.rad[:, negative] = total.mid, total.rad
    return rows


def _dip(x: Interval) -> Array:
    """A lower bound of ln|Γ| where it turns inside the box, and ∞ where it is least at an end."""
    positive = np.where((x.lo <= LOWEST_AT[1]) & (x.hi >= LOWEST_AT[0]), LOWEST, np.inf)
    if (x.lo >= 0).all():
        return positive
    # By reflection |Γ(x)| = π/|sin(πx)·Γ(1 − x)|, and |sin(πx)|/π is at most the distance to a pole.
    poles, width = _poles(x), (x.hi - x.lo) * (1 + 2 * EPS)
    mirror = Interval.rounded(1 - np.minimum(x.hi, 0), 1 - np.minimum(x.lo, 0))
    largest = hull(lgamma_at(mirror.lo), lgamma_at(mirror.hi)).hi
    sine = np.where(poles, np.fmin(width, 1 / 3), 1 / 3)
    reflected = -(Interval(sine, sine).rising(np.log) + Interval(largest, largest)).hi
    # Between poles, a curve sags below its chord by at most width²/8 times its curvature.
    slope, curvature = (rows := _slopes(x, 2))[:1], rows.magnitude[1]
    ends, sag = hull(lgamma_at(x.lo), lgamma_at(x.hi)), width**2 / 8 * curvature * (1 + 4 * EPS)
    sagged = np.where(poles, -np.inf, (ends + Interval(-sag, sag)).lo)
    monotone = (x.lo >= 0) | (np.abs(slope.mid[0]) > slope.rad[0]) | ((x.lo == x.hi) & ~poles)
    return np.minimum(positive, np.where(monotone, np.inf, np.maximum(reflected, sagged)))


def lgamma(u: Series) -> Series:
    x, poles = u.range, _poles(u.range)
    ends = hull(lgamma_at(x.lo), lgamma_at(x.hi))
    values = Interval(np.minimum(ends.lo, _dip(x)), np.where(poles, np.inf, ends.hi))
    result = u.through(values, lambda order: _slopes(x, order).scaled(1 / np.arange(1.0, order + 1)[:, None]))
    return result.rough_at(poles, breaks=True)


def gamma(u: Series) -> Series:
    x, poles = u.range, _poles(u.range)
    left, right, dip = abs(gamma_at(x.lo)), abs(gamma_at(x.hi)), _dip(x)
    least = np.minimum(np.minimum(left.lo, right.lo), Interval(dip, dip).rising(np.exp).lo)
    most = np.maximum(left.hi, right.hi)
    negative = (x.lo < 0) & (np.floor(x.lo) % 2 == 1)
    values = Interval(np.where(negative, -most, least), np.where(negative, -least, most)).unless(poles)

    def derivatives(order: int) -> Balls:
        """Γ′ = ψ·Γ gives each coefficient from the earlier ones."""
        slopes, rows = _slopes(x, order), Balls.around(values)
        for k in range(1, order + 1):
            rows = Balls.stack(rows, (slopes[:k] * rows[::-1]).total().scaled(1 / k))
        return rows[1:]

    return u.through(values, derivatives).rough_at(poles, breaks=True)
