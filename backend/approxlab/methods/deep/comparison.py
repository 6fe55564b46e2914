"""The rival of a deep network: one hidden layer with as many nodes."""

from dataclasses import dataclass

from approxlab.measure.errors import survey
from approxlab.measure.floors.single_layer import floor_of
from approxlab.methods.best.construction import best_network
from approxlab.model.activations import RELU
from approxlab.model.network import Network
from approxlab.targets.curve import Curve


@dataclass(frozen=True, eq=False)
class ShallowRival:
    curve: Curve
    network: Network  # The best that was found.
    error: float  # Its sup error.
    floor: float  # No hidden layer of this width has a smaller one.


def shallow_rival(curve: Curve, width: int) -> ShallowRival:
    network, floor = best_network(curve, RELU, "sup", width), floor_of(curve, RELU, width)
    return ShallowRival(curve, network, survey(curve, network).errors.sup, floor.value if floor else 0.0)
