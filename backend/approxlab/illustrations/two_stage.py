"""Each stage of `two-stage`, and what it spent of ε."""

from typing import Any

import numpy as np

from approxlab.illustrations.illustration import Illustration, network_trace
from approxlab.methods.method import Fit, Task
from approxlab.methods.modulus import values_at
from approxlab.methods.two_stage import Stages
from approxlab.present.charts import Chart, Trace, trace
from approxlab.present.numbers import at_most, counted


def _exponentials(task: Task[Any], fit: Fit, sweep: float) -> Chart:
    target, first = task.function, fit.workings.exponentials
    u = np.tile(np.sin(np.linspace(0, np.pi / 2, 400))[:, None] ** 2, target.dimension)
    x, g, half = (
        target.domain[:, 0] + u * np.ptp(target.domain, axis=1),
        values_at(target, u),
        (task.epsilon or 0) / 2,
    )
    return Chart(
        f"Stage one: a sum of {counted(len(first.a), 'exponential')} stays within ε/2 of g"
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
            trace("Sum of exponentials h", "network", x[:, 0], first.network(x)),
        ],
    )


def _exp(task: Task[Any], fit: Fit, sweep: float) -> Chart:
    stages: Stages = fit.workings
    r = np.linspace(-min(stages.reach, 12), 0, 200)
    return Chart(
        f"Stage two: {counted(stages.inner.width, 'node')} of the activation stay within "
        f"{at_most(stages.inner_error, 2)} of exp on a bounded range. Such a stand-in replaces each exponential.",
        [
            trace("exp(r)", "target", r, np.exp(r)),
            network_trace("Its stand-in", "network", stages.inner, r[0], 0),
        ],
        "r",
    )


def _budget(task: Task[Any], fit: Fit, sweep: float) -> Chart:
    stages: Stages = fit.workings
    names, half = ["Stage one: |h − g|", "Stage two: |f − h|"], (task.epsilon or 0) / 2
    target = task.function
    u = np.random.default_rng(0).random((2_000, target.dimension))
    x = target.domain[:, 0] + u * np.ptp(target.domain, axis=1)
    second = float(np.abs(fit.network(x) - stages.exponentials.network(x)).max())
    return Chart(
        "Each stage may spend ε/2. Stage two allows for every exponential erring the same way at once, "
        "which they rarely do.",
        [
            Trace("Its share", "theory", "bars", names, [half, half]),
            Trace("Spent, as measured", "error", "bars", names, [stages.exponentials.error, second]),
        ],
        "",
        "Worst error",
    )


ILLUSTRATIONS = {
    "stage-one": Illustration("Stage 1", _exponentials),
    "stage-two": Illustration("Stage 2", _exp),
    "budget": Illustration("Shares of ε", _budget),
}
