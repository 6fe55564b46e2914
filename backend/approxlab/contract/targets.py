"""From a target as a request describes it to one that can be computed with."""

from collections.abc import Iterable

from approxlab.contract.requests import TargetSpec
from approxlab.formula import ambiguity
from approxlab.model.activations import Activation
from approxlab.refusal import blamed_on
from approxlab.targets.build import AnyTarget, from_formula, from_points, from_preset, with_notices
from approxlab.targets.samples import samples_of
from approxlab.targets.target import Target


def target_of(spec: TargetSpec, activations: Iterable[Activation] = (), seed: int = 0) -> Target:
    """The target carries a warning if its formula, or a typed one among the `activations`, is ambiguous.

    `seed` draws the samples of a target that has no seed of its own.
    """
    with blamed_on("target"):
        target = _as_given(spec, seed if spec.seed is None else spec.seed)
    return with_notices(target, ambiguity(spec.formula, [each.definition for each in activations if not each.name]))


def _as_given(spec: TargetSpec, seed: int) -> AnyTarget:
    if spec.points is not None:
        with blamed_on("points"):
            return from_points(spec.points.x, spec.points.y, spec.role == "curve", spec.holdout)
    if spec.preset is not None:
        function = from_preset(spec.preset, spec.dimension)
    else:
        function = from_formula(spec.formula or "", None if spec.domain is None else tuple(spec.domain))
    return function if spec.samples is None else samples_of(function, spec.samples, spec.noise, spec.holdout, seed)
