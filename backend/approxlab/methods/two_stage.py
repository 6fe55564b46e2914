"""From exp to any activation, in three steps.

1. Find h(x) = c + Σ a_i exp(v_i·x + b_i) with sup |h − g| ≤ ε/2.
2. Find a σ-network in one variable that is within ε/(2‖a‖₁) of exp, on the range that the exponents take.
3. Substitute it for each exp. The result has one hidden layer again, and sup |f − g| ≤ ε.
"""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.measure.assessment import Guarantee
from approxlab.measure.errors import survey
from approxlab.measure.verdict import score
from approxlab.methods.best import best_network
from approxlab.methods.exponentials import Exponentials, exponentials_for
from approxlab.methods.method import Fit, Method, NoOptions, Task, only_functions
from approxlab.model.activations import STEP, Activation
from approxlab.model.network import Network
from approxlab.present.numbers import about, at_most, counted
from approxlab.refusal import unreachable
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.orientation import with_spare_node
from approxlab.targets.build import from_formula
from approxlab.targets.curve import Curve


@dataclass(frozen=True, eq=False)
class Stages:
    exponentials: Exponentials
    inner: Network  # What stands in for exp on the longest range.
    reach: float
    inner_error: float


def build(task: Task[NoOptions]) -> Fit:
    target, activation, epsilon = task.function, task.activation, task.epsilon or 0.0
    first = exponentials_for(target, epsilon / 2, activation.character == "wave")
    if first.error > epsilon / 2:
        jumps = isinstance(target, Curve) and np.ptp(target.jump_values, axis=0).max(initial=0.0) > epsilon
        why = (
            "the target jumps, and no continuous function can follow it"
            if jumps
            else ("a closer sum would need weights that cancel beyond what float64 and the solver can hold")
        )
        raise unreachable(
            f"Stage one failed: the sum of exponentials would need to be within {about(epsilon / 2)} of the target, "
            f"and reached {about(first.error, 3)}: {why}. Choose a larger epsilon, or use best."
        )
    norm = float(np.abs(first.a).sum())
    delta = min(epsilon / (2 * norm), 0.4) if norm else 0.4
    inners = _stand_ins(activation, first, delta, task.width)
    network, longest = _substituted(first.network, inners), int(first.reaches.argmax())
    if (reached := score(target, network).errors.sup) > epsilon:
        raise unreachable(
            f"Both stages met their share, but substituting one into the other failed in float64: it reached "
            f"{about(reached, 3)}. Choose a larger epsilon, or use best."
        )
    reach = float(first.reaches[longest])
    stages = Stages(first, inners[longest], reach, survey(_exp_on(reach), inners[longest]).errors.sup)
    checked = "" if isinstance(target, Curve) else " Stage one is checked on a fine grid, not proven."
    statement = f"Each stage takes half of ε, so the worst error is at most {at_most(epsilon)}.{checked}"
    details = {
        "exp_terms": len(first.a),
        "exp_weight_norm": norm,
        "stage_one": {"share": epsilon / 2, "error": first.error},
        "stage_two": {"share": epsilon / 2, "tolerance": delta, "error": stages.inner_error},
    }
    explanation = (
        f"**One.** {counted(len(first.a), 'exponential')} come within "
        rf"${at_most(first.error)}$ of $g$, with $\|a\|_1 = {about(norm, 3)}$."
        "\n\n"
        rf"**Two.** At most {counted(max(inner.width for inner in inners), 'node')} of $\sigma$ come within "
        rf"$\varepsilon/(2\|a\|_1)$ of $\exp$, on the range that the exponents take."
        f"\n\n**Substitute**, for {counted(network.width, 'node')} in one layer:\n\n"
        rf"$$\sup|f-g| \le \frac{{\varepsilon}}{{2}} + \|a\|_1 \frac{{\varepsilon}}{{2\|a\|_1}} = {about(epsilon)}$$"
    )
    return Fit(network, explanation, Guarantee("sup", epsilon, "worst-case", statement), details, workings=stages)


def _exp_on(reach: float) -> Curve:
    curve = from_formula("exp(x)", ((-reach, 0.0),))
    assert isinstance(curve, Curve)
    return curve


