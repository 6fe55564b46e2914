"""The layers one at a time, and the best shallow network found at the same size."""

from typing import Any

from approxlab.illustrations.illustration import Illustration, network_trace, target_trace
from approxlab.measure.errors import points_to_plot, survey
from approxlab.methods.deep import parabola, sawtooth
from approxlab.methods.method import Fit, Task
from approxlab.present.charts import Chart, Role, trace
from approxlab.present.numbers import about, counted
from approxlab.targets.curve import Curve


def _layers(task: Task[Any], fit: Fit, sweep: float) -> Chart:
    depth = 1 + round(sweep * (min(task.options.depth, 8) - 1))
    teeth = network_trace(f"After {counted(depth, 'layer')}", "network", sawtooth(depth), 0, 1)
    if task.preset == "sawtooth":
        before = [network_trace("The layer before", "other", sawtooth(depth - 1), 0, 1, "faint")] if depth > 1 else []
        return Chart(f"Each layer folds the last in half: {2**depth} pieces from {3 * depth} nodes.", [*before, teeth])
    return Chart(
        f"Layer {depth} makes a sawtooth of {2**depth} pieces, and 1/{4**depth} of it is subtracted. That pulls the "
        "middle of every chord down onto the parabola.",
        [
            network_trace("This layer's sawtooth", "other", sawtooth(depth), 0, 1, "faint"),
            target_trace(task.curve),
            network_trace(teeth.name, "network", parabola(depth), 0, 1),
        ],
    )


def _shallow(task: Task[Any], fit: Fit, sweep: float) -> Chart:
    assert isinstance(fit.target, Curve)
    traces = []
    roles: tuple[Role, ...] = ("error", "network")
    for name, role, network in zip(("Best shallow found", "Deep"), roles, (fit.workings, fit.network), strict=True):
        found = survey(fit.target, network)
        shown = points_to_plot(found, 0.0 if found.errors.sup else 1.0)
        traces.append(
            trace(
                f"{name}: {about(found.errors.sup, 2)}",
                role,
                found.x[shown],
                (found.network - found.target)[shown],
            )
        )
    return Chart(
        f"The errors of two networks of up to {fit.network.width} nodes each, with their worst values.",
        traces,
        y_title="f − g",
    )


ILLUSTRATIONS = {
    "layers": Illustration("Layers", _layers, "Layer"),
    "shallow": Illustration("Beside one layer", _shallow),
}
