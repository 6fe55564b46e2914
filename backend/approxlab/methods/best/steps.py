"""The best fit in one variable with steps: m of them make m + 1 constant pieces."""

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.floors.optima import best_steps, step_places
from approxlab.methods.discretisation import cells_of, observed, quadrature
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import STEP
from approxlab.model.network import Network
from approxlab.solvers.constant.minimax_steps import best_cuts_between
from approxlab.solvers.constant.partition import fit_levels
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data


def step_fit(target: Curve | Data, norm: str, width: int) -> Network:
    scaling = Scaling.of(target)
    if isinstance(target, Data):
        return _on_data(target, scaling, norm, width)
    if norm == "sup":
        return _staircase(*best_steps(target, width)[:2])
    edges = _cells(target, width)
    pairs = quadrature(target, scaling, edges)
    cells = WeightedPoints(
        pairs.u.reshape(-1, 2).mean(axis=1), pairs.y.reshape(-1, 2).mean(axis=1), 2 * pairs.weights[::2]
    )
    cuts, levels = fit_levels(cells, width + 1)
    return _staircase(edges[cuts], scaling.height(levels))


def _cells(curve: Curve, width: int) -> Array:
    """Cells much finer than the pieces will be, with one edge on each jump."""
    rises = np.abs(np.diff(curve.y)) ** (2 / 3) * np.diff(curve.x) ** (1 / 3)
    fine = np.interp(np.linspace(0, rises.sum(), 2_000 + 24 * width), np.append(0, np.cumsum(rises)), curve.x)
    edges = np.union1d(cells_of(curve, 200), fine)
    return np.union1d(edges[~curve.beside_jumps(edges)], step_places(curve))


def _on_data(data: Data, scaling: Scaling, norm: str, width: int) -> Network:
    if norm == "l2":
        cuts, levels = fit_levels(observed(data, scaling), width + 1)
        x = np.unique(data.fitted[0])
        return _staircase((x[cuts - 1] + x[cuts]) / 2, scaling.height(levels))
    x, lowest, highest = data.envelope
    cells = best_cuts_between(lowest, highest, width)
    starts = np.append(0, cells + 1)
    levels = (np.minimum.reduceat(lowest, starts) + np.maximum.reduceat(highest, starts)) / 2
    return _staircase((x[cells] + x[cells + 1]) / 2, levels)


def _staircase(places: Array, levels: Array) -> Network:
    rises = np.diff(levels)
    used = rises != 0
    return Network.shallow(STEP, np.ones(used.sum()), -places[used], rises[used], levels[0])
