"""What `best` tells the reader."""

from approxlab.measure.assessment import Floor
from approxlab.measure.floors.single_layer import floor_of
from approxlab.measure.measuring import score
from approxlab.methods.best import requirements
from approxlab.methods.best.one_direction import Profile, profile_of
from approxlab.methods.best.options import Options
from approxlab.methods.best.polynomial import least_error
from approxlab.methods.best.settings import Found, Restraint
from approxlab.methods.method import Task
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import STEP
from approxlab.model.network import Network
from approxlab.number_text import about, at_least, counted
from approxlab.refusal import Notice, Refusal, unreachable
from approxlab.targets.kinds import ByKind, as_curve

# Empirical: a polynomial within this share of the least error has it, as that is found on fewer points than its own.
LEAST_WITHIN = 0.002
# Empirical: rounding leaves an exact fit with an error of up to this share of the range.
EXACT_WITHIN = 2e-12
# Empirical: conditioning is suspected if an error is above NEGLIGIBLE, and either the weights are large or a width of
# at least IDLE_FROM is half unused. Errors and weights are in units of the target's range.
NEGLIGIBLE, LARGE_WEIGHTS, IDLE_FROM = 1e-6, 500, 16
# Empirical: a predicted width above this means nothing, and is not quoted.
LARGEST_QUOTED_WIDTH = 1e15

NETWORK = r"$$f(x) = c + \sum_{j=1}^{%d} a_j\,\sigma(w_j x + b_j)$$"

REASONS: dict[Restraint, str] = {
    "no gain": "the solver found no closer fit with more.",
    "goal": "the solver found no closer fit with more.",
    "swings": "the solver found no closer fit that does not swing between the points.",
    "decay": "the solver found no closer fit with more under its penalty on the weights, which free weights drop.",
}

_profile: ByKind[[], Profile | None] = ByKind(field=profile_of, otherwise=lambda _: None)


def explanation(task: Task[Options], found: Found, width: int, theorem_width: float | None) -> str:
    """`width` is what the network was allowed, and `theorem_width` what the grid would need for the task's epsilon."""
    network, shape = found.network, requirements.shape_of(task)
    search = (
        requirements.search(task, shape, width) if shape or task.norm == "relative" else _search(task, network, width)
    )
    parts = [requirements.theorem(task) or _theorem(task), NETWORK % network.width, search]
    if task.epsilon is not None and theorem_width:
        parts.append(
            rf"For $\varepsilon = {about(task.epsilon)}$ this takes **{counted(width, 'node')}**; "
            f"the grid theorem asks for {counted(theorem_width, 'node')}."
        )
    elif network.width < width:
        parts.append(f"It uses {network.width} of the {width} nodes allowed: {_why_unused(task, found, width)}")
    return "\n\n".join(part for part in parts if part)


def _why_unused(task: Task[Options], found: Found, width: int) -> str:
    """What the network's own error shows comes first, and then what the solver reported."""
    activation, scored = task.activation, score(task.target, found.network, task.norm)
    error, size = getattr(scored.errors, task.norm), 1 if task.norm == "relative" else Scaling.of(task.target).span
    if error <= max(scored.rounding_in(task.norm), EXACT_WITHIN * size):
        return "it is already exact, up to rounding."
    if activation.polynomial is not None and task.target.dimension == 1 and activation.polynomial.degree() <= width:
        return "those make every polynomial of that degree, and more nodes could make nothing else."
    # A search that ignores a jump can reach its goal while the error at the jump remains.
    if found.restraint == "goal" and task.options.weights == "small" and error <= NEGLIGIBLE * size:
        return "with small weights, the search stops once the error is below what float32 can show."
    has_efforts = not activation.straight or task.target.dimension > 1
    if task.options.effort == "quick" and has_efforts and found.restraint == "no gain":
        return "the quick search found no use for more. More effort may."
    return REASONS[found.restraint]


