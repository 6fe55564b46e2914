"""The options of `sample`."""

from typing import Literal

from pydantic import Field

from approxlab.runtime.validation import Input

Scheme = Literal["importance", "uniform", "stratified"]


class Options(Input):
    scheme: Scheme = Field(
        "importance",
        title="Draws",
        description="In proportion to the variation, uniformly, or one from each equal slice of the variation.",
    )
