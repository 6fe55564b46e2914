"""The best fit in one variable with steps: m of them make m + 1 constant pieces."""

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.floors.optima import best_steps, step_places
from approxlab.methods.discretisation import cells_of, observed, quadrature
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import STEP
from approxlab.model.network import Network
from approxlab.solvers.constant.least_squares import fit_levels, ideal_cut_shares
from approxlab.solvers.constant.minimax_steps import best_cuts_between
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.kinds import ByKind
from approxlab.targets.target import Target

# Empirical: in l2 norm, a curve is cut only between cells. So many follow its slope, and so many more its bends.
SLOPE_CELLS, SLOPE_CELLS_PER_NODE, BEND_CELLS = 2_000, 24, 200


def step_fit(target: Target, norm: str, width: int) -> Network:
    """At most `width` step nodes, for a curve or for data."""
    return _step_fit(target, Scaling.of(target), norm, width)


def _on_curve(curve: Curve, scaling: Scaling, norm: str, width: int) -> Network:
    if norm == "sup":
        return _staircase(*best_steps(curve, width)[:2])
    edges = _cells(curve, width)
    # A constant fits a cell's two Gauss points as it fits their mean.
    pairs = quadrature(curve, scaling, edges)
    cells = WeightedPoints(
        pairs.u.reshape(-1, 2).mean(axis=1), pairs.y.reshape(-1, 2).mean(axis=1), 2 * pairs.weights[::2]
    )
    cuts, levels = fit_levels(cells, width + 1)
    return _staircase(edges[cuts], scaling.unscaled(levels))


def _cells(curve: Curve, width: int) -> Array:
    """Cells much finer than the pieces will be, with one edge on each jump."""
    shares, count = ideal_cut_shares(curve.x, curve.y), SLOPE_CELLS + SLOPE_CELLS_PER_NODE * width
    fine = np.interp(np.linspace(0, shares.sum(), count), np.append(0, np.cumsum(shares)), curve.x)
    edges = np.union1d(cells_of(curve, BEND_CELLS), fine)
    return np.union1d(edges[~curve.beside_jumps(edges)], step_places(curve))


def _on_data(data: Data, scaling: Scaling, norm: str, width: int) -> Network:
    if norm == "l2":
        cuts, levels = fit_levels(observed(data, scaling), width + 1)
        x = np.unique(data.fitted[0])
        return _staircase((x[cuts - 1] + x[cuts]) / 2, scaling.unscaled(levels))
    x, lowest, highest = data.envelope
    cells = best_cuts_between(lowest, highest, width)
    starts = np.append(0, cells + 1)
    levels = (np.minimum.reduceat(lowest, starts) + np.maximum.reduceat(highest, starts)) / 2
    return _staircase((x[cells] + x[cells + 1]) / 2, levels)


_step_fit = ByKind(curve=_on_curve, data=_on_data)


def _staircase(places: Array, levels: Array) -> Network:
    """The network that moves from each level to the next at these places."""
    rises = np.diff(levels)
    used = rises != 0
    return Network.shallow(STEP, np.ones(used.sum()), -places[used], rises[used], levels[0])
