"""Pictures for `deep`: the layers one at a time, and the best shallow network found at the same size."""

import numpy as np

from approxlab.measure.errors import survey
from approxlab.measure.errors.thinning import thinned_curve
from approxlab.methods.charts import POINTS, Chart, Role, network_trace, target_trace, trace
from approxlab.methods.deep.construction import quadratic, sawtooth
from approxlab.methods.deep.details import DeepDetails
from approxlab.methods.deep.options import Options
from approxlab.methods.deep.squares import SumOfSquares
from approxlab.methods.deep.workings import Workings
from approxlab.methods.method import Fit, Illustration, Task, known_curve
from approxlab.number_text import about, counted

# Empirical: at most this many layers are shown, as finer teeth would run together.
MOST_LAYERS_SHOWN = 8
# This is the caption for a linear target.
NO_TEETH = "This target has no square in it, so it needs no teeth."


def _layers(task: Task[Options], fit: Fit[DeepDetails, Workings], sweep: float) -> Chart:
    depth, form = 1 + round(sweep * (min(len(fit.network.layers) - 1, MOST_LAYERS_SHOWN) - 1)), fit.workings.form
    name = f"After {counted(depth, 'layer')}"
    if form is None:
        before = [network_trace("The layer before", "other", sawtooth(depth - 1), 0, 1, "faint")] if depth > 1 else []
        teeth = network_trace(name, "network", sawtooth(depth), 0, 1)
        return Chart(f"Each layer folds the last in half: {2**depth} pieces from {3 * depth} nodes.", [*before, teeth])
    if task.target.dimension > 1:
        return _squares(form, depth, name)
    curve = task.curve
    so_far = network_trace(name, "network", quadratic(form, curve.domain, depth), curve.lo, curve.hi)
    if not len(form.weights):
        return Chart(NO_TEETH, [target_trace(curve), so_far], curve.variables[0])
    corners, weight = np.arange(2**depth + 1), float(form.weights[0])
    places = curve.lo + curve.length * corners / 2**depth
    return Chart(
        f"Layer {depth} makes a sawtooth of {2**depth} pieces and height {about(abs(weight))}, and 1/{4**depth} of it "
        f"is {'subtracted' if weight > 0 else 'added'}. That pulls the middle of every chord onto the parabola.",
        [
            trace("This layer's sawtooth", "other", places, corners % 2 * abs(weight), "faint"),
            target_trace(curve),
            so_far,
        ],
        curve.variables[0],
    )


def _squares(form: SumOfSquares, depth: int, name: str) -> Chart:
    """In two variables, each square is drawn against its own t."""
    t, corners, traces = np.linspace(0, 1, POINTS), np.linspace(0, 1, 2**depth + 1), []
    for index, weight in enumerate(form.weights):
        traces.append(trace("" if index else "The target's squares", "target", t, weight * t**2))
        traces.append(trace("" if index else name, "network", corners, weight * corners**2))
    caption = (
        f"The target is linear but for {counted(len(form.weights), 'square')}. Each is drawn against its own t, "
        f"a linear function that runs from 0 to 1 on the box. {name}, a square has {2**depth} chords."
    )
    return Chart(caption if traces else NO_TEETH, traces, x_title="t")


def _shallow(task: Task[Options], fit: Fit[DeepDetails, Workings], sweep: float) -> Chart:
    rival, traces = fit.workings.rival, []
    roles: tuple[Role, ...] = ("error", "network")
    for name, role, network in zip(("Best shallow found", "Deep"), roles, (rival.network, fit.network), strict=True):
        found = survey(known_curve(rival.target), network)
        shown = thinned_curve(found, found.errors.sup, 0.0 if found.errors.sup else 1.0)
        traces.append(
            trace(
                f"{name}: {about(found.errors.sup, 2)}",
                role,
                found.x[shown],
                (found.network - found.target)[shown],
            )
        )
    return Chart(
        f"The errors of two networks of up to {counted(fit.network.width, 'node')} each, with their worst values.",
        traces,
        task.target.variables[0],
        "f − g",
    )


ILLUSTRATIONS: tuple[Illustration[Options, DeepDetails, Workings], ...] = (
    Illustration("layers", "Teeth", _layers, "Layer"),
    Illustration("shallow", "Beside one layer", _shallow, applies=lambda task: task.target.dimension == 1),
)
