"""Fits at the widths …, m/4, m/2 and m, each of which may grow from the one before."""

from collections.abc import Callable
from typing import Generic, TypeVar

Found = TypeVar("Found")


class Doubling(Generic[Found]):
    """`widened(narrower, width)` makes each fit, from `empty` on. After one that `is_final`, no wider one is made.

    The fits are kept, as an error curve asks for the same widths. `widened` is pure, so that changes no result.
    """

    def __init__(self, empty: Found, widened: Callable[[Found, int], Found], is_final: Callable[[Found], bool]) -> None:
        self.widened, self.is_final, self.fits = widened, is_final, {0: [empty]}

    def up_to(self, width: int) -> list[Found]:
        """The fits from the narrowest to the widest."""
        if width not in self.fits:
            narrower = self.up_to(width // 2)
            wider = [] if self.is_final(narrower[-1]) else [self.widened(narrower[-1], width)]
            self.fits[width] = narrower + wider
        return self.fits[width]

    def ends_within(self, width: int) -> bool:
        return self.is_final(self.up_to(width)[-1])
