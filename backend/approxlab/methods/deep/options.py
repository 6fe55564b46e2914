"""The options of `deep`."""

from typing import Annotated

from pydantic import Field

from approxlab.runtime.validation import Input

# Empirical: with this many layers the sawtooth has 16,384 pieces, and each must be measured.
MOST_LAYERS = 14


class Options(Input):
    depth: Annotated[int, Field(ge=1, le=MOST_LAYERS)] = Field(
        5, title="Depth", description="Hidden layers. Each quarters a quadratic's error, or doubles the sawtooth."
    )
