"""Where an activation's formula fails in plain float64, and the polynomials that stand in for it there.

approxlab gives a hole its limit, and works in higher precision where a formula cancels or overflows.
An export cannot, so it carries a table of patches, made by comparing the two.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, replace
from functools import lru_cache, reduce

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from approxlab.arrays import EPS, Array, Mask
from approxlab.export.primitives import NUMPY, Notation, primitive_tree
from approxlab.formula.tree import Node, Variable, apply, minus
from approxlab.model.activations import Activation
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.periods import period_of
from approxlab.rigorous.singularities.isolation import isolate_singularities

# A formula needs no patch where it is within this share of the activation's size nearby. The share is empirical.
TOLERANCE = 1e-13
# A patch has at most this degree, which reaches the tolerance as far out as (x − sin x)/x³ needs.
DEGREE = 12
# Empirical: holes are looked for within each of these distances from 0. The short search is the finer one.
SEARCHES = (64.0, 1e6)
# If there may be holes beyond those, they are looked for up to here. Further out, floats are too far apart to matter.
FARTHEST_SEARCH = 1e15
# A periodic formula has singular points without end, so only this many, the nearest to 0, are looked at.
MOST_SINGULAR_POINTS = 129
# A formula is tried at these shares of the room beside a singular point. They crowd towards the point.
SHARES = np.unique(np.r_[np.linspace(0.02, 1, 24), 2 ** -np.arange(0, 60, 0.75), np.geomspace(1e-300, 1e-20, 15)])
# Rounding can move a singular point by about this share of its distance from 0.
BLUR = 64 * EPS
# A formula is tried for overflow at these inputs, and at their negatives.
FAR = np.geomspace(16, SEARCHES[-1], 33)
# A point is a pole if the formula is this many times larger there than at this share of the room beside it. Finite
# values must be tested so, because no float is π/2, and tan is finite at the nearest one.
POLE_HEIGHT, POLE_PROBE = 1e6, 0.01
# Only this share of a search is relied on, since a hole just past its end spoils the values just inside.
SURE_SHARE = 0.98
# For the same reason, a periodic formula is searched this many periods to each side, and not just half of one.
PERIOD_MARGIN = 0.6

Values = Callable[[Array], Array]
# Once this many singular points are found they are taken to repeat, and a wider search would only blur them.
PERIODIC_FROM = 16
# A search may misplace a point by this share of the distance that it covers.
SEARCH_BLUR = 8 * BLUR
# To find the float at which the formula fails, this many half-steps between floats are tried on each side.
NEARBY_FLOATS = 64
# A patch's degree rises to its greatest in this many steps.
DEGREES_TRIED = 4
# These numbers and their negatives are tried, to find an input at which the formula has a value.
ORDINARY_SIZES = np.geomspace(0.7, 700, 16)


@dataclass(frozen=True)
class Patch:
    """On lo ≤ z ≤ hi, a polynomial in z − centre, with its highest coefficient first."""

    lo: float
    hi: float
    centre: float
    coefficients: tuple[float, ...]

    def __call__(self, z: Array) -> Array:
        return np.polyval(self.coefficients, z - self.centre)

    def tree(self, z: Node) -> Node:
        offset = apply("+", z, -self.centre) if self.centre else z
        first, *rest = apply("+", *self.coefficients).arguments
        return reduce(lambda inner, term: apply("+", term, apply("*", offset, inner)), rest, first)


@dataclass(frozen=True)
class Patches:
    """Where two overlap, the earlier holds. Holes without end either repeat, or are filled only as far as `reach`."""

    each: tuple[Patch, ...] = ()
    period: float | None = None
    reach: float = math.inf

    def argument(self, z: Node) -> Node:
        """What the patched formula is given: z moved into the first period, or made NaN beyond the reach."""
        if self.period:
            return minus(z, apply("*", self.period, apply("floor", apply("+", apply("/", z, self.period), 0.5))))
        if self.reach < math.inf:
            return apply("+", z, apply("*", 0, apply("sqrt", minus(self.reach, apply("abs", z)))))
        return z

    def meet(self, lo: Array, hi: Array) -> Mask:
        """Whether an export may be anything other than the plain formula, on each interval."""
        met = (np.maximum(-lo, hi) > self.reach) | bool(self.period)
        for patch in self.each:
            met |= (lo <= patch.hi) & (hi >= patch.lo)
        return met


def patches_of(activation: Activation, notation: Notation = NUMPY, degree: int = DEGREE) -> Patches:
    """The patches that the activation needs, as a format writes it."""
    if activation.name or activation.polynomial is not None:
        return Patches()
    return _patches(activation, primitive_tree(activation, notation, Variable(activation.formula.variables[0])), degree)


@lru_cache(maxsize=128)  # A network is often exported in several formats, and most of them write the same tree.
def _patches(activation: Activation, written: Node, degree: int) -> Patches:
    formula = activation.formula
    plain = replace(formula, tree=written).raw
    with np.errstate(all="ignore"):  # Values that are not finite are what is being looked for.
        if period := period_of(formula):
            centres, reach = _centres(formula, plain, (PERIOD_MARGIN * period,))
            if reach > period / 2:
                found = _around(centres, formula, plain, degree, period)
                return Patches(found, period if found else None)
        searches = SEARCHES if activation.is_plain_beyond(SEARCHES[-1]) else (*SEARCHES, FARTHEST_SEARCH)
        centres, reach = _centres(formula, plain, searches)
        found = _around(centres, formula, plain, degree)
        tails = [tail for side in (-1, 1) if (tail := _tail(formula, plain, side * FAR))]
    # Holes that go on into the outer half of the search are taken to go on beyond it.
    is_endless = any(abs(patch.centre) > reach / 2 for patch in found) and not activation.is_plain_beyond(reach)
    return Patches((*found, *tails), reach=reach if is_endless else math.inf)


def _around(
    centres: Array, formula: Formula, plain: Values, degree: int, period: float = math.inf
) -> tuple[Patch, ...]:
    points: list[Patch] = []
    sides: list[Patch | None] = []
    # A patch may reach half way to the next singular point, which may lie in the next period.
    neighbours = np.concatenate([centres - period, centres, centres + period])
    before = neighbours[neighbours < centres.min(initial=np.inf) - BLUR * period].max(initial=-np.inf)
    after = neighbours[neighbours > centres.max(initial=-np.inf) + BLUR * period].min(initial=np.inf)
    gaps = np.minimum(np.diff(np.r_[before, centres, after]) / 2, 1.0)
    for centre, left, right in zip(centres.tolist(), gaps[:-1], gaps[1:], strict=True):
        at = np.array([centre])
        nearby = np.abs(formula(centre + POLE_PROBE * np.array([-left, right])))
        if not np.isfinite((value := formula(at))[0]) or abs(value[0]) > POLE_HEIGHT * max(1.0, *nearby):
            continue  # No polynomial can stand in for a pole.
        found = [_beside(formula, plain, centre, room, degree) for room in (-left, right)]
        if any(found) or not np.isfinite(plain(at)[0]):
            points.append(Patch(centre, centre, centre, (float(value[0]),)))
        sides += found
    return (*points, *filter(None, sides))


def patch_arguments(activation: Activation, patches: Patches) -> tuple[float, list[tuple[object, ...]]]:
    """What `recipes.patched` takes: a number at which the formula has a value, and the table."""
    tries = np.outer(ORDINARY_SIZES, [1, -1]).ravel()
    return float(tries[np.argmax(np.isfinite(activation.formula.raw(tries)))]), list(map(astuple, patches.each))


def _errors(values: Array, truth: Array) -> Array:
    """Infinite where a value is missing, but 0 where the activation has none either."""
    return np.where(np.isfinite(truth), np.fmin(np.abs(values - truth), np.inf), 0.0)


def _centres(formula: Formula, plain: Values, searches: tuple[float, ...]) -> tuple[Array, float]:
    """The singular points nearest to 0, and a distance within which there are no others."""
    found, searched = [], -1.0
    for reach in searches:
        centres = isolate_singularities(formula, -reach, reach).centre
        found += [(centre, reach) for centre in centres.tolist() if abs(centre) > searched]
        searched = reach
        if len(found) >= PERIODIC_FROM:
            break
    nearest = sorted(found, key=lambda point: abs(point[0]))[:MOST_SINGULAR_POINTS]
    sharp = np.unique([exact for centre, reach in nearest for exact in _sharpened(formula, plain, centre, reach)])
    return sharp, SURE_SHARE * (searched if len(nearest) == len(found) else abs(nearest[-1][0]))


def _sharpened(formula: Formula, plain: Values, centre: float, reach: float) -> Iterator[float]:
    """A search leaves a singular point many floats wide, but sin(x − 1/3)/(x − 1/3) fails at just one of them."""
    if np.isnan(plain(np.array([centre]))[0]):
        yield centre
        return
    doubt = SEARCH_BLUR * reach
    for closer in isolate_singularities(formula, centre - doubt, centre + doubt).centre[:2].tolist() or [centre]:
        floats = closer + np.spacing(closer) / 2 * np.array(sorted(range(-NEARBY_FLOATS, NEARBY_FLOATS + 1), key=abs))
        yield float(floats[np.argmax(~np.isfinite(plain(floats)))])


def _beside(exact: Values, plain: Values, centre: float, room: float, degree: int) -> Patch | None:
    """The patch on one side of a singular point that leaves the least error, or None if the formula does as well."""
    z = np.unique(centre + room * SHARES)[:: 1 if room > 0 else -1]
    z = z[z != centre]
    truth = exact(z)
    enough = TOLERANCE * np.abs(truth[np.isfinite(truth)]).max(initial=0.0)
    # The formula's worst error from each point outwards.
    beyond = np.append(np.maximum.accumulate(_errors(plain(z), truth)[::-1])[::-1], 0.0)
    best, least = None, beyond[0]
    # A jump that rounding moves by a few floats is no hole.
    shifted = np.isfinite(least) and not beyond[np.count_nonzero(np.abs(z - centre) < BLUR * abs(centre))] > enough
    if least <= enough or shifted:
        return None
    for last in range(min(int(np.argmax(beyond <= enough)), len(z) - 1), -1, -1):
        if least <= enough or beyond[last + 1] >= least:
            break
        for terms in range(0, degree + 1, max(1, degree // DEGREES_TRIED)):
            patch = _interpolated(exact, centre, float(z[last]), terms)
            error = max(_errors(patch(z[: last + 1]), truth[: last + 1]).max(), beyond[last + 1])
            if error < least / 2 and least > enough:
                best, least = patch, error
    return best


def _interpolated(exact: Values, centre: float, end: float, degree: int) -> Patch:
    """Fitted on [0, 1] and then scaled, so that a tiny patch does not underflow on the way."""
    length = end - centre
    series = Chebyshev.interpolate(lambda t: exact(centre + length * t), degree, [0, 1])
    unit = np.asarray(series.convert(kind=Polynomial).coef, dtype=float)
    coefficients = unit / length ** np.arange(len(unit))
    return Patch(min(centre, end), max(centre, end), centre, tuple(coefficients[::-1].tolist()))


def _tail(exact: Values, plain: Values, z: Array) -> Patch | None:
    """A line for where the formula overflows but the activation has become straight, as in eˣ/(1 + eˣ)."""
    failed = ~np.isfinite(plain(z))
    start = int(np.argmax(failed)) - 1
    if start < 0 or not failed[-1]:
        return None
    z, truth = z[start:], exact(z[start:])
    slope = float((truth[-1] - truth[0]) / (z[-1] - z[0]))
    end = float(np.copysign(np.finfo(float).max, z[0]))
    lo, hi = sorted((float(z[0]), end))
    line = Patch(lo, hi, float(z[0]), (slope, float(truth[0])))
    return line if (np.abs(line(z) - truth) <= TOLERANCE * np.maximum(np.abs(truth), 1)).all() else None
