"""The rival of a deep network: one hidden layer with as many nodes."""

from dataclasses import dataclass

from approxlab.measure.measuring import score
from approxlab.measure.size import shallow_floor
from approxlab.methods.best.construction import best_fit
from approxlab.methods.best.settings import Settings
from approxlab.model.activations import RELU
from approxlab.model.network import Network
from approxlab.targets.target import Target


@dataclass(frozen=True, eq=False)
class ShallowRival:
    target: Target
    network: Network  # The best that was found. In two variables that is by the quick search, as the others are slow.
    error: float  # Its sup error.
    floor: float  # No hidden layer of this width has a smaller one.


def shallow_rival(target: Target, width: int) -> ShallowRival:
    network = best_fit(target, Settings(RELU, "sup", effort="quick"), width).network
    return ShallowRival(target, network, score(target, network).errors.sup, shallow_floor(target, width) or 0.0)
