"""What the relative norm and a shape require of a task, and what `best` says about them."""

from approxlab.arrays import EPS
from approxlab.measure.floors.relative import relative_floor
from approxlab.methods.best.options import Options
from approxlab.methods.best.shaped import MOST_L2_WIDTH, least_with_shape
from approxlab.methods.method import Task
from approxlab.model.activations import RELU, STEP
from approxlab.number_text import about, at_least
from approxlab.refusal import Refusal, unreachable
from approxlab.solvers.shaped.shape import Shape
from approxlab.targets.data import Data
from approxlab.targets.kinds import ByKind

LEVEL_ENDS = 16 * EPS  # Empirical: ends that differ by this share of the target's size differ by rounding.
SIGNS = {"any": 0, "increasing": 1, "decreasing": -1, "convex": 1, "concave": -1}
GOALS = {"sup": "worst", "l2": "mean square", "relative": "worst relative"}


def _data_ends(data: Data) -> tuple[float, float]:
    """Where an end has several observations, their mean."""
    x, y = data.fitted
    return float(y[x == x[0]].mean()), float(y[x == x[-1]].mean())


_ends = ByKind(curve=lambda curve: (float(curve.y[0]), float(curve.y[-1])), data=_data_ends)


def shape_of(task: Task[Options]) -> Shape | None:
    """The shape that the options ask for, if any. One that cannot be had is refused."""
    options, asked = task.options, task.options.shape_in_words
    if task.norm == "relative" and options.depth > 1:
        raise Refusal("The relative error is minimised with one hidden layer. Choose the depth 1.", "options", "depth")
    if not asked:
        return None
    for wrong, need in (
        (task.target.dimension > 1, "a target of one variable"),
        (task.activation != RELU, "the activation ReLU"),
        (options.depth > 1, "the depth 1"),
    ):
        if wrong:
            raise Refusal(f"A fit that is {asked} needs {need}. Choose that, or leave the shape free.", "options")
    if task.norm == "l2" and task.epsilon is None and task.width > MOST_L2_WIDTH:
        message = f"With a shape, the RMS error is minimised for at most {MOST_L2_WIDTH} nodes. Choose a smaller width."
        raise Refusal(message, "width", kind="too_large")
    ends = _ends(task.target) if options.ends == "exact" else None
    slope = SIGNS[options.monotone]
    if ends and (rise := slope * (ends[1] - ends[0])) < 0:
        # Ends that differ by rounding alone, as those of sin(πx) do, are level.
        if -rise > LEVEL_ENDS * _size(task, ends):
            raise Refusal(
                f"These constraints conflict: the target goes from {about(ends[0], 10)} to {about(ends[1], 10)}, so "
                f"no {options.monotone} fit is exact at both ends. Drop one of the two.",
                "options",
                "monotone",
            )
        ends = ends[0], ends[0]
    return Shape(slope, SIGNS[options.curvature], ends)


def _size(task: Task[Options], ends: tuple[float, float]) -> float:
    return abs(ends[0]) if task.norm == "relative" else float(abs(task.target.seen_values).max())


def require_reachable(task: Task[Options], shape: Shape, epsilon: float) -> None:
    if epsilon < (least := least_with_shape(task.target, task.norm, shape)):
        raise unreachable(
            f"No continuous fit that is {task.options.shape_in_words} gets the {GOALS[task.norm]} error below "
            f"{at_least(least)}, however wide. Choose a larger epsilon, or leave the shape free."
        )


def theorem(task: Task[Options]) -> str | None:
    """In place of the plain theorem, which says nothing of a shape or of a relative error."""
    if task.options.shape_in_words:
        return (
            f"The theorem promises nothing once a **shape** is imposed. This network is {task.options.shape_in_words}:"
        )
    if task.norm == "relative" and task.target.kind == "curve":
        return r"The **relative error** is $\sup|f-g|/|g|$, so the fit must be closest where $g$ is smallest:"
    return None


def search(task: Task[Options], shape: Shape | None, width: int) -> str:
    goal, activation = GOALS[task.norm], task.activation
    if not activation.straight:
        return (
            rf"Least squares, weighted by $1/g^2$, moves the nodes to lower the {goal} error. A better fit may exist."
        )
    kind = "constant" if activation is STEP else "straight"
    parts = [f"With $m = {width}$ it has at most {width + 1} {kind} pieces, placed to lower the {goal} error."]
    if task.norm == "relative" and (floor := relative_floor(task.target, activation, width)) and floor.value:
        parts.append(rf"However they are placed, $\sup|f-g|/|g| \ge {at_least(floor.value)}$.")
    if shape and (shape.slope or shape.bend):
        parts.append("On the domain, its weights have the shape in exact arithmetic. A piece may be level.")
    if shape and shape.ends:
        several = " Where an end has several points, it meets their mean." * (task.target.kind == "data")
        parts.append(f"It meets the target at both ends, to within the rounding of its weights.{several}")
    if shape and (least := least_with_shape(task.target, task.norm, shape)):
        parts.append(f"No continuous function of this shape gets below ${at_least(least)}$.")
    return " ".join(parts)
