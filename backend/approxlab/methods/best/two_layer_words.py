"""What `best` tells the reader about two hidden layers."""

from approxlab.measure.errors import rounding_level, survey
from approxlab.measure.size import shallow_floor
from approxlab.methods.best.options import Options
from approxlab.methods.method import Task
from approxlab.model.activations import RELU, Activation
from approxlab.model.network import Network
from approxlab.model.size import pieces_of, weights_in
from approxlab.number_text import about, at_least, counted
from approxlab.refusal import Notice
from approxlab.targets.target import Kind

AT_THE_JUMP = 1.01  # Empirical: an error within this factor of half the largest jump is put down to that jump.

NETWORK = r"$$f(x) = c + \sum_{k=1}^{%d} a_k\,\sigma\Big(d_k + \sum_{j=1}^{%d} v_{kj}\,\sigma(w_j x + b_j)\Big)$$"


def activation_objection(activation: Activation) -> str | None:
    if activation == RELU:
        return None
    return "With two layers, best works by placing the corners of ReLUs. Choose relu, or depth 1, or the method train."


def target_objection(kind: Kind) -> str | None:
    return {
        "curve": None,
        "data": "With two layers, best needs a curve: its many pieces would follow the noise in data. "
        "Take the points as a curve, or choose depth 1, or the method train.",
        "field": "With two layers, best works in one variable. Choose depth 1, or the method train.",
    }[kind]


def explanation(task: Task[Options], network: Network, width: int) -> str:
    """For a network that does have two hidden layers. `width` is the number of nodes that it was allowed."""
    curve = task.curve
    first, second = (len(layer.biases) for layer in network.layers[:2])
    pieces = pieces_of(network, curve.lo, curve.hi) or 1
    return "\n\n".join(
        [
            "**Two hidden layers.** The first cuts the interval into cells. Each node of the second sees a broken line "
            "on those cells, and adds a corner wherever that line crosses zero:",
            NETWORK % (second, first),
            f"**By nodes:** these {first} + {second} make {counted(pieces, 'straight piece')}. "
            f"One hidden layer of {width} makes at most {width + 1}{_floor_clause(task, network, width)}. "
            "A better fit may exist.",
            f"**By weights:** {_by_weights(weights_in(network), pieces)}",
        ]
    )


def _floor_clause(task: Task[Options], network: Network, width: int) -> str:
    floor = shallow_floor(task.curve, width)
    if task.norm != "sup" or not floor:
        return ""
    times = floor / max(survey(task.curve, network).errors.sup, rounding_level(task.curve, network))
    compared = f", which is {at_least(times, 2)} times this network's error" if 1.1 <= times < 1e6 else ""
    return f", and cannot get below {at_least(floor)}{compared}"


def _by_weights(weights: int, pieces: int) -> str:
    """One layer makes any broken line with a node for each piece, so this comparison needs no search."""
    rival, leanest = 3 * pieces + 1, 2 * pieces + 1
    if rival <= weights:
        verdict = "So by weights, depth gains nothing here."
    else:
        gain = "is gone" if leanest <= weights else "is smaller still"
        verdict = (
            f"That is only {about(rival / weights, 3)} times as many. With each $w_j$ fixed at $\\pm 1$ it needs "
            f"{leanest:,}, and the gain {gain}."
        )
    return (
        f"it has {weights:,}, biases included. One hidden layer makes the very same function from "
        f"{counted(pieces, 'node')} and {rival:,} weights. {verdict}"
    )


def no_help(task: Task[Options], network: Network, width: int) -> Notice:
    """For a network that has one hidden layer, though two were asked for."""
    curve, error = task.curve, survey(task.curve, network).errors.sup
    if error <= rounding_level(curve, network):
        reason = "one layer is already exact, to within rounding"
    elif task.norm == "sup" and error <= AT_THE_JUMP * curve.largest_jump / 2:
        reason = "the target jumps, and no continuous network, however deep, errs by less than half the jump"
    elif task.epsilon is not None:
        reason = "the solver found no way to this error with fewer nodes in two layers"
    else:
        reason = f"the solver found no lower error with {counted(width, 'node')} in two layers"
    return Notice("one_layer", f"A second layer does not help here: {reason}. This network has one hidden layer.")
