"""What `barron` adds to a reply's `details`."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict


class BarronDetails(TypedDict):
    """From the method `barron`."""

    barron_norm: Annotated[float, Field(description="C, for the spectrum that the nodes were drawn from.")]
    spectrum_error: Annotated[
        float, Field(description="The l2 distance from that spectrum's function to the target; 0 for a closed form.")
    ]
