"""Which claims are beyond the checker, so that a certificate for one is refused with the reason."""

import math
from dataclasses import replace

import numpy as np

from approxlab import checker
from approxlab.arrays import Array
from approxlab.formula.tree import Apply, Node, operations_in
from approxlab.measure.floors.segments import hardest_segments
from approxlab.model.activations import RELU, STEP
from approxlab.model.network import Network
from approxlab.number_text import about
from approxlab.refusal import Refusal
from approxlab.rigorous import evaluate
from approxlab.rigorous.exact.precision import precision
from approxlab.rigorous.exact.values import POINT_BITS
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.operations import FUNCTIONS
from approxlab.rigorous.singularities.singularity import Singularities
from approxlab.targets.curve import Curve
from approxlab.targets.field import Field
from approxlab.targets.kinds import ByKind

# The checker shares no code with the prover, so it has a list of functions of its own.
CHECKED_FUNCTIONS = {*checker.FUNCTIONS, *checker.DEFINITIONS, "relu", "floor", "besselj", "besseli"}


def beyond_checker(reason: str, field: str) -> Refusal:
    return Refusal(f"There is no certificate for this fit: the checker {reason}.", field, kind="uncheckable")


def require_checkable_network(network: Network) -> None:
    activations = [each.activation for each in network.layers]
    weights = sum(each.weights.size for each in network.layers)
    if len(activations) < 2 or activations[-1].name != "identity":
        raise Refusal("An error is proven only with a hidden layer and a linear output. Add them.", "network")
    if network.dimension > checker.MOST_VARIABLES:
        raise beyond_checker(
            f"takes at most {checker.MOST_VARIABLES} variables, and here are {network.dimension}", "target"
        )
    if not all(each.name for each in activations):
        raise beyond_checker("takes only the named activations, and this one is typed", "network")
    if STEP in activations and network.dimension > 1:
        raise beyond_checker("takes steps only in one variable", "network")
    if weights > checker.MOST_WEIGHTS:
        raise beyond_checker(
            f"takes at most {checker.MOST_WEIGHTS:,} weights, and this network has {weights:,}", "network"
        )


def require_checkable_functions(formula: Formula) -> None:
    for name in operations_in(formula.reading):
        if name in FUNCTIONS and name not in CHECKED_FUNCTIONS:
            raise beyond_checker(f"has no function {name}", "target")


def _require_checkable_curve(curve: Curve, is_whole: bool = True) -> None:
    """A curve that is not the whole target runs through its box, where its own x would name no place."""
    if len(curve.jumps):
        place = f" at {about(curve.jumps.centre[0])}" * is_whole
        raise beyond_checker(f"needs a continuous target, and this one has a jump{place}", "target")
    if curve.formula and (hole := _hole_in(curve.formula, curve.lo, curve.hi)) is not None:
        raise _hole(f" at {about(hole)}" * is_whole)


def _require_checkable_field(field: Field) -> None:
    if any(_hole_in(each.outer.formula, each.lo, each.hi) is not None for each in field.on_boxes.holes):
        raise _hole("")
    for segment in hardest_segments(field, RELU):
        _require_checkable_curve(segment.curve, is_whole=False)


require_checkable_target = ByKind(curve=lambda curve: _require_checkable_curve(curve), field=_require_checkable_field)


def _hole(place: str) -> Refusal:
    return beyond_checker(f"takes no limits, and the formula has a hole{place}", "target")


def _hole_in(formula: Formula, lo: float, hi: float) -> float | None:
    """A point at which the formula, or the case of it that holds just beside that point, has no value."""
    singular = Singularities(formula, lo, hi)
    for point in filter(None, map(singular.at, range(len(singular.intervals)))):
        for edge in point.edges:
            with precision(POINT_BITS[0]):
                case = evaluate.lowered(
                    _case_at(formula.reading, {formula.variables[0]: np.array([edge])}), formula.variables
                )
            if math.isnan(replace(point, formula=case).own_value):
                return point.centre
    return None


def _case_at(node: Node, point: dict[str, Array]) -> Node:
    if not isinstance(node, Apply):
        return node
    if node.operation == "where":
        return _case_at(node.arguments[1 if evaluate.values(node.arguments[0], point).any() else 2], point)
    return Apply(node.operation, tuple(_case_at(each, point) for each in node.arguments))
