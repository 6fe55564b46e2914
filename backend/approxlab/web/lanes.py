"""Computation runs off the event loop, in two lanes with bounded queues. The heavy one gives way to the quick one."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Result = TypeVar("Result")
LONGEST_WAIT = 0.25  # Seconds that heavy work stands aside at a time, so that it cannot be starved either.


class Full(Exception):
    """The queue has no room."""


class Lane:
    """Only the event loop touches the count, so it needs no lock."""

    def __init__(self, threads: int, room: int) -> None:
        self.pool = ThreadPoolExecutor(threads)
        self.room = room
        self.taken = 0
        self.idle = threading.Event()
        self.idle.set()

    @contextmanager
    def place(self) -> Iterator[None]:
        if self.taken >= self.room:
            raise Full
        self.taken += 1
        self.idle.clear()
        try:
            yield
        finally:
            self.taken -= 1
            if not self.taken:
                self.idle.set()

    async def run(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self.pool, work)


class Lanes:
    def __init__(self, queue: int) -> None:
        # Python runs one thread at a time. The extra ones only let short jobs pass a long one.
        self.quick = Lane(3, queue)
        self.heavy = Lane(2, max(1, queue // 2))

    def give_way(self) -> None:
        self.quick.idle.wait(LONGEST_WAIT)
