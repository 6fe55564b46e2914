"""The method `deep`: layers that fold the interval. The proof is in construction.py."""

import numpy as np

from approxlab.methods.deep import words
from approxlab.methods.deep.comparison import ShallowRival, shallow_rival
from approxlab.methods.deep.construction import parabola, parabola_error, sawtooth
from approxlab.methods.deep.details import DeepDetails
from approxlab.methods.deep.options import MOST_LAYERS, Options
from approxlab.methods.deep.pictures import ILLUSTRATIONS
from approxlab.methods.method import Fit, Method, Task
from approxlab.methods.words import only_activations
from approxlab.targets.polyline import curve_through
from approxlab.targets.presets import folded


def build(task: Task[Options]) -> Fit[DeepDetails, ShallowRival]:
    depth = task.options.depth
    if task.preset == "sawtooth":
        # The target is given as many teeth as this depth makes.
        corners = np.arange(2**depth + 1)
        curve, network, bound = curve_through(corners / 2**depth, corners % 2 * 1.0), sawtooth(depth), 0.0
    else:
        curve, network, bound = task.curve, parabola(depth), parabola_error(depth)
    rival = shallow_rival(curve, network.width)
    return Fit(
        network=network,
        explanation=words.explanation(task.preset, depth, network.width, rival.floor),
        guarantee=words.guarantee(depth, bound),
        details=DeepDetails(
            formula=folded(depth) if task.preset == "sawtooth" else None,
            shallow_sup=rival.error,
        ),
        workings=rival,
        target=curve,
    )


METHOD = Method(
    name="deep",
    title="Deep",
    summary="Layers that fold the interval: exponentially many pieces from few nodes.",
    build=build,
    options=Options,
    details=DeepDetails,
    illustrations=ILLUSTRATIONS,
    most_width=lambda *_: 4 * MOST_LAYERS,
    sizes=(),
    activation_objection=only_activations("deep", "relu"),
    target_objection=words.target_objection,
    size_option="depth",
    curve_sizes=(1, 2, 3, 4, 5, 6, 7, 8),
)
