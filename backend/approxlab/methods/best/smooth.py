"""The best fit in one variable with nodes that bend smoothly: posing the problem for the chain."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from approxlab.arrays import EPS, Array, subdivide, trapezoid_weights
from approxlab.methods.discretisation import observed
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.solvers.smooth.continuation import Continuation
from approxlab.solvers.smooth.problem import Problem
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data

ENOUGH = 1e-7  # Of the range: about all that float32 can hold, so `small` weights stop there in sup norm.
SOFTENING = {"sup": 1e-5, "l2": 1e-10}  # The width of the rise that stands in for a jump.


def smooth_fit(target: Curve | Data, activation: Activation, norm: str, free: bool, width: int) -> Network:
    scaling, chain = _chain(target, activation, norm, free)
    return scaling.network_of(chain.best_within(width).solution)


@lru_cache(maxsize=12)
def _chain(target: Curve | Data, activation: Activation, norm: str, free: bool) -> tuple[Scaling, Continuation]:
    scaling, restraint = Scaling.of(target), 1e-8 if free else 3e-4
    goal = ENOUGH if norm == "sup" and not free else 1e-14
    if isinstance(target, Data):
        points = observed(target, scaling).pooled(600) if norm == "l2" else _extremes(target, scaling)
        # Where points were left out, a steep node could hide among those that were kept.
        thinned = len(points.u) < len(target.envelope[0])
        steepest = (0.3 if thinned else 4) / float(np.median(np.diff(np.unique(points.u))))
        return scaling, Continuation(
            Problem(points, points.between, None, None, activation, norm, steepest, goal, restraint)
        )
    values = _softened(target, scaling, SOFTENING[norm])
    jumps = scaling.u(target.jumps.centre)
    around = np.ravel(jumps[:32, None] + np.outer([-1, 1], np.geomspace(SOFTENING[norm] / 4, 0.01, 24)).ravel())
    outline = np.union1d(scaling.u(target.outline(max(1e-3 * target.span, target.tolerance_for(1_500)))), jumps)
    fine = scaling.u(target.outline(target.tolerance_for(300)))
    ends = np.sin(np.linspace(0, np.pi / 2, 200)) ** 2
    u = np.concatenate([fine, subdivide(outline, 2), ends, around, _towards_spots(target, scaling)])
    u = np.unique(np.clip(u, 0, 1))
    limits = WeightedPoints.even(np.tile(jumps, 3), scaling.level(target.jump_values.ravel())) if len(jumps) else None
    resolution = EPS * np.abs(target.domain).max() / target.length
    problem = Problem(
        WeightedPoints(u, values(u), trapezoid_weights(u)),
        values,
        outline,
        limits if norm == "sup" else None,
        activation,
        norm,
        min(0.01 / resolution, 2_000 if activation.character == "wave" else 1e14),
        max(goal, 4 * target.noise / scaling.span),
        restraint,
    )
    return scaling, Continuation(problem)


def _extremes(data: Data, scaling: Scaling) -> WeightedPoints:
    """The points; or if they are very many, the lowest and the highest of each run of neighbours."""
    x, y = data.fitted
    runs = np.array_split(np.arange(len(x)), min(len(x), 300))
    kept = np.unique([0, len(x) - 1, *(run[pick(y[run])] for run in runs for pick in (np.argmin, np.argmax))])
    return WeightedPoints.even(scaling.u(x[kept]), scaling.level(y[kept]))


def _towards_spots(curve: Curve, scaling: Scaling) -> Array:
    """A singular point needs nodes at every scale around it, so it gets points at every scale."""
    centres = scaling.u(curve.spots.centre[:8])
    return np.ravel(centres[:, None] + np.outer([-1, 1], np.geomspace(1e-15, 0.05, 80)).ravel())


def _softened(curve: Curve, scaling: Scaling, width: float) -> Callable[[Array], Array]:
    """The target with a steep rise in place of each jump. A fit then passes through the middle of the jump,
    which is the best it can do there, and goes on improving elsewhere."""
    centres, (before, _, after) = scaling.u(curve.jumps.centre), curve.jump_values

    def values(u: Array) -> Array:
        y = curve(np.clip(scaling.x(u), curve.lo, curve.hi))
        if len(centres):
            nearest = np.searchsorted((centres[:-1] + centres[1:]) / 2, u)
            offset, low, high = u - centres[nearest], before[nearest], after[nearest]
            side = np.where(offset < 0, low, high)
            y = np.where(np.abs(offset) < width / 100, side, y)
            y = y - side + (low + high) / 2 + (high - low) / 2 * np.tanh(offset / width)
        return scaling.level(y)

    return values
