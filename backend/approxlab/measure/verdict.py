"""The way in: measuring a network against any kind of target."""

from approxlab.measure import on_curve, on_data, on_field
from approxlab.measure.assessment import Assessment, Score, overflow, require_finite
from approxlab.model.network import Network
from approxlab.present.view import PlotView
from approxlab.targets.kinds import ByKind
from approxlab.targets.target import Target

_score = ByKind(curve=on_curve.score, field=on_field.score, data=on_data.score)
_assess = ByKind(curve=on_curve.assess, field=on_field.assess, data=on_data.assess)


def score(target: Target, network: Network) -> Score:
    """The errors alone, with no proof or plot. A network that overflows is refused."""
    if not network.is_finite:
        raise overflow()
    result = _score(target, network)
    require_finite(result.errors)
    return result


def assess(target: Target, network: Network, view: PlotView) -> Assessment:
    """The errors, with their proof, plot and details. A network that overflows is refused."""
    if not network.is_finite:
        raise overflow()
    return _assess(target, network, view)
