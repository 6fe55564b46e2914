"""What `two-stage` adds to a reply's `details`."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict


class StageOne(TypedDict):
    """Matching the target by a sum of exponentials."""

    share: Annotated[float, Field(description="The error that this stage may add: ε/2.")]
    error: Annotated[float, Field(description="The worst distance from the sum to the target.")]


class StageTwo(TypedDict):
    """Matching exp by nodes of the activation."""

    share: Annotated[float, Field(description="The error that this stage may add: ε/2.")]
    tolerance: Annotated[float, Field(description="How closely each exponential must be matched.")]
    error: Annotated[float, Field(description="The measured worst error, for the exponent with the longest range.")]


class TwoStageDetails(TypedDict):
    """From the method `two-stage`."""

    exp_terms: Annotated[int, Field(description="The number of exponentials.")]
    exp_weight_norm: Annotated[float, Field(description="‖a‖₁, the sum of the sizes of their weights.")]
    stage_one: StageOne
    stage_two: StageTwo
