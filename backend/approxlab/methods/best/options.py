"""The options of `best`."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from approxlab.runtime.validation import Input

Effort = Literal["quick", "normal", "patient"]
# A page keeps the options of a group behind one disclosure, and offers them only where they apply.
SHAPE: dict[str, JsonValue] = {"group": "Shape", "activations": ["relu"], "most_variables": 1}


class Options(Input):
    weights: Literal["small", "free"] = Field(
        "small",
        title="Weight size",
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
    ends: Literal["free", "exact"] = Field(
        "free",
        title="Ends",
        description="For ReLUs in one variable: meet the target at both ends.",
        json_schema_extra=SHAPE,
    )
    monotone: Literal["any", "increasing", "decreasing"] = Field(
        "any",
        title="Monotone",
        description="For ReLUs in one variable: never fall, or never rise.",
        json_schema_extra=SHAPE,
    )
    curvature: Literal["any", "convex", "concave"] = Field(
        "any", title="Curvature", description="For ReLUs in one variable: bend one way only.", json_schema_extra=SHAPE
    )

    @property
    def shape_in_words(self) -> str:
        """Such as "increasing and exact at the ends". It is empty if the shape is free."""
        asked = [self.monotone, self.curvature, "exact at the ends" if self.ends == "exact" else "any"]
        *first, last = [each for each in asked if each != "any"] or [""]
        return f"{', '.join(first)} and {last}" if first else last
