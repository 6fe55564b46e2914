"""A cooperative priority scheduler: each worker runs one computation at a time, and long ones yield to short ones.

Threads that run at once contend for the interpreter, and take about twice the processor time of the same work done
one job after another. A job can yield only where it calls `pause()` (see runtime/pacing.py).
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from approxlab.runtime.pacing import paced_by

# All in seconds, and all empirical.
FREE_WORK = 0.12  # A job gets this much processor time before later arrivals may overtake it.
PENALTY = 5  # For each second after that, it counts as arriving this much later. That is finite, so no job starves.
TIME_SLICE = 0.02  # A job works at least this long before it offers to yield.
LONGEST_HOLD = 0.15  # If the running job has not yielded for this long, the next one starts beside it.
POLL_INTERVAL = 0.05  # How often a waiting job checks for that.


@dataclass(eq=False)
class Job:
    arrival: float = field(default_factory=time.monotonic)
    clients: int = 1  # How many requests wait for this result. A job that many share is charged less for its work.
    worked: float = 0.0  # The processor time that it has used, in seconds.

    @property
    def effective_arrival(self) -> float:
        """The waiting job for which this is earliest runs next."""
        return self.arrival + PENALTY * max(0.0, self.worked / self.clients - FREE_WORK)


class Scheduler:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.waiting: set[Job] = set()
        self.running: Job | None = None
        self.last_pause = 0.0

    @contextmanager
    def scheduled(self, job: Job) -> Iterator[None]:
        """Block until `job` may run. Within the block, `pause()` lets a more urgent job run first."""
        start = time.thread_time()

        def pause() -> None:
            worked = time.thread_time() - start
            if worked - job.worked > TIME_SLICE:
                job.worked = worked
                self._wait(job)

        self._wait(job)
        try:
            with paced_by(pause):
                yield
        finally:
            with self.changed:
                self._leave(job)

    def _leave(self, job: Job) -> None:
        if self.running is job:
            self.running = None
            self.changed.notify_all()

    def _wait(self, job: Job) -> None:
        with self.changed:
            self._leave(job)
            self.waiting.add(job)
            while not self._may_run(job):
                self.changed.wait(POLL_INTERVAL)
            self.waiting.remove(job)
            self.running, self.last_pause = job, time.monotonic()

    def _may_run(self, job: Job) -> bool:
        free = self.running is None or time.monotonic() - self.last_pause > LONGEST_HOLD
        return free and job is min(self.waiting, key=lambda each: each.effective_arrival)
