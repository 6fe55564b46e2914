"""The final, independent pass over a network at data points."""

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.measure.assessment import Assessment, Score, require_finite
from approxlab.measure.details import DataDetails
from approxlab.measure.errors import Errors
from approxlab.measure.errors.float32 import precision_of
from approxlab.measure.errors.rounding import PROBES, rounding_in
from approxlab.model.network import Network
from approxlab.present import plot
from approxlab.present.view import PlotView
from approxlab.targets.data import Data

MOST_SHOWN = 3_000  # Empirical: more data points than this make the page slow.
EVEN_POINTS, MOST_MARKS = 600, 1_000  # Empirical: for drawing the network between the data points.


def score(data: Data, network: Network) -> Score:
    return _score(data, network, network(data.x))


def _score(data: Data, network: Network, values: Array) -> Score:
    with np.errstate(all="ignore"):  # A network that overflows has errors that are not finite.
        residuals, held = values - data.y, data.held_out
        errors = Errors.of(np.where(np.isfinite(residuals).all(), residuals[~held], np.inf))
        level = rounding_in(network, np.linspace(data.x[0], data.x[-1], PROBES)[:, None], data.y)
        worst_at = float(data.x[~held][np.abs(residuals[~held]).argmax()])
        return Score(errors, level, (worst_at,), Errors.of(residuals[held]) if held.any() else None)


def assess(data: Data, network: Network, view: PlotView) -> Assessment:
    values = network(data.x)
    result, (lo, hi) = _score(data, network, values), data.domain[0]
    require_finite(result.errors)
    shown = np.arange(len(values)) if view.all_points else _worth_showing(data.y, values - data.y)
    x, y = data.x[shown], data.y[shown]
    fine = plot.grid_for(network, lo, hi, EVEN_POINTS, MOST_MARKS)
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
    span, held = float(np.ptp(data.y)), result.held_out
    precision, notices = precision_of(network, x, y, values[shown], span)
    details: DataDetails = {
        **precision,
        "points": len(data.x),
        "fitted_points": len(data.seen_values),
        "held_out_errors": {"sup": held.sup, "l2": held.l2, "l1": held.l1} if held else None,
        "range": span,
        "rounding_level": result.rounding_level,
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
