"""How approxlab says no, and how it says "yes, but"."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class Refusal(ValueError):
    """A request that cannot be served. The message names the cause and the way out."""

    def __init__(
        self, message: str, *field: str | int, kind: str = "refused", span: tuple[int, int] | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        self.kind = kind
        self.span = span  # The offending characters, when the fault is in a formula.

    def within(self, *field: str | int) -> "Refusal":
        """The same refusal, blamed on a field of an enclosing request."""
        return Refusal(self.message, *field, *self.field, kind=self.kind, span=self.span)


@dataclass(frozen=True)
class Notice:
    """A warning that travels with a reply: a code for programs and a sentence for people."""

    code: str
    message: str


def unreachable(message: str) -> Refusal:
    return Refusal(message, "epsilon", kind="unreachable")


@contextmanager
def blamed_on(*field: str | int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise refusal.within(*field) from None
