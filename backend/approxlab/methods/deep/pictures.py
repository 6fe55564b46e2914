"""Pictures for `deep`: the layers one at a time, and the best shallow network found at the same size."""

from approxlab.measure.errors import points_to_plot, survey
from approxlab.methods.deep.comparison import ShallowRival
from approxlab.methods.deep.construction import parabola, sawtooth
from approxlab.methods.deep.details import DeepDetails
from approxlab.methods.deep.options import Options
from approxlab.methods.method import Fit, Illustration, Task
from approxlab.methods.traces import network_trace, target_trace
from approxlab.present.charts import Chart, Role, trace
from approxlab.present.numbers import about, counted

MOST_LAYERS_SHOWN = 8  # Empirical: finer teeth would run together.


def _layers(task: Task[Options], fit: Fit[DeepDetails, ShallowRival], sweep: float) -> Chart:
    depth = 1 + round(sweep * (min(task.options.depth, MOST_LAYERS_SHOWN) - 1))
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


def _shallow(task: Task[Options], fit: Fit[DeepDetails, ShallowRival], sweep: float) -> Chart:
    rival, traces = fit.workings, []
    roles: tuple[Role, ...] = ("error", "network")
    for name, role, network in zip(("Best shallow found", "Deep"), roles, (rival.network, fit.network), strict=True):
        found = survey(rival.curve, network)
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


ILLUSTRATIONS: tuple[Illustration[Options, DeepDetails, ShallowRival], ...] = (
    Illustration("layers", "Layers", _layers, "Layer"),
    Illustration("shallow", "Beside one layer", _shallow),
)