def _theorem(task: Task[Options]) -> str:
    activation, target = task.activation, task.target
    if target.kind == "data":
        return "Between observations nothing is promised. The network is fitted to the points alone:"
    if activation.polynomial is not None:
        degree = activation.polynomial.degree()
        return (
            rf"The theorem needs a $\sigma$ that is **not a polynomial**. This one has degree {degree}, "
            f"so at every width the network is a polynomial of degree at most {degree}:"
        )
    if (curve := as_curve(target)) and len(curve.jumps) and activation.continuous:
        return "The theorem needs a **continuous** target. This one jumps, and a continuous network cannot:"
    return (
        r"**The theorem:** for a continuous $g$ on a box and any $\varepsilon > 0$, "
        r"some width gives $\sup|f-g| \le \varepsilon$."
    )


def _search(task: Task[Options], network: Network, m: int) -> str:
    activation, target = task.activation, task.target
    goal = "worst" if task.norm == "sup" else "mean square"
    if target.kind == "field":
        return _search_in_several(task, goal)
    if target.dimension > 1:
        decay = " A penalty on the weights, whose strength is estimated from the data, keeps it from following noise."
        decay *= task.options.weights == "small"
        return f"Nodes are added in rounds, and moved to lower the {goal} error.{decay} A better fit may exist."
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
    floor = floor_of(task.curve, activation, m) if target.kind == "curve" and task.norm == "sup" else None
    if not floor or not floor.value:
        return f"{pieces}, placed to lower the {goal} error."
    return rf"{pieces}. However they are placed, $\sup|f-g| \ge {at_least(floor.value)}$."


def _search_in_several(task: Task[Options], goal: str) -> str:
    if task.norm == "sup" and _profile(task.target):
        return (
            "This target varies along one direction only, so it is fitted as a curve, and every node points that way."
        )
    return (
        "Each node is a ridge: it varies along $w_j$ alone. The solver seeks the directions, places and weights "
        f"that lower the {goal} error most. A better fit may exist."
    )


def notices_for(task: Task[Options], network: Network) -> tuple[Notice, ...]:
    """Exponentials and long waves look alike, so they make fine detail only by cancelling."""
    curve = as_curve(task.target)
    if task.activation.character == "local" or curve is None or task.norm == "relative":
        return ()
    weights = float(abs(network.layers[1].weights).sum())
    error = getattr(score(curve, network).errors, task.norm)
    idle = task.epsilon is None and task.width >= IDLE_FROM and network.width <= task.width / 2
    if error <= NEGLIGIBLE * curve.span or not (idle or weights > LARGE_WEIGHTS * curve.span):
        return ()
    advice = "Free weights or another activation" if task.options.weights == "small" else "Another activation"
    return (
        Notice(
            "conditioning",
            "Conditioning may limit this fit more than width does: these nodes are so alike that they make detail "
            f"only with large weights that cancel. {advice} may get further.",
        ),
    )


def below_the_floor(floor: Floor) -> Refusal:
    return unreachable(f"{floor.statement} Choose an epsilon above {at_least(floor.value)}, or another activation.")


def out_of_reach(task: Task[Options], epsilon: float, width: int, error: float, needed: float) -> Refusal:
    """The search stopped at `width` with `error`, and predicted that epsilon would take the width `needed`."""
    if task.activation.straight and task.width < needed < LARGEST_QUOTED_WIDTH:
        outlook = f"it would need about {counted(float(about(needed, 2)), 'node')}, and the limit is {task.width:,}"
    else:
        outlook = f"the solver finds no way there within the limit of {task.width:,}"
    restrained = task.options.weights == "small" and (not task.activation.straight or task.target.kind == "data")
    free = ", or free weights" if restrained else ""
    kind, shape = "A relative error" if task.norm == "relative" else "An error", task.options.shape_in_words
    fit, free = (f" for a fit that is {shape}", ", or leave the shape free") if shape else ("", free)
    return unreachable(
        f"{kind} of {epsilon:g} is out of reach{fit}: {counted(width, 'node')} gave {about(error, 2)}, "
        f"and {outlook}. Choose a larger epsilon{free}."
    )
