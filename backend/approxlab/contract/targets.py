"""From a target as a request describes it to one that can be computed with."""

from collections.abc import Iterable

from approxlab.contract.requests import TargetSpec
from approxlab.formula import ambiguity
from approxlab.model.activations import Activation
from approxlab.refusal import blamed_on
from approxlab.targets.build import from_formula, from_points, from_preset, with_notices
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.field import Field
from approxlab.targets.target import Target


def target_of(spec: TargetSpec, activations: Iterable[Activation] = ()) -> Target:
    """The target carries a warning if its formula, or a typed one among the `activations`, is ambiguous."""
    with blamed_on("target"):
        target = _as_given(spec)
    return with_notices(target, ambiguity(spec.formula, [each.definition for each in activations if not each.name]))


def _as_given(spec: TargetSpec) -> Curve | Field | Data:
    if spec.points is not None:
        with blamed_on("points"):
            return from_points(spec.points.x, spec.points.y, spec.role == "curve", spec.holdout)
    if spec.preset is not None:
        return from_preset(spec.preset, spec.dimension)
    return from_formula(spec.formula or "", None if spec.domain is None else tuple(spec.domain))
