"""What `random` adds to a reply's `details`."""

from typing_extensions import TypedDict


class RandomDetails(TypedDict):
    """The method `random` has no numbers of its own."""
