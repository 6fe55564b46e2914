"""The best fit in one variable with nodes that bend smoothly: posing the problem for solvers/smooth."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from approxlab.arrays import EPS, Array, Indices, subdivide, trapezoid_weights
from approxlab.methods.best.settings import Found, Settings
from approxlab.methods.discretisation import chebyshev_points, observed
from approxlab.methods.scaling import Scaling
from approxlab.model.network import Network
from approxlab.solvers.guards import ROUNDING
from approxlab.solvers.smooth.continuation import Continuation
from approxlab.solvers.smooth.problem import CurveProblem
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.kinds import ByKind
from approxlab.targets.target import Target

# Derived: this is about float32's precision, so `small` weights stop at this share of the range in sup norm.
ENOUGH = 1e-7
# Empirical: the ridge is this multiple of the error, for small weights and for free ones.
SMALL_WEIGHTS_RIDGE, FREE_WEIGHTS_RIDGE = 3e-4, 1e-8
# Empirical: the search stops at this many times the rounding error in the target's values.
NOISE_MARGIN = 4
# Empirical: the target's values may be off by this share of the goal, so they are seldom needed in higher precision.
VALUE_SLACK = 0.02

# Empirical: data are pooled or thinned to so many points.
MOST_DATA_POINTS = 600
# Empirical: on data, a node's slope times the usual gap between points is at most the first number. Where points were
# left out it is at most the second, as a steep node could hide among them.
STEEPEST_PER_GAP, STEEPEST_PER_THINNED_GAP = 4, 0.3

# Empirical: a jump is replaced by a rise over this share of the interval. All lengths below are such shares.
SOFTENING = {"sup": 1e-5, "l2": 1e-10}
# Empirical: nearer to a jump than its rise's length over this, the curve's one-sided limits are used.
SNAP_DIVISOR = 100
# Empirical: a curve's outline follows it within this share of the range, unless that takes over so many points.
OUTLINE_TOLERANCE, MOST_OUTLINE_POINTS = 1e-3, 1_500
# Empirical: a curve that needs more check points than this, such as a noisy one, is thinned to half as many.
MOST_CHECK_POINTS = 6_000
# Empirical: so many check points follow the curve, and the second number crowd at its ends.
CURVE_POINTS, CHEBYSHEV_POINTS = 300, 200
# Empirical: up to so many jumps get check points at every scale, out to this distance, and so many on each side.
MOST_JUMPS, JUMP_REACH, JUMP_POINTS = 32, 0.01, 24
# Empirical: singular points get them too, with these three numbers.
MOST_SINGULAR, SINGULAR_REACH, SINGULAR_POINTS = 8, 0.05, 80
# Empirical: the nearest check point to a jump is this share of its rise's length away.
NEAREST_TO_JUMP = 0.25
# Empirical: the nearest one to a singular point is this far away.
NEAREST_TO_SINGULAR = 1e-15
# Empirical: a node may be so steep that rounding x moves its argument by this.
MOST_ARGUMENT_ROUNDING = 0.01
# Empirical: no wave is steeper than the first number, and no other node than the second.
STEEPEST_WAVE, STEEPEST_NODE = 2_000, 1e14

# Empirical: the full search may gain these factors on the two pilot fits: about four times the most that was seen.
MOST_GREEDY_GAIN, MOST_REFINING_GAIN = 50, 10

# Each effort has its own search.
SEARCHES = {
    "quick": Continuation.quick_within,
    "normal": Continuation.best_within,
    "patient": Continuation.patient_within,
}


def smooth_fit(target: Target, settings: Settings, width: int) -> Found:
    """At most `width` nodes, for a curve or for data."""
    scaling, continuation = _continuation(target, replace(settings, effort="normal"))
    fit = SEARCHES[settings.effort](continuation, width)
    return Found(scaling.network_of(fit.solution), "goal" if fit.error <= continuation.problem.goal else "no gain")


def pilot_fits(target: Target, settings: Settings, widest: int) -> Iterator[tuple[Network, float]]:
    """Cheap fits that show how far any width can get.

    Each comes with the most by which the full search may divide its error.
    """
    scaling, continuation = _continuation(target, replace(settings, effort="normal"))
    narrow = continuation.narrow_pilot()
    yield scaling.network_of(narrow.solution), MOST_GREEDY_GAIN
    if narrow.error > continuation.problem.goal / MOST_REFINING_GAIN:  # Otherwise wider fits gain next to nothing.
        yield scaling.network_of(continuation.wide_pilot(widest).solution), MOST_REFINING_GAIN


@lru_cache(maxsize=12)
def _continuation(target: Target, settings: Settings) -> tuple[Scaling, Continuation]:
    """It is kept, as a fit at one width does most of the work for the next, and for another effort."""
    scaling, ridge = Scaling.of(target), FREE_WEIGHTS_RIDGE if settings.free else SMALL_WEIGHTS_RIDGE
    goal = ENOUGH if settings.norm == "sup" and not settings.free else ROUNDING
    return scaling, Continuation(_problem(target, scaling, settings, goal, ridge))


def _data_problem(data: Data, scaling: Scaling, settings: Settings, goal: float, ridge: float) -> CurveProblem:
    activation, norm = settings.activation, settings.norm
    points = observed(data, scaling).pooled(MOST_DATA_POINTS) if norm == "l2" else _extremes(data, scaling)
    thinned, gap = len(points.u) < len(data.envelope[0]), float(np.median(np.diff(np.unique(points.u))))
    return CurveProblem(
        base=points,
        values=points.interpolate,
        outline=None,
        jump_limits=None,
        activation=activation,
        norm=norm,
        steepest=(STEEPEST_PER_THINNED_GAP if thinned else STEEPEST_PER_GAP) / gap,
        goal=goal,
        relative_ridge=ridge,
    )


def _curve_problem(curve: Curve, scaling: Scaling, settings: Settings, goal: float, ridge: float) -> CurveProblem:
    activation, norm = settings.activation, settings.norm
    values = _softened(curve.loosened(VALUE_SLACK * goal * scaling.span), scaling, SOFTENING[norm])
    jumps = scaling.u(curve.jumps.centre)
    tolerance = max(OUTLINE_TOLERANCE * curve.span, curve.tolerance_for(MOST_OUTLINE_POINTS))
    outline = np.union1d(scaling.u(curve.outline(tolerance)), jumps)
    parts = [
        scaling.u(curve.outline(curve.tolerance_for(CURVE_POINTS))),
        subdivide(outline, 2),
        chebyshev_points(CHEBYSHEV_POINTS),
        _graded(jumps[:MOST_JUMPS], NEAREST_TO_JUMP * SOFTENING[norm], JUMP_REACH, JUMP_POINTS),
        _graded(scaling.u(curve.singular.centre[:MOST_SINGULAR]), NEAREST_TO_SINGULAR, SINGULAR_REACH, SINGULAR_POINTS),
    ]
    u = np.unique(np.clip(np.concatenate(parts), 0, 1))
    y = values(u)
    if len(u) > MOST_CHECK_POINTS:
        kept = (
            _extreme_indices(y, MOST_CHECK_POINTS // 2) if norm == "sup" else _even_indices(y, MOST_CHECK_POINTS // 2)
        )
        u, y, outline = u[kept], y[kept], outline[_even_indices(outline, MOST_OUTLINE_POINTS)]
    limits = WeightedPoints.even(np.tile(jumps, 3), scaling.scaled(curve.jump_values.ravel())) if len(jumps) else None
    resolution = EPS * np.abs(curve.domain).max() / curve.length
    steepest = STEEPEST_WAVE if activation.character == "wave" else STEEPEST_NODE
    return CurveProblem(
        base=WeightedPoints(u, y, trapezoid_weights(u)),
        values=values,
        outline=outline,
        jump_limits=limits if norm == "sup" else None,
        activation=activation,
        norm=norm,
        steepest=min(MOST_ARGUMENT_ROUNDING / resolution, steepest),
        goal=max(goal, NOISE_MARGIN * curve.noise / scaling.span),
        relative_ridge=ridge,
        origin=curve.lo / curve.length,
    )


_problem = ByKind(curve=_curve_problem, data=_data_problem)


def _extremes(data: Data, scaling: Scaling) -> WeightedPoints:
    """The points; or if they are very many, the lowest and the highest of each run of neighbours."""
    x, y = data.fitted
    kept = _extreme_indices(y, MOST_DATA_POINTS)
    return WeightedPoints.even(scaling.u(x[kept]), scaling.scaled(y[kept]))


def _extreme_indices(y: Array, count: int) -> Indices:
    """About `count` of them: both ends, and the lowest and the highest of each run of neighbours."""
    runs = np.array_split(np.arange(len(y)), min(len(y), count // 2))
    return np.unique([0, len(y) - 1, *(run[pick(y[run])] for run in runs for pick in (np.argmin, np.argmax))])


def _even_indices(y: Array, count: int) -> Indices:
    return np.linspace(0, len(y) - 1, min(len(y), count)).round().astype(np.intp)


def _graded(centres: Array, nearest: float, farthest: float, count: int) -> Array:
    """`count` points on each side of each centre, at distances in geometric progression."""
    return np.ravel(centres[:, None] + np.outer([-1, 1], np.geomspace(nearest, farthest, count)).ravel())


def _softened(curve: Curve, scaling: Scaling, length: float) -> Callable[[Array], Array]:
    """The scaled curve, with a steep rise of this length in place of each jump.

    A fit then passes through the middle of the jump, which is the best it can do there, and goes on improving
    elsewhere.
    """
    centres, (before, _, after) = scaling.u(curve.jumps.centre), curve.jump_values

    def values(u: Array) -> Array:
        y = curve(scaling.x(u))
        if len(centres):
            nearest = np.searchsorted((centres[:-1] + centres[1:]) / 2, u)
            offset, low, high = u - centres[nearest], before[nearest], after[nearest]
            side = np.where(offset < 0, low, high)
            y = np.where(np.abs(offset) < length / SNAP_DIVISOR, side, y)
            y = y - side + (low + high) / 2 + (high - low) / 2 * np.tanh(offset / length)
        return scaling.scaled(y)

    return values
