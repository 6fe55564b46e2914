"""The relative error that no single hidden layer of a given width can beat."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.assessment import Floor
from approxlab.measure.floors.lines import LEAST_TOLERANCE
from approxlab.measure.floors.optima import best_steps
from approxlab.measure.proofs.relative import range_on
from approxlab.measure.rounding import SHARE_OF_RANGE
from approxlab.model.activations import STEP, Activation
from approxlab.number_text import at_least, counted
from approxlab.rigorous.enclosures.series import Series
from approxlab.solvers.linear.minimax import least_tolerance
from approxlab.solvers.linear.minimum_link import LinkPath, minimum_link_path
from approxlab.targets.curve import Curve, Function
from approxlab.targets.kinds import as_curve
from approxlab.targets.outlines import graded_grid, outline_for
from approxlab.targets.target import Target

# Empirical: the search for the cells ends at this relative precision. It decides how high a floor is, never whether it
# is valid.
PRECISION = 0.001


def relative_floor(target: Target, activation: Activation, width: int | None = None) -> Floor | None:
    """For `width` such nodes, or for every width if that is None. None if no floor is known."""
    if not (curve := as_curve(target)):
        return None
    lasting, value = _across_jumps(curve) if activation.continuous else 0.0, 0.0
    if width and activation.straight:
        value = _step_floor(curve, width) if activation == STEP else _line_floor(curve, width)
    if lasting > value:
        nodes, value, reason = "continuous nodes, however wide,", lasting, ": the target jumps"
    elif width and activation.straight:
        nodes, reason = counted(width, "step" if activation == STEP else activation.title.replace("Leaky", "leaky")), ""
    else:
        return None
    if not value:
        return Floor("relative", 0.0, f"No floor above 0 is known for a single hidden layer of {nodes}.")
    statement = f"No single hidden layer of {nodes} can get the relative error below {at_least(value)}{reason}."
    return Floor("relative", value, statement)


def _across_jumps(curve: Curve) -> float:
    """One value is within (b − a)/(b + a) of both a and b at best."""
    sizes = np.abs(curve.jump_values)
    shares = np.ptp(sizes, axis=0) / (sizes.min(axis=0) + sizes.max(axis=0))
    return max(0.0, float(shares.max(initial=0.0)) - SHARE_OF_RANGE)


@lru_cache(maxsize=96)
def _line_floor(curve: Curve, corners: int) -> float:
    """A network with m corners is straight across one of any m + 1 triples of points that do not overlap.

    A line's value at the middle point is a mean of its values at the outer two. If each is within e·g of g, then g's
    own distance from that mean is at most e times g at the middle plus the mean.
    """
    x = outline_for(curve, corners + 1, True)
    along, y = x.tolist(), np.abs(curve(x))

    def attempt(error: float) -> LinkPath:
        return minimum_link_path(along, (y - error * y).tolist(), (y + error * y).tolist(), False, corners + 1)

    guess = min(float(graded_grid(curve, True)[1].sum() / (corners + 1)) ** 2 / 2, 0.5)
    failed = least_tolerance(attempt, corners + 1, guess, LEAST_TOLERANCE, PRECISION)[1]
    if failed is None:
        return 0.0
    points = np.maximum.accumulate(np.ravel(failed.witnesses[: corners + 1]))
    (left, middle, right), (low, high) = points.reshape(-1, 3).T, range_on(curve, points, points)
    with np.errstate(all="ignore"):  # Points that coincide show nothing.
        shares = np.array([right - middle, middle - left]) / (right - left)
        (mean_low, low), (mean_high, high) = (
            ((shares * each.reshape(-1, 3).T[::2]).sum(axis=0), each[1::3]) for each in (low, high)
        )
        errors = np.maximum(mean_low - high, low - mean_high) / (mean_high + high)
    return max(0.0, float(np.nan_to_num(errors).min()) - 8 * EPS)


def _step_floor(curve: Curve, steps: int) -> float:
    """A constant is within tanh(h) of values whose logarithms span 2h at best."""
    logs = logarithm_of(curve)
    return max(0.0, math.tanh(best_steps(logs, steps)[2]) - 2 * logs.value_error)


@dataclass(frozen=True, eq=False)
class _Logarithm:
    """ln|g|, for a solver that needs only values."""

    inner: Function
    size: int

    def loosened(self, tolerance: float) -> "_Logarithm":
        return self

    def values(self, x: Array, /) -> Array:
        return np.log(np.abs(self.inner.values(x)))

    def enclose(self, lo: Array, hi: Array, order: int) -> Series:
        raise NotImplementedError

    def derivatives(self, x: Array, order: int) -> Array:
        raise NotImplementedError


@lru_cache(maxsize=4)
def logarithm_of(curve: Curve) -> Curve:
    """The best steps for g in relative error are placed as the best for ln|g| are in absolute error."""
    x = graded_grid(curve, True)[0]
    y, (low, high) = np.log(np.abs(curve(x))), range_on(curve, x, x)
    return replace(
        curve,
        function=_Logarithm(curve.function, curve.function.size),
        x=x,
        y=y,
        jump_values=np.log(np.abs(curve.jump_values)),
        value_error=float(np.median((high - low) / high) + 4 * EPS * np.abs(y).max()),
        formula=None,
    )
