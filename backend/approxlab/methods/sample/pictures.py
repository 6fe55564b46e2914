"""Pictures for `sample`: infinite width, and what sampling from it does."""

import math
from typing import get_args

import numpy as np

from approxlab.methods.method import Fit, Illustration, Task
from approxlab.methods.sample.construction import bound_constant, draw
from approxlab.methods.sample.details import SampleDetails
from approxlab.methods.sample.expected_error import expected_l2
from approxlab.methods.sample.options import Options, Scheme
from approxlab.methods.sample.variation import Variation
from approxlab.methods.traces import network_trace, target_trace
from approxlab.model.activations import RELU
from approxlab.model.network import Network
from approxlab.present.charts import Chart, Role, trace
from approxlab.present.numbers import about, at_most, counted

# All of these are empirical.
INTEGRAL_NODES = 600  # So many nodes look like infinitely many.
MOST_DOTS = 600  # More would hide the density.
MOST_AVERAGED, MOST_SHOWN_ALONE = 4_000, 12
DRAWS, BAND_POINTS = 200, 240


def _integral(task: Task[Options], fit: Fit[SampleDetails, Variation], sweep: float) -> Chart:
    curve, relu = task.curve, task.activation is RELU
    variation, upto = fit.workings, curve.lo + sweep * curve.length
    edges = np.linspace(curve.lo, upto, 2 + int(INTEGRAL_NODES * sweep))
    b, a = edges[1:], np.diff(np.interp(edges, variation.edges, np.append(0.0, np.cumsum(variation.masses))))
    if relu:
        b, a = np.append(curve.lo, (edges[:-1] + b) / 2), np.append(variation.start, a)
    so_far = Network.shallow(task.activation, np.ones(len(b)), -b, a, curve.y[0])
    return Chart(
        f"Every node up to b = {about(upto, 3)} is switched on. To its left they add up to g; to its right the sum "
        f"carries on {'straight' if relu else 'level'}. The verdict is of the {counted(fit.network.width, 'node')} "
        "drawn from this integral.",
        [
            target_trace(curve),
            network_trace("Nodes up to b", "network", so_far, curve.lo, curve.hi),
            trace("b", "theory", [upto], so_far([upto]), "dots"),
        ],
    )


def _density(task: Task[Options], fit: Fit[SampleDetails, Variation], sweep: float) -> Chart:
    density = fit.details["density"]
    drawn = -fit.network.layers[0].biases[int(task.activation is RELU) :]
    # Stratified draws come in order from left to right, so the first few would not be a fair share of them.
    random = task.random().spawn(1)[0]  # The seed's own stream drew b.
    b = drawn if len(drawn) <= MOST_DOTS else random.choice(drawn, MOST_DOTS, replace=False)
    # Each draw sits at a random height under the density, so an even scatter means a faithful sample.
    heights = np.interp(b, density["x"], density["y"]) * random.random(len(b))
    return Chart(
        "Nodes are drawn from this density. Where it is 0, none is spent. Each dot is a node's b, at a random height.",
        [
            trace("Density of b", "theory", density["x"], density["y"], "area"),
            trace("Draws" if b is drawn else f"{len(b)} of the draws", "network", b, heights, "dots"),
        ],
        "b",
    )


def _one_node(task: Task[Options], fit: Fit[SampleDetails, Variation], sweep: float) -> Chart:
    curve, count = task.curve, round(MOST_AVERAGED**sweep)
    variation, relu = fit.workings, task.activation is RELU
    scheme: Scheme = "uniform" if task.options.scheme == "uniform" else "importance"
    random = task.random()
    alone = [draw(curve, variation, scheme, 1, random) for _ in range(min(count, MOST_SHOWN_ALONE))]
    mean = draw(curve, variation, scheme, count, task.random())
    return Chart(
        f"One {'ReLU' if relu else 'step'} alone is a poor guess at g, but it is right on average. "
        f"The bold line is the mean of {count:,} of them.",
        [
            *(
                network_trace("One node" * (j == 0), "other", each, curve.lo, curve.hi, "faint")
                for j, each in enumerate(alone)
            ),
            target_trace(curve),
            network_trace("Their mean", "network", mean, curve.lo, curve.hi),
        ],
    )


def _band(task: Task[Options], fit: Fit[SampleDetails, Variation], sweep: float) -> Chart:
    curve, relu, scheme, random = task.curve, task.activation is RELU, task.options.scheme, task.random()
    n, variation = fit.network.width - relu, fit.workings
    x = np.linspace(curve.lo, curve.hi, BAND_POINTS)
    values = np.array([draw(curve, variation, scheme, n, random)(x) for _ in range(DRAWS)])
    mean, spread, g = values.mean(axis=0), values.std(axis=0), curve(x)
    around = np.append(x, x[::-1])
    traces = [
        trace(
            "± one standard deviation",
            "network",
            around,
            np.append(mean + spread, (mean - spread)[::-1]),
            "band",
        ),
        target_trace(curve),
        trace(f"Mean of {DRAWS} draws", "network", x, mean),
    ]
    measured = about(float(((values - g) ** 2).mean()), 2)
    caption = f"Over {DRAWS} draws of {counted(n, 'node')}, the mean squared error is {measured}."
    if n and math.isfinite(bound := bound_constant(curve, relu, scheme) / math.sqrt(n)):
        caption += f" The bound{' Z²/m' * (not relu and scheme != 'uniform')} is {at_most(bound**2, 2)}."
        if not relu:
            traces += [
                trace(f"g {sign} the bound's root", "theory", x, g + side * bound)
                for sign, side in (("+", 1), ("−", -1))
            ]
    return Chart(caption, traces)


def _schemes(task: Task[Options], fit: Fit[SampleDetails, Variation], sweep: float) -> Chart:
    curve, relu = task.curve, task.activation is RELU
    n, variation, traces = fit.network.width - relu, fit.workings, [target_trace(curve)]
    roles: tuple[Role, ...] = ("network", "error", "theory")
    for scheme, role in zip(get_args(Scheme), roles, strict=True):
        if scheme == "uniform" and variation.has_atoms:
            continue
        known = n and math.isfinite(bound_constant(curve, relu, scheme))
        name = scheme.capitalize() + (f": {about(expected_l2(variation, scheme, n), 2)}" if known else "")
        traces.append(network_trace(name, role, draw(curve, variation, scheme, n, task.random()), curve.lo, curve.hi))
    return Chart(
        f"One draw of {counted(n, 'node')} by each scheme, with its root mean square l2 error over all draws.",
        traces,
    )


ILLUSTRATIONS: tuple[Illustration[Options, SampleDetails, Variation], ...] = (
    Illustration("integral", "Integral", _integral, "b"),
    Illustration("density", "Density", _density),
    Illustration("one-node", "One node", _one_node, "Guesses"),
    Illustration("band", "Many draws", _band),
    Illustration("schemes", "Schemes", _schemes),
)
