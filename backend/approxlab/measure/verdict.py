"""Measuring a network against any kind of target."""

import math

from approxlab.contract.requests import View
from approxlab.measure import on_curve, on_data, on_field
from approxlab.measure.assessment import Assessment, Score
from approxlab.model.network import Network
from approxlab.refusal import Refusal
from approxlab.targets.kinds import ByKind
from approxlab.targets.target import Target

_score = ByKind(curve=on_curve.score, field=on_field.score, data=on_data.score)
_assess = ByKind(curve=on_curve.assess, field=on_field.assess, data=on_data.assess)


def score(target: Target, network: Network) -> Score:
    _require(network.is_finite)
    result = _score(target, network)
    _require(math.isfinite(result.errors.sup))
    return result


def assess(target: Target, network: Network, view: View) -> Assessment:
    _require(network.is_finite)
    result = _assess(target, network, view)
    _require(math.isfinite(result.score.errors.sup))
    return result


def _require(finite: bool) -> None:
    if not finite:
        raise Refusal(
            "The network overflows float64, or has no value somewhere on the domain. "
            "Rescale the target, or choose another activation.",
            kind="overflow",
        )
