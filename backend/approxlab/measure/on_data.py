"""The final, independent pass over a network at data points."""

from dataclasses import asdict

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.contract.requests import View
from approxlab.measure import plot
from approxlab.measure.assessment import Assessment, Score
from approxlab.measure.errors import Errors, rounding_in
from approxlab.measure.precision import precision_of
from approxlab.model.network import Network
from approxlab.targets.data import Data

MOST_SHOWN = 3_000


def score(data: Data, network: Network) -> Score:
    return _score(data, network, network(data.x))


def _score(data: Data, network: Network, values: Array) -> Score:
    with np.errstate(all="ignore"):  # A network that overflows has errors that are not finite.
        residuals, held = values - data.y, data.held_out
        errors = Errors.of(np.where(np.isfinite(residuals).all(), residuals[~held], np.inf))
        level = rounding_in(network, np.linspace(data.x[0], data.x[-1], 9)[:, None], data.y)
        return Score(errors, level, Errors.of(residuals[held]) if held.any() else None)


def assess(data: Data, network: Network, view: View) -> Assessment:
    values = network(data.x)
    result, (lo, hi) = _score(data, network, values), data.domain[0]
    if not np.isfinite(result.errors.sup):
        return Assessment(result, plot.Plot([], [], []))
    shown = np.arange(len(values)) if view.all_points else _worth_showing(data.y, values - data.y)
    x, y = data.x[shown], data.y[shown]
    fine = plot.grid_for(network, lo, hi, 600, 1_000)
    wide = plot.window_grid(network, view.window) if view.window else None
    picture = plot.Plot(
        x.tolist(),
        y.tolist(),
        values[shown].tolist(),
        plot.shares_of(network, lo, hi) if view.nodes else None,
        None if wide is None else plot.Beyond(wide.tolist(), [None] * len(wide), plot.with_gaps(network(wide))),
        plot.Between(fine.tolist(), plot.with_gaps(network(fine))),
        data.held_out[shown].tolist(),
    )
    details, notices = precision_of(network, x, y, float(np.ptp(data.y)))
    details |= {
        "points": len(data.x),
        "fitted_points": len(data.fitted[0]),
        "held_out_errors": result.held_out and asdict(result.held_out),
        "range": float(np.ptp(data.y)),
    }
    return Assessment(result, picture, None, details, notices)


def _worth_showing(y: Array, residuals: Array) -> Indices:
    """All points, or if they are very many, from each run of neighbours the first and the extremes."""
    if len(y) <= MOST_SHOWN:
        return np.arange(len(y))
    run = -(-3 * len(y) // MOST_SHOWN)
    index = np.minimum(np.arange(-(-len(y) // run) * run), len(y) - 1).reshape(-1, run)
    rows = np.arange(len(index))
    picks = [
        index[:, 0],
        index[rows, residuals[index].argmin(axis=1)],
        index[rows, residuals[index].argmax(axis=1)],
    ]
    return np.unique(np.concatenate([*picks, [y.argmin(), y.argmax(), len(y) - 1]]))
