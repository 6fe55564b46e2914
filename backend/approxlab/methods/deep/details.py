"""What `deep` adds to a reply's `details`."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict


class DeepDetails(TypedDict):
    """From the method `deep`."""

    formula: Annotated[str | None, Field(description="The sawtooth that was matched; null for a quadratic.")]
    shallow_sup: Annotated[
        float, Field(description="The worst error of the best network found with as many nodes in one hidden layer.")
    ]
