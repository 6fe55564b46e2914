"""Infinite width, and sampling from it.

By the fundamental theorem of calculus, g(x) = g(lo) + ∫ 1[x ≥ b] dg(b): a network with one step for every b.
Draw b with some probability, and weight its step by its share of dg over that probability. Each node is then an
unbiased estimate of g(x) − g(lo), and the mean of n has 1/n of the variance (Maurey's lemma).
Integrating by parts once more gives the same with ReLUs and dg′.
"""

import math
from typing import Literal

import numpy as np
from pydantic import Field

from approxlab.measure.assessment import Guarantee
from approxlab.methods.method import Fit, Method, Task, only_activations, only_functions, widths_for_slow_rates
from approxlab.methods.variation import Variation, expected_l2, variation_of
from approxlab.methods.widths import width_needed
from approxlab.model.activations import RELU, STEP
from approxlab.model.network import Network
from approxlab.present.numbers import about, at_most, counted
from approxlab.refusal import Notice, Refusal, unreachable
from approxlab.runtime.validation import Input
from approxlab.targets.curve import Curve

Scheme = Literal["importance", "uniform", "stratified"]


class Options(Input):
    scheme: Scheme = Field(
        "importance",
        title="Draws",
        description="In proportion to the variation, uniformly, or one from each equal slice of the variation.",
    )


def draw(curve: Curve, variation: Variation, scheme: Scheme, n: int, random: np.random.Generator) -> Network:
    chances = variation.chances(scheme == "uniform")
    luck = random.random(n)
    b, weights = variation.at_quantiles((np.arange(n) + luck) / n if scheme == "stratified" else luck, chances)
    a = weights / max(n, 1)
    if variation.relu:
        b, a = np.append(curve.lo, b), np.append(variation.start, a)
    return Network.shallow(RELU if variation.relu else STEP, np.ones(len(b)), -b, a, curve.y[0])


def spread_of(curve: Curve, relu: bool, scheme: Scheme) -> float:
    """The constant C in the bound C/√n on the root mean square l2 error."""
    sizes = curve.regularity.bend if relu else curve.regularity.slope
    one_node = math.sqrt(curve.length * sizes.energy) if scheme == "uniform" else sizes.total
    return one_node * (curve.length / math.sqrt(3) if relu else 1)


def build(task: Task[Options]) -> Fit:
    curve, relu, scheme = task.curve, task.activation is RELU, task.options.scheme
    variation = _checked_variation(curve, relu, scheme)
    spread, n = spread_of(curve, relu, scheme), task.width - relu
    if task.epsilon is not None:
        if not math.isfinite(spread) or curve.doubt >= task.epsilon:
            raise unreachable(f"{_obstacle(spread, relu, scheme)}, so the bound gives no width. Give a width instead.")
        ratio = min(spread / (task.epsilon - curve.doubt), 1e150)
        n = width_needed(max(ratio**2, 1) + relu, task.epsilon, task.width) - relu

    details: dict[str, object] = {"density": variation.density(scheme == "uniform")}
    if relu:
        details["slope_variation"] = variation.total
    guarantee, notices, expected = None, tuple[Notice, ...](), None
    if not n:
        notices = (
            Notice("no_guarantee", "One ReLU carries the linear term, and none is left to draw. Use two or more."),
        )
    elif math.isfinite(spread):
        value, expected = spread / math.sqrt(n) + curve.doubt, expected_l2(variation, scheme, n)
        statement = (
            f"Over many draws of {counted(n, 'node')}, the root mean square l2 error is at most {at_most(value)}. "
            "One draw may exceed it."
        )
        guarantee = Guarantee("l2", value, "expected", statement)
    else:
        notices = (Notice("no_guarantee", f"{_obstacle(spread, relu, scheme)}, so the draws come with no guarantee."),)
    explanation = _explanation(relu, scheme, n, variation.total, guarantee, expected, spread)
    network = draw(curve, variation, scheme, n, task.random())
    return Fit(network, explanation, guarantee, details | {"expected_l2": expected}, notices)


def _checked_variation(curve: Curve, relu: bool, scheme: Scheme) -> Variation:
    if relu and math.isinf(curve.regularity.bend.total):
        raise Refusal(
            "ReLU nodes are drawn from |g″|, whose integral Z₂ is infinite for this target: it jumps, is "
            "infinitely steep or wiggles without end somewhere. Use step nodes, or the method best.",
            "activation",
        )
    variation = variation_of(curve, relu)
    if scheme == "uniform" and variation.has_atoms:
        raise Refusal(
            f"Uniform draws never land exactly on a {'kink' if relu else 'jump'}, so they would miss this "
            "target's altogether. Use importance or stratified draws.",
            "options",
            "scheme",
        )
    return variation


def _obstacle(spread: float, relu: bool, scheme: Scheme) -> str:
    name = f"∫g{'″' if relu else '′'}²" if scheme == "uniform" else "Z₂" if relu else "total variation Z"
    return f"The target's {name} {'is infinite' if math.isinf(spread) else 'could not be bounded'}"


def _explanation(
    relu: bool,
    scheme: Scheme,
    n: int,
    total: float,
    guarantee: Guarantee | None,
    expected: float | None,
    spread: float,
) -> str:
    h, z, count = ("g''", "Z_2", "n") if relu else ("g'", "Z", "m")
    if relu:
        integral = r"$$g(x) = \ell(x) + \int g''(b)\,\sigma(x-b)\,db$$" + "\n\nOne node makes the tangent $\\ell$. "
    else:
        integral = r"$$g(x) = g(x_0) + \int g'(b)\,\mathbf{1}[x \ge b]\,db$$" + "\n\n"
    opening = f"$g$ is a network of infinite width:\n\n{integral}"
    how = {
        "importance": f"from the density $|{h}|/{z}$",
        "stratified": f"from equal slices of $|{h}|$, one each",
        "uniform": "uniformly",
    }[scheme]
    if guarantee is None or expected is None:
        reason = f"{_obstacle(spread, relu, scheme)}, so there is no bound." if n else "None is left to draw."
        return f"{opening}Draw ${count} = {n}$ nodes {how}. {reason}"
    if scheme == "uniform":
        given, bound = (
            "",
            r"\sqrt{\frac{L^3 \int (g'')^2}{3n}}" if relu else r"\sqrt{\frac{L \int (g')^2}{m}}",
        )
    else:
        given = rf", where ${z} = \int|{h}| = {about(total)}$"
        bound = r"\frac{Z_2 L}{\sqrt{3n}}" if relu else r"\frac{Z}{\sqrt{m}}"
    length = " On an interval of length $L$:" if "L" in bound else ""
    return (
        f"{opening}Draw ${count} = {n}$ nodes {how}{given}.{length}\n\n"
        rf"$$\sqrt{{\mathbb{{E}}\|f-g\|_2^2}} = {about(expected, 3)} \le {bound} \le {at_most(guarantee.value)}$$"
    )


METHOD = Method(
    name="sample",
    title="Sample",
    summary="Draw nodes at random from a network of infinite width.",
    build=build,
    options=Options,
    most_width=lambda *_: 10_000,
    default_activation="step",
    activation_objection=only_activations("sample", "step", "relu"),
    target_objection=only_functions("sample", 1),
    is_random=True,
    norm="l2",
    widths=widths_for_slow_rates,
)
