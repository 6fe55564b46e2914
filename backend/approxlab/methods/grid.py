"""The grid construction: cut the interval into m equal cells, and spend one node on each.

Steps hold g's value across each cell, so the error is at most ρh for a ρ-Lipschitz g on cells of length h.
ReLUs join the values by lines, for at most max|g″|·h²/8, or ρh/2 where g″ is unbounded.
"""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.measure.assessment import Guarantee
from approxlab.measure.errors import rounding_level
from approxlab.methods.method import Fit, Method, NoOptions, Task, only_activations, only_functions
from approxlab.methods.widths import width_needed
from approxlab.model.activations import NAMED, RELU, STEP, Activation
from approxlab.model.network import Network
from approxlab.present.numbers import about, at_most, counted
from approxlab.refusal import Notice, unreachable
from approxlab.targets.curve import Curve

STEEPNESS = 12  # A sigmoid's slope times the cell's length. It is then within 0.25% of a step at the cell's ends.


@dataclass(frozen=True)
class Promise:
    """The sup error is at most constant/m^power."""

    constant: float
    power: int
    tex: str
    given: str

    def at(self, m: int) -> float:
        return self.constant / math.pow(m, self.power)

    def width_for(self, epsilon: float) -> float:
        return float((self.constant / epsilon) ** (1 / self.power))


def promise_for(curve: Curve, activation: Activation) -> Promise | None:
    rho, curvature, length = curve.regularity.slope.peak, curve.regularity.curvature, curve.length
    lipschitz = rf"\rho = \max|g'| = {about(rho)}" if math.isfinite(rho) else ""
    if activation is RELU and math.isfinite(curvature):
        return Promise(curvature * length**2 / 8, 2, r"\frac{M L^2}{8m^2}", rf"M = \max|g''| = {about(curvature)}")
    if not math.isfinite(rho):
        return None
    if activation is RELU:
        return Promise(rho * length / 2, 1, r"\frac{\rho L}{2m}", lipschitz)
    return Promise(rho * length, 1, r"\frac{\rho L}{m}", lipschitz)


def guarantee_for(promise: Promise | None, m: int, rounding: float) -> Guarantee | None:
    """The theorem speaks of exact weights, and a line attains its bound. So the value allows for their `rounding`."""
    if promise is None:
        return None
    statement = f"On a grid of {counted(m, 'node')}, the worst error is at most {at_most(promise.at(m))}."
    return Guarantee("sup", promise.at(m) + rounding, "worst-case", statement)


def network_on_grid(curve: Curve, activation: Activation, m: int) -> Network:
    edges = np.linspace(curve.lo, curve.hi, m + 1)
    values, ones = curve(edges), np.ones(m)
    if activation is STEP:
        return Network.shallow(STEP, ones, -edges[:-1], np.diff(values[:-1], prepend=0.0), 0.0)
    if activation is RELU:
        slopes = np.diff(values) / np.diff(edges)
        return Network.shallow(RELU, ones, -edges[:-1], np.diff(slopes, prepend=0.0), values[0])
    # A sigmoid on the left end would be only half on there, so g's first value goes into c instead.
    w, centres, rises = STEEPNESS * m / curve.length * ones, (edges[:-1] + edges[1:]) / 2, np.diff(values)
    if activation is NAMED["sigmoid"]:
        return Network.shallow(activation, w, -w * centres, rises, values[0])
    return Network.shallow(activation, w / 2, -w / 2 * centres, rises / 2, (values[0] + values[-1]) / 2)


def build(task: Task[NoOptions]) -> Fit:
    curve, m = task.curve, task.width
    promise = promise_for(curve, task.activation)
    if task.epsilon is not None:
        if promise is None:
            raise unreachable(f"{_obstacle(curve)}, so the grid theorem gives no width. Give a width, or use best.")
        m = width_needed(promise.width_for(task.epsilon), task.epsilon, task.width)
    notices = () if promise else (Notice("no_guarantee", f"{_obstacle(curve)}, so a grid comes with no guarantee."),)
    network = network_on_grid(curve, task.activation, m)
    return Fit(
        network,
        _explanation(curve, task.activation, promise, m),
        guarantee_for(promise, m, rounding_level(curve, network)),
        {"cell_length": curve.length / m},
        notices,
    )


def _obstacle(curve: Curve) -> str:
    if len(curve.jumps):
        return "The target jumps: its Lipschitz constant is infinite"
    known = math.isinf(curve.regularity.slope.peak)
    return f"The target's Lipschitz constant {'is infinite' if known else 'could not be bounded'}"


def _explanation(curve: Curve, activation: Activation, promise: Promise | None, m: int) -> str:
    action = {
        STEP: "A step at the start of each cell holds the value of $g$ there.",
        RELU: "A ReLU at the start of each cell turns the line towards the next value of $g$.",
    }.get(activation, "A steep node in the middle of each cell rises as much as $g$ does across it.")
    opening = f"Cut the interval, of length $L = {about(curve.length)}$, into $m = {m}$ equal cells. {action}"
    if promise is None:
        return f"{opening}\n\nThe usual bound needs a largest slope $\\rho$. {_obstacle(curve)}, so it says nothing."
    return (
        f"{opening} With ${promise.given}$,\n\n"
        rf"$$\sup|f-g| \le {promise.tex} \le {at_most(promise.at(m))}.$$"
        f"\n\nTwice the nodes, {'half' if promise.power == 1 else 'a quarter of'} the bound."
    )


METHOD = Method(
    name="grid",
    title="Grid",
    summary="The textbook proof: one node for each cell of an even grid.",
    build=build,
    options=NoOptions,
    most_width=lambda *_: 10_000,
    default_activation="step",
    activation_objection=only_activations("grid", "step", "relu", "sigmoid", "tanh"),
    target_objection=only_functions("grid", 1),
)
