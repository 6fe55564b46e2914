"""The options of `train`."""

from typing import Annotated, Literal

from pydantic import Field

from approxlab.limits import LIMITS
from approxlab.runtime.validation import Input

# Training takes at most this many hidden layers.
MOST_LAYERS = 4


class Options(Input):
    optimizer: Literal["adam", "sgd"] = Field("adam", title="Optimizer")
    learning_rate: float = Field(0.01, gt=0, le=1e12, title="Learning rate")
    steps: Annotated[int, Field(ge=1, le=LIMITS.training_steps)] = Field(2_000, title="Steps")
    initial_scale: float = Field(
        1, ge=0, le=1e6, title="Initial scale", description="The size of the hidden layers' first weights."
    )
    depth: Annotated[int, Field(ge=1, le=MOST_LAYERS)] = Field(
        1, title="Depth", description="Hidden layers, which share the width evenly."
    )
