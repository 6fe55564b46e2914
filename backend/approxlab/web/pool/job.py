"""A piece of work, and who waits for it."""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Priority = Literal["foreground", "background", "deferrable", "spare", "prefetch"]
# A client may ask for any of these. The first is the default.
PRIORITIES: tuple[Priority, ...] = get_args(Priority)
# A request of one of these priorities is declined if it finds no core within so many seconds. They are empirical.
PATIENCE: dict[Priority, float] = {"deferrable": 0.25, "spare": 0.1, "prefetch": 0.2}


class QueueFull(Exception):
    """The server holds as many requests as it may, and this one has the weakest claim."""


class Dropped(Exception):
    """The work was given up: no one waits for it, or it may be declined and the server has better things to do."""


@dataclass(frozen=True, eq=False)
class Asker:
    client: Hashable  # A page's token, or else a connection.
    address: str = ""
    priority: Priority = "foreground"
    is_new: bool = False  # Whether it has no token, and this is the first request on its connection.


class Demand:
    """Those who wait for one result."""

    def __init__(self) -> None:
        self.askers: list[Asker] = []
        self.lead = Asker(None)  # The most urgent of them, or the last to have left.

    @contextmanager
    def joined_by(self, asker: Asker) -> Iterator[None]:
        self.askers.append(asker)
        self._choose_lead()
        try:
            yield
        finally:
            self.askers.remove(asker)
            self._choose_lead()

    def _choose_lead(self) -> None:
        self.lead = min(self.askers, key=lambda asker: PRIORITIES.index(asker.priority), default=self.lead)


@dataclass(frozen=True)
class Work:
    function: Callable[[], Any]  # It must be picklable, and give the same result each time.
    target: Hashable = None  # Work on one target is cheaper in a process that has met it.
    kind: Hashable = None  # Work of one kind is likely to take about as long.
    is_bulk: bool = False  # Such work goes after fits, and may fill only half of the queue.
    is_stream: bool = False  # The function returns an iterator.


# A stream waits when it is this many items ahead of its reader. The number is empirical.
UNREAD_ITEMS = 8


@dataclass(eq=False)
class Job:
    work: Work
    demand: Demand
    arrival: float
    wanted_at: float  # When someone was last seen to wait for it.
    read_at: float  # When its reader last took an item, or was last seen to keep up.
    used: float = 0.0  # Processor seconds, over all its attempts.
    losses: int = 0  # How many processes have died under it.
    sent: int = 0  # How many items of a stream have been delivered.
    # Results, and then None; or an exception.
    outbox: asyncio.Queue[Any] = field(default_factory=asyncio.Queue)
    was_read: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def priority(self) -> Priority:
        return self.demand.lead.priority

    @property
    def is_bulk(self) -> bool:
        return self.work.is_bulk or self.priority != "foreground"

    @property
    def awaits_reader(self) -> bool:
        return self.outbox.qsize() >= UNREAD_ITEMS
