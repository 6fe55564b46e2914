"""What `sample` adds to a reply's `details`."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict


class Density(TypedDict):
    """A histogram: the centre of each bin, and the probability density there."""

    x: list[float]
    y: list[float]


class SampleDetails(TypedDict):
    """From the method `sample`."""

    density: Annotated[Density, Field(description="The density that the nodes' places are drawn from.")]
    slope_variation: NotRequired[Annotated[float, Field(description="With ReLUs only: Z₂ = ∫|g″|.")]]
    expected_l2: Annotated[
        float | None, Field(description="The root mean square l2 error over all draws; null without a guarantee.")
    ]
