"""The options of `best`."""

from typing import Annotated, Literal

from pydantic import Field

from approxlab.runtime.validation import Input

Effort = Literal["quick", "normal", "patient"]


class Options(Input):
    weights: Literal["small", "free"] = Field(
        "small",
        title="Weights",
        description="Small weights usually still work in float32; free ones go for the last digit.",
    )
    depth: Annotated[int, Field(ge=1, le=2)] = Field(
        1, title="Depth", description="Hidden layers, which share the width. Two need ReLUs and a curve."
    )
    effort: Effort = Field(
        "normal",
        title="Effort",
        description="How long the solver searches. Each choice is a fixed amount of work.",
    )
