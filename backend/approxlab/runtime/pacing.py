"""Points in long work at which it may stand aside for more urgent work. It never changes a result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_wait: ContextVar[Callable[[], None] | None] = ContextVar("wait", default=None)


@contextmanager
def paced_by(wait: Callable[[], None]) -> Iterator[None]:
    token = _wait.set(wait)
    try:
        yield
    finally:
        _wait.reset(token)


def pause() -> None:
    if wait := _wait.get():
        wait()
