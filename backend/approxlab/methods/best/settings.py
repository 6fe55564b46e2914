"""What every solver of `best` is asked, and what it answers."""

from dataclasses import dataclass
from typing import Literal

from approxlab.methods.best.options import Effort
from approxlab.model.activations import Activation
from approxlab.model.network import Network

# Why a solver may have left nodes unused: its search found nothing better; the error reached the goal at which it
# stops; closer fits swung between the points; or it found nothing better under the penalty on the weights.
Restraint = Literal["no gain", "goal", "swings", "decay"]


@dataclass(frozen=True)
class Settings:
    activation: Activation
    norm: str  # "sup" or "l2"; or "relative", which relative.py reduces to those.
    free: bool = False  # Whether the weights may have any size, and a fit to data may follow its noise.
    effort: Effort = "normal"


@dataclass(frozen=True)
class Found:
    network: Network
    restraint: Restraint = "no gain"
