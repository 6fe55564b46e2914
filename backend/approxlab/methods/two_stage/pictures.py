"""Pictures for `two-stage`: each stage, how an activation makes exp, and what each stage spent of ε."""

import math

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.charts import POINTS, Chart, Trace, network_trace, trace
from approxlab.methods.discretisation import chebyshev_points
from approxlab.methods.method import Fit, Illustration, NoOptions, Task
from approxlab.methods.two_stage.construction import Stages
from approxlab.methods.two_stage.details import TwoStageDetails
from approxlab.methods.two_stage.power_pictures import powers, smoothing
from approxlab.model.network import Network
from approxlab.number_text import about, at_most, counted
from approxlab.targets.target import FunctionTarget

# The constants below are empirical.
# The picture of exp starts no farther left than minus this, where exp cannot be told from 0.
LONGEST_RANGE_SHOWN = 8
# With more nodes than this, their dots and the error's teeth would run together, and are left out.
MOST_NODES_SHOWN = 80
# The magnified error stays below this height.
TALLEST_ERROR = 0.3
# An error below this is rounding, which is not worth magnifying.
SMALLEST_ERROR = 1e-12
# A node has done all its bending when its input is this far from 0.
BEND = 6
# The view beyond the fitted range ends between these two values of the input.
NEAREST_ZOOM, FARTHEST_ZOOM = 4, 40
# Stage two's error is measured at this many random points.
TEST_POINTS = 2_000
# A field is shown along an edge, and not its diagonal, if it varies on the diagonal by less than this share as much.
LEAST_RISE = 0.25


def _cut(target: FunctionTarget) -> tuple[Array, str]:
    """Points of the unit box, and words for them. A target such as x² − y² is level along the diagonal."""
    along = chebyshev_points(400)[:, None]
    diagonal, edge = np.tile(along, target.dimension), along * np.eye(target.dimension)[0]
    if np.ptp(target.values_in_unit_box(diagonal)) < LEAST_RISE * np.ptp(target.values_in_unit_box(edge)):
        return edge, ", shown along an edge of the box"
    return diagonal, ", shown along the diagonal" * (target.dimension > 1)


def _exponentials(task: Task[NoOptions], fit: Fit[TwoStageDetails, Stages], sweep: float) -> Chart:
    target, h = task.function, fit.workings.h
    u, where = _cut(target)
    x, g, half = (
        target.place(u),
        target.values_in_unit_box(u),
        (task.epsilon or 0) / 2,
    )
    return Chart(
        f"Stage one: a sum of {counted(len(h.a), 'exponential')} stays within ε/2 of g{where}. "
        "It may use that room to keep its weights small.",
        [
            trace(
                "g ± ε/2",
                "theory",
                np.append(x[:, 0], x[::-1, 0]),
                np.append(g + half, g[::-1] - half),
                "band",
            ),
            trace("Target g", "target", x[:, 0], g),
            trace("Sum of exponentials h", "network", x[:, 0], h.network(x)),
        ],
        target.variables[0],
    )


def _exp(task: Task[NoOptions], fit: Fit[TwoStageDetails, Stages], sweep: float) -> Chart:
    h, error = fit.workings.h, fit.details["stage_two"]["error"]
    stand_in, lo = fit.workings.stand_ins[h.steepest], -min(h.ranges[h.steepest], LONGEST_RANGE_SHOWN)
    r = np.union1d(np.linspace(lo, 0, POINTS), network_trace("", "network", stand_in, lo, 0).x)
    traces = [trace("exp(r)", "target", r, np.exp(r)), trace("Stand-in s", "network", r, stand_in(r))]
    if task.activation.straight and stand_in.width <= MOST_NODES_SHOWN:
        places = _places(stand_in)
        places = places[(lo <= places) & (places <= 0)]
        traces.append(trace("Its nodes", "another", places, stand_in(places), "dots"))
    if error > SMALLEST_ERROR and stand_in.width <= MOST_NODES_SHOWN:
        factor = 10 ** max(0, math.floor(math.log10(TALLEST_ERROR / error)))
        name = "Error" if factor == 1 else f"Error × {about(factor)}"
        traces.append(trace(name, "error", r, factor * (stand_in(r) - np.exp(r)), "faint"))
    cut = f" (shown from −{LONGEST_RANGE_SHOWN})" if h.ranges[h.steepest] > LONGEST_RANGE_SHOWN else ""
    return Chart(
        f"Stage two: a stand-in of {counted(stand_in.width, 'node')} stays within {at_most(error, 2)} of exp, "
        f"for r from −{about(h.ranges[h.steepest], 3)} to 0{cut}. Such a stand-in replaces each exponential.",
        traces,
        "r",
    )


