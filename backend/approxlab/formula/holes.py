"""Points where a formula has no value but has a limit: sin(x)/x and x·log(x) at 0."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.formula.evaluate import series, values
from approxlab.formula.interval import Interval
from approxlab.formula.series import Series
from approxlab.formula.tree import Node, Variable, apply

PATCH_DEGREE = 9
DEEPEST_ZERO = 6


def limits_at(tree: Node, names: Sequence[str], points: Array) -> Array:
    """The limit at each row of `points`, from above or else from below. NaN where there is none."""
    found = np.full(len(points), np.nan)
    exponents = np.concatenate([np.arange(2.0, 16.0, 0.5), np.arange(20.0, 301.0, 20.0)])
    # An irrational slant keeps the approach off the axes and the diagonals.
    slant = 1 / np.sqrt(np.arange(1, len(names) + 1))
    size = np.abs(points).max(axis=1)
    steps = np.where(size > 0, size, 1.0)[:, None] * 10.0**-exponents
    for side in (-1.0, 1.0):
        nearby = points[:, None, :] + side * steps[:, :, None] * slant
        columns = nearby.reshape(-1, len(names)).T
        spread = series(tree, {n: Series.variable(x, x, 0) for n, x in zip(names, columns, strict=True)}).range
        with np.errstate(invalid="ignore", over="ignore"):
            value = ((spread.lo + spread.hi) / 2).reshape(steps.shape)
            noise = (spread.hi - spread.lo).reshape(steps.shape)
            noise[steps < 4 * EPS * size[:, None]] = np.inf
            drift = np.abs(np.diff(value))
            doubt = np.fmin(drift[:, :-1] + drift[:, 1:] + noise[:, 2:], np.inf)
        rows, best = np.arange(len(points)), doubt.argmin(axis=1)
        limit, doubt = value[rows, best + 2], doubt[rows, best]
        settled = np.isfinite(limit) & (doubt <= 1e-4 * np.maximum(1, np.abs(limit)))
        settled &= np.isfinite(values(tree, dict(zip(names, nearby[rows, best + 2].T, strict=True))))
        found = np.where(settled, np.where(np.abs(limit) <= doubt, 0.0, limit), found)
    return found


@dataclass(frozen=True)
class Patch:
    """A Taylor polynomial that stands in for the formula near a 0/0, where floats lose every digit."""

    centre: float
    radius: float
    coefficients: Array
    error: float  # The most that it differs from the formula.

    def onto(self, tree: Node, name: str) -> Node:
        offset = apply("+", Variable(name), -self.centre)
        polynomial: Node = apply("*", offset, self.coefficients[-1])
        for coefficient in self.coefficients[-2:0:-1]:
            polynomial = apply("*", offset, apply("+", polynomial, coefficient))
        near = apply("<", apply("abs", offset), self.radius)
        return apply("where", near, apply("+", polynomial, self.coefficients[0]), tree)


def patch_at(tree: Node, name: str, centre: float, reach: float) -> Patch | None:
    """The patch for a removable 0/0 at `centre`, or None if the formula is not analytic there."""
    radii = np.append(0.0, reach * 0.5 ** np.arange(3, 40))
    boxes = Series.variable(centre - radii, centre + radii, PATCH_DEGREE + 1 + DEEPEST_ZERO)
    with np.errstate(all="ignore"):
        taylor = series(tree, {name: boxes}, _cancelling_division).coefficients
        powers = radii ** np.arange(PATCH_DEGREE + 2)[:, None]
        remainder = taylor.magnitude[PATCH_DEGREE + 1] * powers[-1]
        centres, errors = taylor.mid[: PATCH_DEGREE + 1, 0], taylor.rad[: PATCH_DEGREE + 1, 0]
        good = np.flatnonzero((remainder <= 4 * EPS * (np.abs(centres) @ powers[:-1])) & (radii > 0))
    if not len(good) or not np.isfinite(centres + errors).all():
        return None
    box = good[0]
    return Patch(centre, float(radii[box]), centres, float(remainder[box] + errors @ powers[:-1, box]))


def _cancelling_division(numerator: Series, denominator: Series) -> Series:
    """L'Hôpital's rule, on boxes that all hold the point that is the first box."""
    for _ in range(DEEPEST_ZERO):
        if not (numerator.range.holds(0)[0] and denominator.range.holds(0)[0]):
            break
        numerator, denominator = _without_root(numerator), _without_root(denominator)
    return numerator / denominator


def _without_root(u: Series) -> Series:
    """u/(x − c). Its coefficients are divided differences of u, so those of u, one order up, enclose them."""
    tail = u.tail.padded(u.order)
    slopes = Interval.rounded(tail.mid[0] - tail.rad[0], tail.mid[0] + tail.rad[0])
    return replace(u, range=slopes, tail=tail[1:].padded(u.order, radius=np.inf))
