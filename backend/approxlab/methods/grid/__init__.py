"""The method `grid`: one node for each cell of an even grid. The proof is in construction.py."""

from approxlab.methods.grid import words
from approxlab.methods.grid.construction import error_bound, network_on_grid
from approxlab.methods.grid.details import GridDetails
from approxlab.methods.method import Fit, Method, NoOptions, Task
from approxlab.methods.widths import width_needed
from approxlab.methods.words import only_activations, only_functions


def build(task: Task[NoOptions]) -> Fit[GridDetails, None]:
    curve, m = task.curve, task.width
    bound = error_bound(curve, task.activation)
    if task.epsilon is not None:
        if bound is None:
            raise words.no_width(curve)
        m = width_needed(bound.width_for(task.epsilon), task.epsilon, task.width)
    network = network_on_grid(curve, task.activation, m)
    return Fit(
        network=network,
        explanation=words.explanation(curve, task.activation, bound, m),
        guarantee=words.guarantee(bound, m, curve) if bound else None,
        details=GridDetails(cell_length=curve.length / m),
        workings=None,
        notices=() if bound else (words.no_guarantee(curve),),
    )


METHOD = Method(
    name="grid",
    title="Grid",
    summary="The textbook proof: one node for each cell of an even grid.",
    build=build,
    options=NoOptions,
    details=GridDetails,
    most_width=lambda *_: 10_000,
    default_activation="step",
    activation_objection=only_activations("grid", "step", "relu", "sigmoid", "tanh"),
    target_objection=only_functions("grid", 1),
)