def _places(stand_in: Network) -> Array:
    """Where the input of each node is 0. A node that does not depend on r has no such place."""
    w, b = stand_in.layers[0].weights[:, 0], stand_in.layers[0].biases
    places: Array = -b[w != 0] / w[w != 0]
    return places


def _zoomed_out(task: Task[NoOptions], fit: Fit[TwoStageDetails, Stages], sweep: float) -> Chart:
    h = fit.workings.h
    stand_in = fit.workings.stand_ins[h.steepest]
    w = np.abs(stand_in.layers[0].weights[:, 0])
    far = float(np.clip(np.max(_places(stand_in) + BEND / w[w != 0], initial=0), NEAREST_ZOOM, FARTHEST_ZOOM))
    r, lo = np.linspace(-far / 2, far, POINTS), -min(far / 2, h.ranges[h.steepest])
    with np.errstate(all="ignore"):  # A typed activation may overflow outside the range that it was fitted on.
        s = np.nan_to_num(stand_in(r), posinf=0, neginf=0)
    low, high = min(s.min(), 0), max(s.max(), 1)
    below = np.linspace(r[0], min(math.log(high), far), POINTS)
    return Chart(
        f"The same stand-in of {counted(stand_in.width, 'node')}, from farther away. It need only match exp on the "
        "shaded range, where exp is at most 1. Elsewhere it may do anything.",
        [
            trace("The range used", "theory", [lo, 0, 0, lo], [high, high, low, low], "band"),
            trace("exp(r)", "target", below, np.exp(below)),
            trace("Stand-in s", "network", r, s),
        ],
        "r",
    )


def _nodes(task: Task[NoOptions], fit: Fit[TwoStageDetails, Stages], sweep: float) -> Chart:
    ranges = fit.workings.h.ranges
    order = np.argsort(-ranges, kind="stable")
    widths = [float(fit.workings.stand_ins[i].width) for i in order]
    # Spaces at the end keep apart the bars of two exponents that have the same range.
    names = [about(ranges[i], 3) + " " * rank for rank, i in enumerate(order)]
    return Chart(
        "One bar for each exponential. Each gets a stand-in for just the range that its exponent covers: "
        f"at most {counted(int(max(widths)), 'node')} each, and {fit.network.width:,} in all.",
        [Trace("Nodes in its stand-in", "network", "bars", names, widths)],
        "Length of the exponent's range",
        "Nodes",
    )


def _budget(task: Task[NoOptions], fit: Fit[TwoStageDetails, Stages], sweep: float) -> Chart:
    h = fit.workings.h
    names, half = ["Stage one: |h − g|", "Stage two: |f − h|"], (task.epsilon or 0) / 2
    target = task.function
    u = np.random.default_rng(0).random((TEST_POINTS, target.dimension))
    x = target.place(u)
    second = float(np.abs(fit.network(x) - h.network(x)).max())
    return Chart(
        "Each stage may spend ε/2. Stage two allows for every exponential erring the same way at once, "
        "which they rarely do.",
        [
            Trace("Its share", "theory", "bars", names, [half, half]),
            Trace("Spent, as measured", "error", "bars", names, [h.error, second]),
        ],
        "",
        "Worst error",
    )


ILLUSTRATIONS: tuple[Illustration[NoOptions, TwoStageDetails, Stages], ...] = (
    Illustration("stage-one", "Stage 1", _exponentials),
    Illustration("stage-two", "Stage 2", _exp),
    Illustration("nodes", "Nodes", _nodes, applies=lambda task: task.activation.straight),
    Illustration("zoomed-out", "Zoomed out", _zoomed_out, applies=lambda task: not task.activation.straight),
    Illustration(
        "powers",
        "Powers",
        lambda task, _, sweep: powers(task.activation, sweep),
        "Shrink δ",
        lambda task: not task.activation.straight,
    ),
    Illustration(
        "smoothing",
        "Smoothing",
        lambda task, _, sweep: smoothing(task.activation, sweep),
        "Copies",
        lambda task: task.activation.straight,
    ),
    Illustration("budget", "Shares of ε", _budget),
)
