"""The final, independent pass over a network in several variables."""

import numpy as np

from approxlab.measure.assessment import Assessment, Score, require_finite
from approxlab.measure.details import FieldDetails
from approxlab.measure.errors import Errors
from approxlab.measure.errors.field import Estimate, estimate
from approxlab.measure.errors.float32 import precision_of
from approxlab.model.network import Network
from approxlab.present.field_plot import slice_of
from approxlab.present.view import PlotView
from approxlab.refusal import Notice
from approxlab.targets.field import Field

SCATTERED = 400  # Empirical: the test points that the plot of f against g shows.
FLOAT32_POINTS = 1_024  # Empirical: the test points at which float32 is tried.


def score(field: Field, network: Network) -> Score:
    return _score(estimate(field, network))


def _score(found: Estimate) -> Score:
    return Score(found.errors, found.rounding_level, tuple(found.worst_at.tolist()))


def assess(field: Field, network: Network, view: PlotView) -> Assessment:
    found = estimate(field, network)
    require_finite(found.errors)
    x, target = found.x, found.target
    deviation, span = Errors.of(target - target.mean()).l2, float(np.ptp(target))
    some = slice(FLOAT32_POINTS)
    precision, notices = precision_of(network, x[some], target[some], found.network[some], span)
    details: FieldDetails = {
        **precision,
        "standard_deviation": deviation,
        "test_points": len(x),
        "range": span,
        "rounding_level": found.rounding_level,
    }
    estimated = Notice(
        "estimated",
        f"The mean errors are estimates, from {len(x):,} points that the fit never saw. The worst error is the "
        "largest that a search found, so the true one is at least that. "
        f"The target's standard deviation is {deviation:.3g}.",
    )
    heights = field.anywhere if field.unsure else field
    picture = slice_of(heights, field.domain, network, view, target[:SCATTERED], found.network[:SCATTERED])
    return Assessment(_score(found), picture, None, details, (estimated, *notices))
