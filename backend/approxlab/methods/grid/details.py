"""What `grid` adds to a reply's `details`."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict


class GridDetails(TypedDict):
    """From the method `grid`."""

    cell_length: Annotated[float, Field(description="The interval's length divided by the width.")]
