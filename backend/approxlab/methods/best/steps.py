"""The best fit in one variable with steps: m of them make m + 1 constant pieces."""

import numpy as np

from approxlab.activations import STEP
from approxlab.arrays import Array
from approxlab.measure.optima import best_steps, step_places
from approxlab.methods.frame import Frame
from approxlab.methods.sampling import cells_of, observed, quadrature
from approxlab.network import Network
from approxlab.solvers.levels import best_cuts_between
from approxlab.solvers.partition import fit_levels
from approxlab.solvers.samples import Samples
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data


def step_fit(target: Curve | Data, norm: str, width: int) -> Network:
    frame = Frame.of(target)
    if isinstance(target, Data):
        return _on_data(target, frame, norm, width)
    if norm == "sup":
        return _staircase(*best_steps(target, width)[:2])
    edges = _cells(target, width)
    pairs = quadrature(target, frame, edges)
    cells = Samples(pairs.u.reshape(-1, 2).mean(axis=1), pairs.y.reshape(-1, 2).mean(axis=1), 2 * pairs.weights[::2])
    cuts, levels = fit_levels(cells, width + 1)
    return _staircase(edges[cuts], frame.height(levels))


def _cells(curve: Curve, width: int) -> Array:
    """Cells much finer than the pieces will be, with one edge on each jump."""
    rises = np.abs(np.diff(curve.y)) ** (2 / 3) * np.diff(curve.x) ** (1 / 3)
    fine = np.interp(np.linspace(0, rises.sum(), 2_000 + 24 * width), np.append(0, np.cumsum(rises)), curve.x)
    edges = np.union1d(cells_of(curve, 200), fine)
    return np.union1d(edges[~curve.beside_jumps(edges)], step_places(curve))


def _on_data(data: Data, frame: Frame, norm: str, width: int) -> Network:
    if norm == "l2":
        cuts, levels = fit_levels(observed(data, frame), width + 1)
        x = np.unique(data.fitted[0])
        return _staircase((x[cuts - 1] + x[cuts]) / 2, frame.height(levels))
    x, lowest, highest = data.envelope
    cells = best_cuts_between(lowest, highest, width)
    starts = np.append(0, cells + 1)
    levels = (np.minimum.reduceat(lowest, starts) + np.maximum.reduceat(highest, starts)) / 2
    return _staircase((x[cells] + x[cells + 1]) / 2, levels)


def _staircase(places: Array, levels: Array) -> Network:
    rises = np.diff(levels)
    used = rises != 0
    return Network.shallow(STEP, np.ones(used.sum()), -places[used], rises[used], levels[0])
