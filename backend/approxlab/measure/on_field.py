"""The final, independent pass over a network in several variables, at Sobol points that no fit sees."""

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.contract.requests import View
from approxlab.measure.assessment import Assessment, Score
from approxlab.measure.errors import Errors, rounding_in
from approxlab.measure.field_plot import FieldPlot, slice_of
from approxlab.measure.knots import grid_lines
from approxlab.measure.precision import precision_of
from approxlab.model.network import Network
from approxlab.refusal import Notice
from approxlab.targets.field import TESTING, Field, sobol

SCATTERED = 400


def score(field: Field, network: Network) -> Score:
    return _tested(field, network)[0]


def _tested(field: Field, network: Network) -> tuple[Score, Array, Array, Array]:
    count = 16_384 if network.width <= 128 and field.dimension <= 10 else 4_096
    u = sobol(field.dimension, count, TESTING)
    x = field.place(u)
    target, values = field(x), network(x)
    with np.errstate(all="ignore"):  # A network that overflows has errors that are not finite.
        means = Errors.of(values - target)
        worst = _on_grid_lines(field, network, u[:256])
        if field.dimension <= 3:
            worst = max(worst, _climb(field, network, u[np.argsort(-np.abs(values - target), kind="stable")[:8]]))
    level = rounding_in(network, x[:9], target) + max(8 * EPS * float(np.abs(target).max()), field.value_error)
    return Score(Errors(max(means.sup, worst), means.l2, means.l1), level), x, target, values


def _on_grid_lines(field: Field, network: Network, u: Array) -> float:
    """Where a grid's cells meet, the error can be large on strips too thin for any sample to land on."""
    if network.is_shallow:
        return 0.0
    x = field.place(u)
    for axis, interval in enumerate(field.domain):
        if len(lines := grid_lines(network, axis, *interval)):
            x[:, axis] = lines[(u[:, axis] * len(lines)).astype(int)]
    return float(np.abs(network(x) - field(x)).max())


def _climb(field: Field, network: Network, u: Array) -> float:
    """The worst error is often on the boundary, where no sample is, so search around the worst samples."""
    offsets = np.vstack([np.zeros(field.dimension), 2 * sobol(field.dimension, 23, TESTING) - 1])
    u = np.vstack([u, (np.arange(2**field.dimension)[:, None] >> np.arange(field.dimension)) & 1])
    for radius in (0.1, 0.04, 0.015, 0.005, 0.0015):
        near = np.clip(u[:, None] + radius * offsets, 0, 1)
        x = field.place(near.reshape(-1, field.dimension))
        sizes = np.abs(network(x) - field(x)).reshape(len(u), -1)
        u = near[np.arange(len(u)), sizes.argmax(axis=1)]
    return float(sizes.max())


def assess(field: Field, network: Network, view: View) -> Assessment:
    result, x, target, values = _tested(field, network)
    if not np.isfinite(result.errors.sup):
        return Assessment(result, FieldPlot([], [], [], [], (0, 1), [], [], []))
    deviation = Errors.of(target - target.mean()).l2
    details, notices = precision_of(network, x[:1_024], target[:1_024], float(np.ptp(target)))
    details |= {"standard_deviation": deviation, "test_points": len(x), "range": float(np.ptp(target))}
    estimate = Notice(
        "estimated",
        f"The errors are estimates, from {len(x):,} points that the fit never saw; the true worst error may be larger. "
        f"The target's standard deviation is {deviation:.3g}.",
    )
    picture = slice_of(field, network, view, target[:SCATTERED], values[:SCATTERED])
    return Assessment(result, picture, None, details, (estimate, *notices))
