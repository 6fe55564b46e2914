"""One experiment, in the order that data flows: request → target → method → network → measure → reply."""

from dataclasses import replace
from typing import Any

from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ApproximateRequest, MeasureRequest, View
from approxlab.figures import counted
from approxlab.formula import Formula
from approxlab.illustrations import illustrate, offers
from approxlab.limits import LIMITS
from approxlab.measure.assessment import Guarantee, Score
from approxlab.measure.floors import floor_for
from approxlab.measure.verdict import assess
from approxlab.network import Network
from approxlab.refusal import Refusal, blamed_on
from approxlab.replies import Approximation, Measurement, TargetSummary
from approxlab.targets.build import Target, build_target, kind_of
from approxlab.targets.curve import Curve
from approxlab.targets.field import Field
from approxlab.tasks import task_for
from approxlab.typeset import as_html


def run(request: ApproximateRequest) -> Approximation:
    method, task = task_for(request, request.width, request.epsilon)
    fit = method.build(task)
    by_width = task.epsilon is None and "width" in method.sizes
    found, score = _measured(fit.target or task.target, fit.network, request.view, task.width if by_width else 0)
    found["details"] |= fit.details
    found["warnings"] = [*fit.notices, *found["warnings"]]
    return Approximation(
        **found,
        guarantee=with_rounding(fit.guarantee, score),
        explanation=as_html(fit.explanation),
        illustrations=offers(method.name, task),
        illustration=illustrate(method.name, task, fit, request.view),
    )


def measure(request: MeasureRequest) -> Measurement:
    with blamed_on("network"):
        network = request.network.built
    if len(network.layers) < 2 or network.layers[-1].activation.name != "identity":
        raise Refusal("Give the network a hidden layer, and a last layer whose activation is identity.", "network")
    if (weights := sum(layer.weights.size for layer in network.layers)) > LIMITS.measured_weights:
        raise Refusal(f"The network has {weights:,} weights. Use at most {LIMITS.measured_weights:,}.", "network")
    target = build_target(request.target)
    if network.dimension != target.dimension:
        raise Refusal(
            f"The network has {counted(network.dimension, 'input')} but the target has "
            f"{counted(target.dimension, 'variable')}. Make them agree.",
            "network",
        )
    return Measurement(**_measured(target, network, request.view, 0)[0])


def with_rounding(guarantee: Guarantee | None, score: Score) -> Guarantee | None:
    """A theorem speaks of exact arithmetic. Where its bound is attained, float64 can pass it by a rounding error."""
    if guarantee is None or guarantee.kind != "worst-case":
        return guarantee
    measured = getattr(score.errors, guarantee.norm)
    return replace(guarantee, value=measured) if 0 < measured - guarantee.value <= score.rounding_level else guarantee


def _measured(target: Target, network: Network, view: View, allowed_width: int) -> tuple[dict[str, Any], Score]:
    found = assess(target, network, view)
    score = found.score
    return {
        "network": NetworkSpec.of(network),
        "errors": score.errors,
        "proven_sup": found.proven_sup,
        "floor": floor_for(target, network, max(allowed_width, network.width)),
        "target": _summary(target),
        "plot": found.plot,
        "details": found.details | {"rounding_level": score.rounding_level},
        "warnings": [*target.notices, *found.notices],
    }, score


def _summary(target: Target) -> TargetSummary:
    source = target.function if isinstance(target, Curve) else target.formula if isinstance(target, Field) else None
    variables = source.variables if isinstance(source, Formula) else ("x",)
    return TargetSummary(
        kind=kind_of(target),
        domain=target.domain.tolist(),
        variables=list(variables),
        formula=source.text if isinstance(source, Formula) else None,
    )
