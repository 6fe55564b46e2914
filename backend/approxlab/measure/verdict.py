"""Measuring a network against any kind of target."""

import math

from approxlab.contract.requests import View
from approxlab.measure import on_curve, on_data, on_field
from approxlab.measure.assessment import Assessment, Score
from approxlab.model.network import Network
from approxlab.refusal import Refusal
from approxlab.targets.build import Target
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data


def score(target: Target, network: Network) -> Score:
    _require(network.is_finite)
    if isinstance(target, Curve):
        result = on_curve.score(target, network)
    else:
        result = on_data.score(target, network) if isinstance(target, Data) else on_field.score(target, network)
    _require(math.isfinite(result.errors.sup))
    return result


def assess(target: Target, network: Network, view: View) -> Assessment:
    _require(network.is_finite)
    if isinstance(target, Curve):
        result = on_curve.assess(target, network, view)
    elif isinstance(target, Data):
        result = on_data.assess(target, network, view)
    else:
        result = on_field.assess(target, network, view)
    _require(math.isfinite(result.score.errors.sup))
    return result


def _require(finite: bool) -> None:
    if not finite:
        raise Refusal(
            "The network overflows float64, or has no value somewhere on the domain. "
            "Rescale the target, or choose another activation.",
            kind="overflow",
        )
