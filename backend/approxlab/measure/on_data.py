"""The final, independent pass over a network at data points, with one input or several."""

from dataclasses import replace
from typing import cast

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.measure.assessment import Assessment, Score, require_finite
from approxlab.measure.details import DataDetails, ErrorsDetails
from approxlab.measure.errors import Errors
from approxlab.measure.errors.float32 import precision_of
from approxlab.measure.errors.rounding import PROBES, rounding_in
from approxlab.model.network import Network
from approxlab.present import plot
from approxlab.present.rows_plot import RowsPlot, pictures_of
from approxlab.present.view import PlotView
from approxlab.targets.data import Data
from approxlab.targets.observations import Observations
from approxlab.targets.rows import Rows

MOST_SHOWN, MOST_SHOWN_ROWS = 3_000, 1_500  # Empirical: more data points than this make the page slow.
WORST_SHOWN_ROWS = 10  # Empirical: of those shown, these have the largest errors, and the rest are a fair sample.
EVEN_POINTS, MOST_MARKS = 600, 1_000  # Empirical: for drawing the network between the data points.


def score(data: Observations, network: Network) -> Score:
    return _score(data, network, network(data.points))


def _score(data: Observations, network: Network, values: Array) -> Score:
    with np.errstate(all="ignore"):  # A network that overflows has errors that are not finite.
        residuals, held = values - data.y, data.held_out
        errors = Errors.of(np.where(np.isfinite(residuals).all(), residuals[~held], np.inf))
        level = rounding_in(network, np.linspace(data.domain[:, 0], data.domain[:, 1], PROBES), data.y)
        worst_at = tuple(data.seen_points[np.abs(residuals[~held]).argmax()].tolist())
        return Score(errors, level, worst_at, Errors.of(residuals[held]) if held.any() else None)


def assess(data: Data, network: Network, view: PlotView) -> Assessment:
    values = network(data.x)
    result, (lo, hi) = _score(data, network, values), data.domain[0]
    require_finite(result.errors)
    shown = np.arange(len(values)) if view.all_points else _worth_showing(data.y, values - data.y)
    fine = plot.grid_for(network, lo, hi, EVEN_POINTS, MOST_MARKS)
    wide = plot.window_grid(network, view.window) if view.window else None
    picture = plot.Plot(
        data.x[shown].tolist(),
        data.y[shown].tolist(),
        values[shown].tolist(),
        plot.shares_of(network, lo, hi) if view.nodes else None,
        None if wide is None else plot.Beyond(wide.tolist(), [None] * len(wide), plot.with_gaps(network(wide))),
        plot.Between(fine.tolist(), plot.with_gaps(network(fine))),
        data.held_out[shown].tolist(),
    )
    if data.truth:
        x = np.union1d(data.truth.seen_points[:: len(data.truth.seen_points) // MOST_MARKS + 1], fine)
        picture = replace(picture, truth=plot.Truth(x.tolist(), data.truth.values_at(x[:, None]).tolist()))
    return _assessment(data, network, result, picture, shown, values)


def assess_rows(rows: Rows, network: Network, view: PlotView) -> Assessment:
    values = network(rows.x)
    result = _score(rows, network, values)
    require_finite(result.errors)
    shown = rows.given_order
    if not view.all_points and len(shown) > MOST_SHOWN_ROWS:
        worst = np.argsort(np.abs(values - rows.y))[-WORST_SHOWN_ROWS:]
        fair = np.random.default_rng(0).permutation(len(shown))[: MOST_SHOWN_ROWS - WORST_SHOWN_ROWS]
        shown = shown[np.isin(shown, np.append(worst, fair))]
    picture = RowsPlot(
        rows.x[shown].tolist(),
        rows.y[shown].tolist(),
        values[shown].tolist(),
        rows.held_out[shown].tolist(),
        view.axes,
        *pictures_of(network, rows.truth.values_at if rows.truth else None, rows.x, rows.domain, view.axes),
    )
    return _assessment(rows, network, result, picture, np.sort(shown), values)


def _assessment(
    data: Observations, network: Network, result: Score, picture: plot.Plot | RowsPlot, shown: Indices, values: Array
) -> Assessment:
    span = float(np.ptp(data.y))
    tried = np.union1d(shown, np.where(data.held_out, 0, np.abs(values - data.y)).argmax())
    precision, notices = precision_of(network, data.points[tried], data.y[tried], values[tried], span)
    details: DataDetails = {
        **precision,
        "points": len(data.y),
        "fitted_points": len(data.seen_values),
        "held_out_errors": as_details(result.held_out),
        "true_errors": None,
        "range": span,
        "rounding_level": result.rounding_level,
    }
    return Assessment(result, picture, None, details, notices)


def as_details(errors: Errors | None) -> ErrorsDetails | None:
    return cast(ErrorsDetails, dict(vars(errors))) if errors else None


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
