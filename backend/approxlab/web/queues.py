"""Computation runs off the event loop, from two bounded queues. Heavy work has a lower priority than quick work."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from approxlab.web.priority import Job, Scheduler

Result = TypeVar("Result")

# Empirical: how many jobs of each queue may be half done at once, which bounds the memory in use.
QUICK_THREADS, HEAVY_THREADS = 6, 2
HEAVY_DELAY = 0.5  # Empirical: a heavy job is scheduled as if it had arrived this many seconds later.


class QueueFull(Exception):
    """The queue has no room."""


class WorkQueue:
    """Holds at most `capacity` requests. Only the event loop touches `length`, so it needs no lock."""

    def __init__(self, scheduler: Scheduler, threads: int, capacity: int, delay: float) -> None:
        self.scheduler = scheduler
        self.pool = ThreadPoolExecutor(threads)
        self.capacity = capacity
        self.delay = delay
        self.length = 0

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Hold one place in the queue, or raise `QueueFull`."""
        if self.length >= self.capacity:
            raise QueueFull
        self.length += 1
        try:
            yield
        finally:
            self.length -= 1

    async def run(self, work: Callable[[], Result], job: Job | None = None) -> Result:
        """The result of `work`, which runs in a thread when the scheduler lets it. The caller holds a slot."""
        job = job or Job()
        job.arrival += self.delay

        def when_scheduled() -> Result:
            with self.scheduler.scheduled(job):
                return work()

        return await asyncio.get_running_loop().run_in_executor(self.pool, when_scheduled)


class Queues:
    def __init__(self, capacity: int) -> None:
        scheduler = Scheduler()
        self.quick = WorkQueue(scheduler, threads=QUICK_THREADS, capacity=capacity, delay=0.0)
        self.heavy = WorkQueue(scheduler, threads=HEAVY_THREADS, capacity=max(1, capacity // 2), delay=HEAVY_DELAY)
