"""Keeping a fit to data of one variable tame: free of overshoot between the points.

Errors are taken at the points alone, so a solver may buy a little at one point with a huge spike beside it. A fit's
excursion at x is how far it lies above or below both of its own values at the two neighbouring points. Where that is
too large, an anchor is added on the polyline through the data, and the nodes are moved again with a stronger ridge.
A fit that is tame already is left exactly as it is.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.grid import grid_for
from approxlab.methods.best.noise import noise_in
from approxlab.methods.best.settings import Found
from approxlab.methods.discretisation import observed
from approxlab.methods.scaling import Scaling
from approxlab.model.network import Network
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.orientation import with_spare_node
from approxlab.solvers.variable_projection import minimise_l2, minimise_sup
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.data import Data

# Empirical: a fit is wild if an excursion is above this share of the range of y. Errors below are such shares too.
MOST_EXCURSION = 0.2
# Empirical: data with less noise than the second number may truly peak between two points. Up to the first excursion,
# their fit is repaired only if that costs little.
MOST_PRECISE_EXCURSION, PRECISE_NOISE = 1.0, 0.003
# Empirical: it costs little if the error stays within the first factor of the wild fit's, or the second of the noise.
LITTLE_COST, NOISE_MULTIPLE = 1.02, 3
# Empirical: a fit this close to clean data, with at least so many points for each node, has found the function.
EXACT, POINTS_PER_EXACT_NODE = 1e-5, 3
# Empirical: excursions are sought at so many even places, and at up to so many where the network's nodes bend.
EVEN_PROBES, MOST_MARKS = 2_000, 8_000
# Empirical: a repair takes up to so many rounds, each with so many steps of least squares and of Lawson's algorithm.
ROUNDS, ITERATIONS, LAWSON_ITERATIONS = 8, 5, 8
# Empirical: a repair fits at most so many points.
MOST_POINTS = 600
# Empirical: a step costs the cube of the width, so a wider network than this only has its outer weights set.
MOST_MOVED_NODES = 128
# Empirical: an anchor starts with this share of a point's weight, which grows by the factor from round to round.
ANCHOR_WEIGHT, ANCHOR_GROWTH = 0.05, 1.6
# Empirical: the ridge for smooth nodes starts at this multiple of the error, and grows by the factor likewise.
FIRST_RIDGE, RIDGE_GROWTH = 1e-4, 3
# Empirical: straight nodes need only this ridge, which keeps their equations regular.
STRAIGHT_RIDGE = 1e-9
# Empirical: a repaired fit competes with the fit at the next narrower of these widths.
FALLBACK_WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
# Derived: a network that is shrunk aims at this share of the limit, so that rounding cannot take it over.
SHRINK_MARGIN = 0.999


def without_overshoot(data: Data, norm: str, width: int, fit_at: Callable[[int, str], Found]) -> Found:
    """`fit_at(width, norm)` if that is tame. Otherwise the best tame network that is found, of this width or less."""
    fit_at = cache(fit_at)
    found, fitted = fit_at(width, norm), _Fitted(data, Scaling.of(data), norm)
    wild = found.network
    excursion = fitted.excursions(wild)[1].max()
    if excursion <= MOST_EXCURSION:
        return found
    error, noise = fitted.error_of(wild), noise_in(observed(data, fitted.scaling))
    if error <= EXACT and noise <= EXACT and POINTS_PER_EXACT_NODE * wild.width < len(fitted.x):
        return found
    options = [_repaired(fitted, wild)]
    if wild.layers[0].activation.straight and norm == "l2":
        # The minimax line keeps near the polyline through the data, so it is a tame start.
        options.append(_repaired(fitted, fit_at(width, "sup").network))
    narrower = max((each for each in FALLBACK_WIDTHS if each < width), default=0)
    if narrower and min(map(fitted.error_of, options)) > fitted.error_of(fit_at(narrower, norm).network):
        options.append(without_overshoot(data, norm, narrower, fit_at).network)
    tame = min(options, key=fitted.error_of)
    costly = fitted.error_of(tame) > max(LITTLE_COST * error, NOISE_MULTIPLE * noise)
    if costly and noise <= PRECISE_NOISE and excursion <= MOST_PRECISE_EXCURSION:
        return found
    return Found(tame, "swings" if tame.width < wild.width or fitted.error_of(tame) > error else found.restraint)


@dataclass(frozen=True)
class _Fitted:
    """The points that a fit may see."""

    data: Data
    scaling: Scaling
    norm: str

    @property
    def x(self) -> Array:
        return self.data.envelope[0]

    def error_of(self, network: Network) -> float:
        x, y = self.data.fitted
        return WeightedPoints.even(x, y).size_of((network(x) - y) / self.scaling.span, self.norm)

    def excursions(self, network: Network) -> tuple[Array, Array]:
        """The worst place in each gap between points that is probed, and the excursion there."""
        probes = grid_for(network, self.x[0], self.x[-1], EVEN_PROBES, MOST_MARKS)
        gap = np.searchsorted(self.x[1:-1], probes)
        before, after, values = network(self.x[gap]), network(self.x[gap + 1]), network(probes)
        with np.errstate(all="ignore"):  # Where a network overflows, its excursion is infinite.
            sizes = np.fmin(np.maximum(values - np.maximum(before, after), np.minimum(before, after) - values), np.inf)
        order = np.lexsort((-sizes, gap))
        worst = order[np.unique(gap[order], return_index=True)[1]]
        return probes[worst], sizes[worst] / self.scaling.span

    def points(self) -> WeightedPoints:
        """Few points that stand for them all: means in l2 norm, and in sup norm the extremes of each run."""
        if self.norm == "l2":
            return observed(self.data, self.scaling).pooled(MOST_POINTS)
        x, y = self.data.fitted
        runs = np.array_split(np.arange(len(x)), min(len(x), MOST_POINTS // 2))
        kept = np.unique([run[pick(y[run])] for run in runs for pick in (np.argmin, np.argmax)])
        return WeightedPoints.even(self.scaling.u(x[kept]), self.scaling.scaled(y[kept]))


def _repaired(fitted: _Fitted, network: Network) -> Network:
    """A tame network with no more nodes."""
    scaling, points, polyline = fitted.scaling, fitted.points(), _polyline(fitted)
    hidden = network.layers[0]
    activation, w = hidden.activation, hidden.weights[:, 0] * scaling.lengths
    if not w.all():  # Only a constant has an idle node.
        return network
    if activation.straight and network.width >= len(polyline.u) - 1:
        return scaling.network_of(with_spare_node(polyline, activation))
    nodes = HiddenNodes(activation, w, scaling.u(-hidden.biases / hidden.weights[:, 0]), float(np.abs(w).max()))
    anchors, moves = np.empty(0), network.width <= MOST_MOVED_NODES
    for attempt in range(ROUNDS):
        places, sizes = fitted.excursions(network)
        if attempt and sizes.max() <= MOST_EXCURSION:
            return network
        anchors = np.append(anchors, scaling.u(places[sizes > MOST_EXCURSION / 2]))
        anchored = _with_anchors(points, anchors, polyline(anchors), ANCHOR_WEIGHT * ANCHOR_GROWTH**attempt)
        error = max(min(fitted.error_of(network), 1.0), EXACT)
        ridge = STRAIGHT_RIDGE if activation.straight else FIRST_RIDGE * RIDGE_GROWTH**attempt * error
        solution = minimise_l2(nodes, anchored, ridge, ITERATIONS * moves)
        if fitted.norm == "sup":
            solution = minimise_sup(solution, anchored, ridge, LAWSON_ITERATIONS * moves)
        nodes, network = solution.basis, scaling.network_of(solution)
    return _shrunk(fitted, network)


def _polyline(fitted: _Fitted) -> BrokenLine:
    """Through the best value at each x: the mean in l2 norm, and the middle of the range in sup norm."""
    means, (x, lowest, highest) = observed(fitted.data, fitted.scaling), fitted.data.envelope
    middles = np.interp(means.u, fitted.scaling.u(x), fitted.scaling.scaled((lowest + highest) / 2))
    return BrokenLine(means.u, means.y if fitted.norm == "l2" else middles)


def _with_anchors(points: WeightedPoints, u: Array, y: Array, weight: float) -> WeightedPoints:
    weights = np.append(points.weights, np.full(len(u), weight / len(points.u)))
    order = np.argsort(u := np.append(points.u, u), kind="stable")
    return replace(points, u=u[order], y=np.append(points.y, y)[order], weights=weights[order] / weights.sum())


def _shrunk(fitted: _Fitted, network: Network) -> Network:
    """The last resort: the network drawn towards a constant, which shrinks every excursion in proportion."""
    share = SHRINK_MARGIN * MOST_EXCURSION / max(fitted.excursions(network)[1].max(), SHRINK_MARGIN * MOST_EXCURSION)
    (hidden, output), mean = network.layers, float(fitted.data.seen_values.mean())
    c = mean + share * (float(output.biases[0]) - mean)
    return Network.shallow(hidden.activation, hidden.weights, hidden.biases, share * output.weights, c)
