"""The best fit in one variable in relative error, for a target of one sign. All the numbers here are empirical.

ReLUs go through a corridor whose height follows the target's size. Steps are placed on the target's logarithm.
Smooth nodes are moved by least squares, with each point weighted by one over the square of the target there.
"""

from dataclasses import replace

import numpy as np

from approxlab.arrays import Array, equidistribute
from approxlab.measure.floors.optima import best_steps
from approxlab.measure.floors.relative import logarithm_of
from approxlab.measure.measuring import score
from approxlab.methods.best.construction import best_fit
from approxlab.methods.best.settings import Settings
from approxlab.methods.best.shaped import shaped_fit
from approxlab.methods.best.smooth import STEEPEST_NODE, STEEPEST_PER_GAP
from approxlab.methods.discretisation import chebyshev_points
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import STEP
from approxlab.model.network import Network
from approxlab.solvers.constant.minimax_steps import best_cuts_between
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.shaped.shape import Shape
from approxlab.solvers.variable_projection import Solution, minimise_l2
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.kinds import ByKind
from approxlab.targets.outlines import graded_grid
from approxlab.targets.target import Target

MOST_SMOOTH_WIDTH = 64  # Wider smooth layers gain nothing before rounding stops them.
POINTS, POINTS_PER_NODE, MOST_DATA_POINTS = 150, 8, 1_500
EVEN_SHARE = 0.2  # Of the nodes and points that are spread out. The rest follow the target's bends and growth.
SPREADS = (0.4, 1.2)  # A starting node's slope, times the gap between nodes.
SMALL_RIDGE, FREE_RIDGE, LEAST_RIDGE = 1e-4, 1e-8, 1e-15  # The first two are multiples of the error.
ROUNDS, STEPS = 3, 15  # Of least squares. The ridge shrinks with the error from round to round.
LAWSON_STEPS = {"quick": 8, "normal": 30, "patient": 150}
SLOW_GAIN = 0.005


def relative_fit(target: Target, settings: Settings, width: int) -> Network:
    activation = settings.activation
    if activation is STEP:
        return _staircase(*_steps(target, width), float(np.sign(target.seen_values[0])))
    if activation.straight:
        return shaped_fit(target, activation, "relative", width, Shape())
    width = min(width, MOST_SMOOTH_WIDTH)
    absolute = best_fit(target, replace(settings, norm="sup", effort="quick"), width).network
    sizes, nothing = np.abs(target.seen_values), np.empty(0)
    level = np.sign(target.seen_values[0]) * 2 / (1 / sizes.min() + 1 / sizes.max())
    networks = [Network.shallow(activation, nothing, nothing, nothing, level), absolute]
    ridge = FREE_RIDGE if settings.free else SMALL_RIDGE
    networks += _smooth_fits(target, absolute, width, ridge, LAWSON_STEPS[settings.effort])
    finite = [each for each in networks if each.is_finite and np.isfinite(each(target.seen_points)).all()]
    return min(finite, key=lambda each: vars(score(target, each, "relative").errors)["relative"])


def _steps_on_curve(curve: Curve, width: int) -> tuple[Array, Array]:
    places, middles, half_band = best_steps(logarithm_of(curve), width)
    return places, np.exp(middles) / np.cosh(half_band)


def _steps_on_data(data: Data, width: int) -> tuple[Array, Array]:
    x, (least, greatest) = data.envelope[0], np.sort(np.abs(data.envelope[1:]), axis=0)
    cells = best_cuts_between(np.log(least), np.log(greatest), width)
    starts = np.append(0, cells + 1)
    levels = 2 / (1 / np.minimum.reduceat(least, starts) + 1 / np.maximum.reduceat(greatest, starts))
    return (x[cells] + x[cells + 1]) / 2, levels


_steps = ByKind(curve=_steps_on_curve, data=_steps_on_data)


