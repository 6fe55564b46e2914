"""The options of `best`."""

from typing import Literal

from pydantic import Field

from approxlab.runtime.validation import Input


class Options(Input):
    weights: Literal["small", "free"] = Field(
        "small",
        title="Weights",
        description="Small weights usually still work in float32; free ones go for the last digit.",
    )
