"""Asking for a further picture of a network in several variables, with no fitting and no measuring."""

from pydantic import BaseModel, Field

from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import TargetSpec
from approxlab.limits import LIMITS
from approxlab.present.field_plot import FINE_SIDE, Profile, Slice
from approxlab.runtime.validation import Input

# Empirical: a slice with this many points along each side is about a megabyte of JSON.
MOST_SIDE = 193


class SectionRequest(Input):
    target: TargetSpec
    network: NetworkSpec
    axes: tuple[int, int] = Field((0, 1), description="The two variables that the slice spans.")
    through: list[float] | None = Field(
        None, max_length=LIMITS.dimension, description="A point on that slice; the centre by default."
    )
    side: int = Field(FINE_SIDE, ge=2, le=MOST_SIDE, description="The number of points along each side of the slice.")
    cut: tuple[tuple[float, float], tuple[float, float]] | None = Field(
        None, description="The two ends of a segment in the slice. The reply then holds that cut, and no slice."
    )


class Section(BaseModel):
    slice: Slice | None
    cut: Profile | None
