"""The way in: measuring a network against any kind of target."""

from approxlab.measure import on_curve, on_data, on_field
from approxlab.measure.assessment import Assessment, Floor, Score, overflow, require_finite
from approxlab.measure.cancellation import checked_in_arb
from approxlab.measure.errors import Errors
from approxlab.measure.norms import NORMS
from approxlab.model.network import Network
from approxlab.targets.kinds import ByKind
from approxlab.targets.target import Target

_score = ByKind(curve=on_curve.score, field=on_field.score, data=on_data.score, rows=on_data.score)
_assess = ByKind(curve=on_curve.assess, field=on_field.assess, data=on_data.assess, rows=on_data.assess)
_assess_draft = ByKind(field=on_field.assess_draft, otherwise=_assess)


def score(target: Target, network: Network, norm: str = "sup") -> Score:
    """The errors alone, with no proof. A network that overflows is refused.

    They are in the norms that every reply has, and in `norm`.
    """
    if not network.is_finite:
        raise overflow()
    result = _score(target, network)
    require_finite(result.errors)
    return NORMS[norm].score(target, network, result)


def true_errors(target: Target, network: Network) -> Errors | None:
    """For samples, the errors against the function that they were drawn from."""
    return score(target.truth, network).errors if target.truth else None


def assess(target: Target, network: Network, is_draft: bool = False, norm: str = "sup") -> Assessment:
    """The errors, with their proof and details. A network that overflows is refused.

    A draft in several variables gets no proof.
    """
    if not network.is_finite:
        raise overflow()
    found = (_assess_draft if is_draft else _assess)(target, network)
    return checked_in_arb(target, network, NORMS[norm].assess(target, network, found))


def floor_for(target: Target, network: Network, width: int, norm: str = "sup") -> Floor | None:
    """The floor for networks like this one with `width` nodes, or None if none is known."""
    floor = NORMS[NORMS[norm].bounded_by].floor
    return floor(target, network.layers[0].activation, width) if network.is_shallow else None
