"""What `best` adds to a reply's `details`."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict


class BestDetails(TypedDict):
    """From the method `best`."""

    theorem_width: NotRequired[
        Annotated[
            float | None,
            Field(description="Only with `epsilon`: the width that the grid theorem asks for; null if it gives none."),
        ]
    ]
