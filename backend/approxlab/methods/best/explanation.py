"""What to tell the reader about a best fit."""

from typing import Any

from approxlab.measure.floors.single_layer import floor_of
from approxlab.measure.verdict import score
from approxlab.methods.best.polynomial import least_error
from approxlab.methods.best.smooth import ENOUGH
from approxlab.methods.method import Task
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import STEP
from approxlab.model.network import Network
from approxlab.present.numbers import about, at_least, counted
from approxlab.refusal import Notice
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.field import Field

LEAST_WITHIN = 0.002  # Empirical: the least error is found on a sample, and the network's on a finer one.
EXACT_WITHIN = 1e-12  # Of the range. Empirical: what rounding leaves of an exact fit.
NETWORK = r"$$f(x) = c + \sum_{j=1}^{%d} a_j\,\sigma(w_j x + b_j)$$"


def explain(task: Task[Any], network: Network, width: int, theorem_width: float | None) -> str:
    parts = [_theorem(task), NETWORK % network.width, _search(task, network, width)]
    if task.epsilon is not None and theorem_width:
        parts.append(
            rf"For $\varepsilon = {about(task.epsilon)}$ this takes **{counted(width, 'node')}**; "
            f"the grid theorem asks for {counted(theorem_width, 'node')}."
        )
    elif network.width < width:
        capped = not task.activation.straight and task.norm == "sup" and task.options.weights == "small"
        stop = f" (With small weights the search stops at ${about(ENOUGH)}$ of the range.)"
        stop *= capped and task.target.dimension == 1 and task.activation.polynomial is None
        parts.append(
            f"It uses {network.width} of the {width} nodes allowed: the solver gained nothing from more.{stop}"
        )
    return "\n\n".join(part for part in parts if part)


def _theorem(task: Task[Any]) -> str:
    activation, target = task.activation, task.target
    if isinstance(target, Data):
        return "Between observations nothing is promised. The network is fitted to the points alone:"
    if activation.polynomial is not None:
        degree = activation.polynomial.degree()
        return (
            rf"The theorem needs a $\sigma$ that is **not a polynomial**. This one has degree {degree}, "
            f"so at every width the network is a polynomial of degree at most {degree}:"
        )
    if isinstance(target, Curve) and len(target.jumps) and activation.continuous:
        return "The theorem needs a **continuous** target. This one jumps, and a continuous network cannot:"
    return (
        r"**The theorem:** for a continuous $g$ on a box and any $\varepsilon > 0$, "
        r"some width gives $\sup|f-g| \le \varepsilon$."
    )


def _search(task: Task[Any], network: Network, m: int) -> str:
    activation, target = task.activation, task.target
    goal = "worst" if task.norm == "sup" else "mean square"
    if isinstance(target, Field):
        return "Nodes are picked from a random pool, each to remove the most error. A better fit may exist."
    if activation.polynomial is not None and activation.polynomial.degree() <= m:
        least = least_error(target, activation.polynomial.degree(), task.norm)
        error = getattr(score(target, network).errors, task.norm)
        if error <= least * (1 + LEAST_WITHIN) + EXACT_WITHIN * Scaling.of(target).span:
            return f"This is the polynomial of that degree with the least {goal} error."
        return f"In float64 these nodes fall short of the polynomial of that degree with the least {goal} error."
    if not activation.straight:
        return (
            f"Least squares sets the $a_j$, and the nodes are moved to lower the {goal} error. A better fit may exist."
        )
    shape = "constant" if activation is STEP else "straight"
    pieces = f"With $m = {m}$ it has at most {m + 1} {shape} pieces"
    floor = floor_of(target, activation, m) if isinstance(target, Curve) and task.norm == "sup" else None
    if not floor or not floor.value:
        return f"{pieces}, placed to lower the {goal} error."
    return rf"{pieces}. However they are placed, $\sup|f-g| \ge {at_least(floor.value)}$."


def notices_for(task: Task[Any], network: Network) -> tuple[Notice, ...]:
    """Exponentials and long waves look alike, so they make fine detail only by cancelling."""
    target = task.target
    if task.activation.character == "local" or not isinstance(target, Curve):
        return ()
    weights = float(abs(network.layers[1].weights).sum())
    error = getattr(score(target, network).errors, task.norm)
    idle = task.epsilon is None and task.width >= 16 and network.width <= task.width / 2
    if error <= 1e-6 * target.span or not (idle or weights > 500 * target.span):
        return ()
    advice = "Free weights or another activation" if task.options.weights == "small" else "Another activation"
    return (
        Notice(
            "conditioning",
            "Conditioning may limit this fit more than width does: these nodes are so alike that they make detail "
            f"only with large weights that cancel. {advice} may get further.",
        ),
    )
