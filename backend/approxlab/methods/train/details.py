"""What `train` adds to a reply's `details`."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

Stop = Literal["finished", "diverged", "dead"]


class TrainDetails(TypedDict):
    """From the method `train`."""

    steps: Annotated[int, Field(description="The steps that led to this network.")]
    stopped: Annotated[Stop | None, Field(description="Why training ended. `dead` means that a whole layer is dead.")]
    dead_nodes: Annotated[
        int,
        Field(description="The ReLUs that are off on the whole domain; past the first layer, at every training point."),
    ]
    loss: Annotated[float, Field(description="The mean squared error on the last batch of points.")]
