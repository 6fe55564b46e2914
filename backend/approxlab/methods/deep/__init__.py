"""The method `deep`: layers that fold the interval. The proof is in construction.py."""

import numpy as np

from approxlab.methods.deep import words
from approxlab.methods.deep.comparison import shallow_rival
from approxlab.methods.deep.construction import quadratic, sawtooth
from approxlab.methods.deep.details import DeepDetails
from approxlab.methods.deep.options import MOST_LAYERS, Options
from approxlab.methods.deep.pictures import ILLUSTRATIONS
from approxlab.methods.deep.sizing import depth_for, promised_error
from approxlab.methods.deep.squares import sum_of_squares
from approxlab.methods.deep.workings import Workings
from approxlab.methods.method import Fit, Method, Task
from approxlab.methods.words import only_activations
from approxlab.reading import read_formula
from approxlab.refusal import Refusal
from approxlab.rigorous.quadratics import MOST_VARIABLES, as_quadratic
from approxlab.targets.polyline import curve_through
from approxlab.targets.presets import PRESETS, folded
from approxlab.targets.target import Kind

# A layer has three nodes for each variable's tooth, and one for the running sum.
MOST_NODES_IN_A_LAYER = 3 * MOST_VARIABLES + 1


def build(task: Task[Options]) -> Fit[DeepDetails, Workings]:
    return _sawtooth(task.options.depth) if task.preset == "sawtooth" else _quadratic(task)


def _sawtooth(depth: int) -> Fit[DeepDetails, Workings]:
    """The target is given as many teeth as this depth makes. With an epsilon, the default depth is the preset's own."""
    corners, network = np.arange(2**depth + 1), sawtooth(depth)
    rival = shallow_rival(curve_through(corners / 2**depth, corners % 2 * 1.0), network.width)
    return Fit(
        network=network,
        explanation=words.of_sawtooth(network, rival.floor),
        guarantee=words.guarantee(depth, 0.0),
        details=DeepDetails(formula=folded(depth), shallow_sup=rival.error),
        workings=Workings(None, rival),
        target=rival.target,
    )


def _quadratic(task: Task[Options]) -> Fit[DeepDetails, Workings]:
    target, box = task.target, task.target.domain
    if not (target.formula and (polynomial := as_quadratic(target.formula, box))):
        raise Refusal(words.NOT_BUILT, "method")
    form = sum_of_squares(polynomial, target.dimension)
    depth = task.options.depth if task.epsilon is None else depth_for(form, box, task.epsilon)
    network = quadratic(form, box, depth)
    rival = shallow_rival(target, network.width)
    return Fit(
        network=network,
        explanation=words.of_quadratic(form, network, rival.floor),
        guarantee=words.guarantee(len(network.layers) - 1, promised_error(form, box, depth)),
        details=DeepDetails(formula=None, shallow_sup=rival.error),
        workings=Workings(form, rival),
    )


def _target_objection(kind: Kind, dimension: int, preset: str | None) -> str | None:
    """A typed formula is let through here. `build` looks at its tree."""
    if kind == "data" or dimension > MOST_VARIABLES:
        return words.NOT_BUILT
    if preset is None or preset == "sawtooth":
        return None
    text, box = PRESETS[preset].written_out(dimension)
    return None if as_quadratic(read_formula(text), np.array(box)) else words.NOT_BUILT


METHOD = Method(
    name="deep",
    title="Deep",
    summary="Layers that fold the interval: any quadratic, from exponentially many pieces and few nodes.",
    build=build,
    options=Options,
    details=DeepDetails,
    illustrations=ILLUSTRATIONS,
    most_width=lambda *_: MOST_NODES_IN_A_LAYER * MOST_LAYERS,
    sizes=("epsilon",),
    activation_objection=only_activations("deep", "relu"),
    target_objection=_target_objection,
    size_option="depth",
    curve_sizes=(1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
)