def _stand_ins(activation: Activation, first: Exponentials, delta: float, most: int) -> list[Network]:
    """For each exponential, a network within delta of exp on its range."""
    terms = len(first.reaches)
    failure = f"Stage two failed: each of {counted(terms, 'exponential')} must be matched to {about(delta, 2)}"
    if activation.straight:
        counts = [_pieces(activation, reach, delta) for reach in first.reaches]
        if sum(counts) > most:
            raise unreachable(
                f"{failure}, which would need {counted(sum(counts), 'node')}, and the limit is {most:,}. Stage one "
                f"reached {about(first.error, 3)}. Choose a larger epsilon, or a smooth activation."
            )
        return [_in_pieces(activation, reach, count) for reach, count in zip(first.reaches, counts, strict=True)]
    curve, least = _exp_on(float(first.reaches.max())), math.inf
    for width in (width for width in (1, 2, 3, 4, 5, 6, 8, 12, 16, 48, 64, 128) if width * terms <= most):
        inner = best_network(curve, activation, "sup", width, free=delta < 1e-6)
        if (least := min(least, survey(curve, inner).errors.sup)) <= 0.99 * delta:
            return [inner] * terms
    raise unreachable(
        f"{failure}, and this activation reached {about(least, 2)}. Stage one reached {about(first.error, 3)}. "
        "Choose a larger epsilon, or another activation."
    )


def _pieces(activation: Activation, reach: float, delta: float) -> int:
    exact = (
        -math.expm1(-reach) / (2 * delta)
        if activation is STEP
        else -math.expm1(-reach / 2) * 0.6 / math.sqrt(delta) + 1
    )
    return math.ceil(min(exact, 1e18))


def _in_pieces(activation: Activation, reach: float, count: int) -> Network:
    """Steps of equal height; or corners evenly spaced in exp(r/2), where every chord sags about equally."""
    if activation is STEP:
        heights = np.linspace(math.exp(-reach), 1, count + 2)
        rise = heights[1] - heights[0]
        return Network.shallow(
            STEP, np.ones(count), -np.log(heights[1:-1]), np.full(count, rise), heights[0] + rise / 2
        )
    r = np.append(-reach, 2 * np.log(np.linspace(math.exp(-reach / 2), 1, count + 1)[1:]))
    slopes = np.diff(np.exp(r)) / np.diff(r)
    if reach > 20:
        # So long a chord would sag by the whole of its rise. A level piece and a shorter chord do not.
        r = np.concatenate([r[:1], [r[1] - 3] if r[1] - 3 > -reach else [], r[1:]])
        slopes = np.diff(np.exp(r)) / np.diff(r)
    touch = np.log(np.maximum(slopes, 1e-300))
    sag = float((np.exp(r[:-1]) + slopes * (touch - r[:-1]) - slopes).max())
    solution = with_spare_node(BrokenLine((r + reach) / reach, np.exp(r) - sag / 2), activation)
    w = solution.basis.w / reach
    return Network.shallow(activation, w, solution.basis.w * (1 - solution.basis.t), solution.a, solution.c)


def _substituted(outer: Network, inners: list[Network]) -> Network:
    exponents, output = outer.layers
    w, b, a, c = [], [], [], float(output.biases[0])
    for v_i, b_i, a_i, inner in zip(exponents.weights, exponents.biases, output.weights[0], inners, strict=True):
        hidden, last = inner.layers
        w.append(hidden.weights * v_i)
        b.append(hidden.weights[:, 0] * b_i + hidden.biases)
        a.append(a_i * last.weights[0])
        c += a_i * last.biases[0]
    return Network.shallow(inners[0].layers[0].activation, np.vstack(w), np.concatenate(b), np.concatenate(a), c)


def _objection(activation: Activation) -> str | None:
    polynomial = activation.polynomial is not None
    return "A polynomial activation cannot approach exp at any width. Choose another." if polynomial else None


METHOD = Method(
    name="two-stage",
    title="Two stages",
    summary="The general proof: exponentials match the target, and the activation matches exp.",
    build=build,
    options=NoOptions,
    most_width=lambda *_: 20_000,
    sizes=("epsilon",),
    activation_objection=_objection,
    target_objection=only_functions("two-stage", 2),
    curve_sizes=(0.5, 0.2, 0.1, 0.05, 0.02),
    uses_stone_weierstrass=True,
)
