"""The options of `deep`."""

from typing import Annotated

from pydantic import Field

from approxlab.runtime.validation import Input

MOST_LAYERS = 14  # Empirical: the sawtooth then has 16,384 pieces, and each is measured.


class Options(Input):
    depth: Annotated[int, Field(ge=1, le=MOST_LAYERS)] = Field(
        5, title="Depth", description="Hidden layers. Each quarters a quadratic's error, or doubles the sawtooth."
    )
