"""Computation runs off the event loop, in two lanes with bounded queues. The heavy one gives way to the quick one."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from approxlab.web.priority import Job, Turns

Result = TypeVar("Result")


class Full(Exception):
    """The queue has no room."""


class Lane:
    """Only the event loop touches the count, so it needs no lock."""

    def __init__(self, turns: Turns, threads: int, room: int, handicap: float) -> None:
        self.turns = turns
        self.pool = ThreadPoolExecutor(threads)  # So many jobs may be half done at once, which bounds memory.
        self.room = room
        self.handicap = handicap  # Its jobs queue as if they had come this many seconds later.
        self.taken = 0

    @contextmanager
    def place(self) -> Iterator[None]:
        if self.taken >= self.room:
            raise Full
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1

    async def run(self, work: Callable[[], Result], job: Job | None = None) -> Result:
        job = job or Job()
        job.arrival += self.handicap

        def in_turn() -> Result:
            with self.turns.taken(job):
                return work()

        return await asyncio.get_running_loop().run_in_executor(self.pool, in_turn)


class Lanes:
    def __init__(self, queue: int) -> None:
        turns = Turns()
        self.quick = Lane(turns, threads=6, room=queue, handicap=0.0)
        self.heavy = Lane(turns, threads=2, room=max(1, queue // 2), handicap=0.5)
