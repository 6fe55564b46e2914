"""Pictures for `two-stage`: each stage, and what it spent of ε."""

import numpy as np

from approxlab.methods.discretisation import chebyshev_points
from approxlab.methods.method import Fit, Illustration, NoOptions, Task
from approxlab.methods.traces import network_trace
from approxlab.methods.two_stage.construction import Stages
from approxlab.methods.two_stage.details import TwoStageDetails
from approxlab.present.charts import Chart, Trace, trace
from approxlab.present.numbers import at_most, counted

# Both are empirical.
LONGEST_RANGE_SHOWN = 12  # Farther left, exp cannot be told from 0.
TEST_POINTS = 2_000


def _exponentials(task: Task[NoOptions], fit: Fit[TwoStageDetails, Stages], sweep: float) -> Chart:
    target, h = task.function, fit.workings.h
    u = np.tile(chebyshev_points(400)[:, None], target.dimension)
    x, g, half = (
        target.domain[:, 0] + u * np.ptp(target.domain, axis=1),
        target.values_in_unit_box(u),
        (task.epsilon or 0) / 2,
    )
    return Chart(
        f"Stage one: a sum of {counted(len(h.a), 'exponential')} stays within ε/2 of g"
        f"{', shown along the diagonal' * (target.dimension > 1)}. It may use that room to keep its weights small.",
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
    )


def _exp(task: Task[NoOptions], fit: Fit[TwoStageDetails, Stages], sweep: float) -> Chart:
    h, error = fit.workings.h, fit.details["stage_two"]["error"]
    stand_in = fit.workings.stand_ins[h.steepest]
    r = np.linspace(-min(h.ranges[h.steepest], LONGEST_RANGE_SHOWN), 0, 200)
    return Chart(
        f"Stage two: {counted(stand_in.width, 'node')} of the activation stay within "
        f"{at_most(error, 2)} of exp on a bounded range. Such a stand-in replaces each exponential.",
        [
            trace("exp(r)", "target", r, np.exp(r)),
            network_trace("Its stand-in", "network", stand_in, r[0], 0),
        ],
        "r",
    )


def _budget(task: Task[NoOptions], fit: Fit[TwoStageDetails, Stages], sweep: float) -> Chart:
    h = fit.workings.h
    names, half = ["Stage one: |h − g|", "Stage two: |f − h|"], (task.epsilon or 0) / 2
    target = task.function
    u = np.random.default_rng(0).random((TEST_POINTS, target.dimension))
    x = target.domain[:, 0] + u * np.ptp(target.domain, axis=1)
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
    Illustration("budget", "Shares of ε", _budget),
)
