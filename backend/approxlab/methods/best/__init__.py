"""The best network of a given width that direct solvers can find. No training is involved."""

from typing import Literal

import numpy as np
from pydantic import Field

from approxlab.measure.errors import rounding_level, survey
from approxlab.methods import grid
from approxlab.methods.best.corners import corner_fit
from approxlab.methods.best.explanation import explain, notices_for
from approxlab.methods.best.polynomial import polynomial_fit
from approxlab.methods.best.several import several_fit
from approxlab.methods.best.smallest import smallest_network
from approxlab.methods.best.smooth import smooth_fit
from approxlab.methods.best.steps import step_fit
from approxlab.methods.method import Fit, Method, Task, Widths
from approxlab.methods.widths import whole_width
from approxlab.model.activations import RELU, STEP, Activation
from approxlab.model.network import Network
from approxlab.runtime.validation import Input
from approxlab.targets.curve import Curve
from approxlab.targets.field import Field as Several
from approxlab.targets.target import Kind, Target


class Options(Input):
    weights: Literal["small", "free"] = Field(
        "small",
        title="Weights",
        description="Small weights usually still work in float32; free ones go for the last digit.",
    )


def best_network(target: Target, activation: Activation, norm: str, width: int, free: bool = False) -> Network:
    if isinstance(target, Several):
        return several_fit(target, activation, norm, free, width)
    if activation.polynomial is not None and activation.polynomial.degree() <= width:
        found = polynomial_fit(target, activation, activation.polynomial.degree(), norm)
    elif not activation.straight:
        found = smooth_fit(target, activation, norm, free, width)
    else:
        found = step_fit(target, norm, width) if activation is STEP else corner_fit(target, activation, norm, width)
    return (
        _no_worse_than_plain(target, found, activation, width) if isinstance(target, Curve) and norm == "sup" else found
    )


def _no_worse_than_plain(curve: Curve, found: Network, activation: Activation, width: int) -> Network:
    """A search that stops a little short, or that float64 defeats, must not fall behind a constant or a grid."""
    error = survey(curve, found).errors.sup
    if not error <= curve.span / 2 * (1 + 1e-6) + 4 * curve.noise:
        nothing, middle = np.empty(0), float(curve.y.min() + curve.y.max()) / 2
        found = Network.shallow(activation, nothing, nothing, nothing, middle)
        error = survey(curve, found).errors.sup
    if activation in (STEP, RELU):
        even = grid.network_on_grid(curve, activation, width)
        if np.abs(even(curve.x) - curve.y).max() < error and survey(curve, even).errors.sup < error:
            return even
    return found


def widest(activation: Activation, kind: Kind) -> int:
    return 512 if kind == "field" or not activation.straight else 4_096 if kind == "curve" else 1_024


def build(task: Task[Options]) -> Fit:
    target, activation, free = task.target, task.activation, task.options.weights == "free"

    def at(width: int) -> Network:
        return best_network(target, activation, task.norm, width, free)

    network = at(task.width) if task.epsilon is None else smallest_network(task, task.epsilon, at)
    width = task.width if task.epsilon is None else network.width
    promise, details = None, {}
    if isinstance(target, Curve) and task.norm == "sup" and not grid.METHOD.activation_objection(activation):
        promise = grid.promise_for(target, activation)
    if task.epsilon is not None:
        details["theorem_width"] = whole_width(promise.width_for(task.epsilon)) if promise else None
    return Fit(
        network,
        explain(task, network, width, details.get("theorem_width")),
        grid.guarantee_for(promise, width, rounding_level(task.curve, network))
        if promise and activation.straight
        else None,
        details,
        notices_for(task, network),
    )


def _cost(task: Task[Options]) -> float:
    if task.activation.straight and task.target.kind != "field":
        return 3_000 + 30 * task.width * (1 + 9 * (task.target.kind == "data"))
    return 10_000 + 2 * task.width**2


def _widths(kind: Kind, dimension: int) -> Widths:
    if kind == "field":
        return Widths(curve=((1, 2, 4), (8,), (16,), (32,), (64,)))
    curve = ((1, 2, 4), (8, 16), (32, 64), (3, 6, 12), (24, 48), (128,))
    return Widths(curve=curve if kind == "data" else (*curve, (256,)))


METHOD = Method(
    name="best",
    title="Best",
    summary="The best network of this width that a direct solver can find.",
    build=build,
    options=Options,
    most_width=widest,
    cost=_cost,
    norm=None,
    widths=_widths,
    borrowed_guarantee="Grid bound",
)