def _staircase(places: Array, levels: Array, sign: float) -> Network:
    """The steps face away from the lowest level, which would otherwise be a difference of large numbers."""
    w = np.where(np.arange(len(places)) < levels.argmin(), -1.0, 1.0)
    places, rises = np.where(w < 0, np.nextafter(places, -np.inf), places), w * np.diff(levels)
    used = rises != 0
    return Network.shallow(STEP, w[used], -(w * places)[used], sign * rises[used], sign * levels.min())


def _spread_on_curve(curve: Curve, count: int) -> Array:
    x, roots = graded_grid(curve, True)
    masses = roots + np.abs(np.diff(np.log(np.abs(curve(x))))).clip(max=1) / 4
    return equidistribute(x, masses + EVEN_SHARE * (masses.sum() or 1.0) * np.diff(x) / curve.length, count)


def _spread_on_data(data: Data, count: int) -> Array:
    x = data.envelope[0]
    return equidistribute(x, np.ones(len(x) - 1), count)


def _points_on_curve(curve: Curve, scaling: Scaling, width: int) -> tuple[Array, Array, float]:
    count = POINTS + POINTS_PER_NODE * width
    x = np.union1d(_spread_on_curve(curve, count), np.minimum(scaling.x(chebyshev_points(count // 3)), curve.hi))
    return x, curve(x), STEEPEST_NODE


def _points_on_data(data: Data, scaling: Scaling, width: int) -> tuple[Array, Array, float]:
    x, y = (each[:: len(each) // MOST_DATA_POINTS + 1] for each in data.fitted)
    return x, y, STEEPEST_PER_GAP / float(np.min(np.diff(scaling.u(data.envelope[0]))))


_spread = ByKind(curve=_spread_on_curve, data=_spread_on_data)
_points = ByKind(curve=_points_on_curve, data=_points_on_data)


def _smooth_fits(target: Target, absolute: Network, width: int, ridge: float, lawson_steps: int) -> list[Network]:
    """From the nodes of the best fit in absolute error, and from nodes spread as the relative error calls for."""
    scaling = replace(Scaling.of(target), middle=0.0, span=float(np.abs(target.seen_values).max()))
    x, y, steepest = _points(target, scaling, width)
    points, hidden = WeightedPoints.even(scaling.u(x), scaling.scaled(y)), absolute.layers[0]
    activation, w, edges = hidden.activation, hidden.weights[:, 0], scaling.u(_spread(target, width))
    centres, gaps = (edges[:-1] + edges[1:]) / 2, np.maximum(np.diff(edges), 1 / steepest)
    facing = np.where(centres < points.u[np.abs(y).argmin()], -1.0, 1.0)
    nodes = HiddenNodes(activation, facing, centres, steepest)
    starts = [nodes.at(facing * activation.pace * spread / gaps, centres) for spread in SPREADS]
    if w.all():
        starts.append(nodes.at(w * scaling.lengths, scaling.u(-hidden.biases / w)))
    return [scaling.network_of(_descended(start, points, ridge, lawson_steps)) for start in starts]


def _descended(nodes: HiddenNodes, points: WeightedPoints, ridge: float, lawson_steps: int) -> Solution[HiddenNodes]:
    """Weighted least squares, and then Lawson's reweighting towards the least worst error."""
    tried: list[tuple[float, Solution[HiddenNodes]]] = []
    error = 1.0
    for step in range(ROUNDS + lawson_steps):
        weighted, is_lawson = replace(points, weights=points.weights / points.y**2), step >= ROUNDS
        solution = minimise_l2(nodes, weighted, max(ridge * error, LEAST_RIDGE), 1 if is_lawson else STEPS, SLOW_GAIN)
        residuals = solution(points.u) / points.y - 1
        tried.append((points.size_of(residuals, "sup"), solution))
        if not np.isfinite(residuals).all():
            break
        nodes, error = solution.basis, min(error, tried[-1][0])
        points = points.reweighted(residuals) if step >= ROUNDS - 1 else points
    return min(tried, key=lambda each: each[0])[1]
