"""Depth. Δ(x) = 2σ(x) − 4σ(x − ½) + 2σ(x − 1) is one tooth, and composing it doubles the teeth (Telgarsky 2016).
Subtracting ever smaller sawteeth from x gives x² to within 4^(−L−1) (Yarotsky 2017)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from approxlab.measure.assessment import Guarantee
from approxlab.measure.errors import survey
from approxlab.measure.floors.single_layer import floor_of
from approxlab.methods.best import best_network
from approxlab.methods.method import Fit, Method, Task, only_activations
from approxlab.model.activations import IDENTITY, RELU
from approxlab.model.network import Layer, Network
from approxlab.present.numbers import about, at_least, at_most, counted
from approxlab.runtime.validation import Input
from approxlab.targets.polyline import curve_through
from approxlab.targets.presets import folded
from approxlab.targets.target import Kind

TOOTH, CORNERS = np.array([2.0, -4.0, 2.0]), np.array([0.0, -0.5, -1.0])


class Options(Input):
    depth: Annotated[int, Field(ge=1, le=14)] = Field(
        5, title="Depth", description="Hidden layers. The sawtooth gets 2^depth pieces, to match."
    )


def sawtooth(depth: int) -> Network:
    first, later = Layer(np.ones((3, 1)), CORNERS, RELU), Layer(np.tile(TOOTH, (3, 1)), CORNERS, RELU)
    return Network((first, *[later] * (depth - 1), Layer(TOOTH[None], np.zeros(1), IDENTITY)))


def parabola(depth: int) -> Network:
    """After the first layer, a fourth node carries the running sum. It is never negative, so a ReLU passes it."""
    layers, tooth, total = [Layer(np.ones((3, 1)), CORNERS, RELU)], TOOTH, np.array([1.0, 0, 0]) - TOOTH / 4
    for j in range(2, depth + 1):
        layers.append(Layer(np.vstack([tooth, tooth, tooth, total]), np.append(CORNERS, 0.0), RELU))
        tooth = np.append(TOOTH, 0.0)
        total = np.array([0, 0, 0, 1.0]) - tooth / 4**j
    return Network((*layers, Layer(total[None], np.zeros(1), IDENTITY)))


def build(task: Task[Options]) -> Fit:
    depth, curve = task.options.depth, task.curve
    if task.preset == "sawtooth":
        corners = np.arange(2**depth + 1)
        curve, network, bound = curve_through(corners / 2**depth, corners % 2 * 1.0), sawtooth(depth), 0.0
        formula = rf"$$f = \Delta^{{\circ {depth}}}$$"
        result = f"The sawtooth is given {2**depth:,} straight pieces to match, and they come exactly"
    else:
        network, bound = parabola(depth), 4.0 ** (-depth - 1)
        formula = rf"$$f(x) = x - \sum_{{j=1}}^{{{depth}}} \Delta^{{\circ j}}(x)/4^j$$"
        result = rf"The worst error is exactly $4^{{-{depth + 1}}} \approx {about(bound, 3)}$,"
    shallow, floor = best_network(curve, RELU, "sup", network.width), floor_of(curve, RELU, network.width)
    least = floor.value if floor else 0.0
    rival = f"cannot get below {at_least(least)}" if least else "does just as well at this size"
    return Fit(
        network,
        rf"Three ReLUs make a tooth $\Delta$, and each layer doubles the teeth. "
        r"$\Delta^{\circ j}$ is the composition $\Delta \circ \dots \circ \Delta$ of $j$ of them, not a power:"
        f"\n\n{formula}\n\n{result} from {network.width} nodes. One hidden layer of {network.width} ReLUs {rival}.",
        Guarantee(
            "sup",
            bound,
            "worst-case",
            f"With {counted(depth, 'layer')}, the worst error is at most {at_most(bound)}.",
        ),
        {
            "depth": depth,
            "formula": folded(depth) if task.preset == "sawtooth" else None,
            "pieces": 2**depth,
            "shallow_sup": survey(curve, shallow).errors.sup,
            "shallow_floor": least,
        },
        workings=shallow,
        target=curve,
    )


def _objection(kind: Kind, dimension: int, preset: str | None) -> str | None:
    known = preset in ("parabola", "sawtooth")
    return None if known else "deep builds only the presets parabola and sawtooth. Choose one of them."


METHOD = Method(
    name="deep",
    title="Deep",
    summary="Layers that fold the interval: exponentially many pieces from few nodes.",
    build=build,
    options=Options,
    most_width=lambda *_: 56,
    sizes=(),
    activation_objection=only_activations("deep", "relu"),
    target_objection=_objection,
    size_option="depth",
    curve_sizes=(1, 2, 3, 4, 5, 6, 7, 8),
)
