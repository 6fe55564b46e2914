"""One computation at a time in each worker, with long ones standing aside for short ones.

Threads that share the interpreter take about twice the processor time of the same work done in turn.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from approxlab.runtime.pacing import paced_by

SHORT = 0.12  # Seconds of work that a job gets before later arrivals may pass it.
PENALTY = 5  # For each second of work after that, it goes back this far in the queue; so nothing starves.
PATIENCE = 0.15  # A job that does not pause for this long must share the interpreter after all.


@dataclass(eq=False)
class Job:
    arrival: float = field(default_factory=time.monotonic)
    clients: int = 1  # Those who wait for its result. A whole class is worth a long computation.
    worked: float = 0.0

    @property
    def place(self) -> float:
        return self.arrival + PENALTY * max(0.0, self.worked / self.clients - SHORT)


class Turns:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.waiting: set[Job] = set()
        self.running: Job | None = None
        self.last_pause = 0.0

    @contextmanager
    def taken(self, job: Job) -> Iterator[None]:
        start = time.thread_time()

        def pause() -> None:
            worked = time.thread_time() - start
            if worked - job.worked > 0.02:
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
                self.changed.wait(PATIENCE / 3)
            self.waiting.remove(job)
            self.running, self.last_pause = job, time.monotonic()

    def _may_run(self, job: Job) -> bool:
        free = self.running is None or time.monotonic() - self.last_pause > PATIENCE
        return free and job is min(self.waiting, key=lambda each: each.place)
