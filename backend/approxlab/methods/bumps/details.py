"""What `bumps` adds to a reply's `details`."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict


class BumpsDetails(TypedDict):
    """From the method `bumps`."""

    cells_a_side: Annotated[int, Field(description="k, for a grid of k^d cells.")]
    gamma: Annotated[float, Field(description="The width of a bump's sloping skirt, as a share of the box's side.")]
    omega: Annotated[
        float | None, Field(description="The most that g differs within a cell from its centre; null if unbounded.")
    ]
    skirts: Annotated[float, Field(description="The most that the skirts add to the l1 error.")]
