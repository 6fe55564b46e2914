"""What `grid` tells the reader."""

import math

from approxlab.arrays import EPS
from approxlab.measure.assessment import Guarantee
from approxlab.methods.grid.construction import ErrorBound
from approxlab.model.activations import RELU, STEP, Activation
from approxlab.number_text import about, at_most, counted
from approxlab.refusal import Notice, Refusal, unreachable
from approxlab.targets.curve import Curve

# Empirical: rounding a node's place and weight, and their sum, costs up to this many units in the last place.
WEIGHT_ULPS = 8


def guarantee(bound: ErrorBound, m: int, curve: Curve) -> Guarantee:
    """The theorem speaks of exact weights, and a line attains its bound. So the value allows for their rounding."""
    slope = curve.regularity.slope.peak
    sizes = float(abs(curve.y).max()) + (slope * max(-curve.lo, curve.hi) if math.isfinite(slope) else 0.0)
    rounding = WEIGHT_ULPS * EPS * sizes + 2 * curve.value_error
    statement = f"On a grid of {counted(m, 'node')}, the worst error is at most {at_most(bound.at(m))}."
    return Guarantee("sup", bound.at(m) + rounding, "worst-case", statement)


def explanation(curve: Curve, activation: Activation, bound: ErrorBound | None, m: int) -> str:
    action = {
        STEP: "A step at the start of each cell holds the value of $g$ there.",
        RELU: "A ReLU at the start of each cell turns the line towards the next value of $g$.",
    }.get(activation, "A steep node in the middle of each cell rises as much as $g$ does across it.")
    opening = f"Cut the interval, of length $L = {about(curve.length)}$, into $m = {m}$ equal cells. {action}"
    if bound is None:
        return f"{opening}\n\nThe usual bound needs a largest slope $\\rho$. {_obstacle(curve)}, so it says nothing."
    if bound.power == 2:
        given, formula = rf"M = \max|g''| = {about(curve.regularity.curvature)}", r"\frac{M L^2}{8m^2}"
    else:
        given = rf"\rho = \max|g'| = {about(curve.regularity.slope.peak)}"
        formula = r"\frac{\rho L}{2m}" if activation is RELU else r"\frac{\rho L}{m}"
    return (
        f"{opening} With ${given}$,\n\n"
        rf"$$\sup|f-g| \le {formula} \le {at_most(bound.at(m))}.$$"
        f"\n\nTwice the nodes, {'half' if bound.power == 1 else 'a quarter of'} the bound."
    )


def no_guarantee(curve: Curve) -> Notice:
    return Notice("no_guarantee", f"{_obstacle(curve)}, so a grid comes with no guarantee.")


def no_width(curve: Curve) -> Refusal:
    return unreachable(f"{_obstacle(curve)}, so the grid theorem gives no width. Give a width, or use best.")


def _obstacle(curve: Curve) -> str:
    if len(curve.jumps):
        return "The target jumps: its Lipschitz constant is infinite"
    known = math.isinf(curve.regularity.slope.peak)
    return f"The target's Lipschitz constant {'is infinite' if known else 'could not be bounded'}"
