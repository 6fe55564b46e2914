"""The final, independent pass over a network at data points, with one input or several."""

from typing import cast

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.assessment import Assessment, Score, require_finite
from approxlab.measure.details import DataDetails, ErrorsDetails
from approxlab.measure.errors import Errors
from approxlab.measure.errors.float32 import precision_of
from approxlab.measure.errors.sizes import Evaluations
from approxlab.measure.errors.thinning import thinned_data
from approxlab.measure.rounding import PROBES, rounding_in
from approxlab.model.network import Network
from approxlab.targets.observations import Observations


def score(data: Observations, network: Network) -> Score:
    return _score(data, network, network(data.points))


def _score(data: Observations, network: Network, values: Array) -> Score:
    with np.errstate(all="ignore"):  # A network that overflows has errors that are not finite.
        residuals, held = values - data.y, data.held_out
        errors = Errors.of(np.where(np.isfinite(residuals).all(), residuals[~held], np.inf))
        level = rounding_in(network, np.linspace(data.domain[:, 0], data.domain[:, 1], PROBES), data.y)
        worst_at = tuple(data.seen_points[np.abs(residuals[~held]).argmax()].tolist())
        return Score(errors, level, worst_at, Errors.of(residuals[held]) if held.any() else None)


def assess(data: Observations, network: Network) -> Assessment:
    values, span = network(data.points), float(np.ptp(data.y))
    result = _score(data, network, values)
    require_finite(result.errors)
    tried = np.union1d(thinned_data(data, values), np.where(data.held_out, 0, np.abs(values - data.y)).argmax())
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
    return Assessment(data, Evaluations(data.points, data.y, values), result, {"sup": None}, details, notices)


def as_details(errors: Errors | None) -> ErrorsDetails | None:
    return cast(ErrorsDetails, dict(vars(errors))) if errors else None
