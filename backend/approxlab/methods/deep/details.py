"""What `deep` adds to a reply's `details`."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict


class DeepDetails(TypedDict):
    """From the method `deep`."""

    depth: Annotated[int, Field(description="The number of hidden layers.")]
    formula: Annotated[str | None, Field(description="The sawtooth that was matched; null for the parabola.")]
    pieces: Annotated[int, Field(description="The network's straight pieces: 2^depth.")]
    shallow_sup: Annotated[
        float, Field(description="The worst error of the best network found with as many nodes in one hidden layer.")
    ]
    shallow_floor: Annotated[float, Field(description="What no single hidden layer of as many ReLUs can beat.")]
