"""One attempt at a job, in one process, with a meter of what it uses."""

from dataclasses import dataclass
from functools import partial
from itertools import count

from approxlab.refusal import Refusal
from approxlab.web.pool import inside
from approxlab.web.pool.job import Job
from approxlab.web.pool.process import ComputingProcess

# This advice ends the refusal of a request that has run out of time or memory.
WAY_OUT = "Ask for a smaller network, a simpler formula or fewer points."


@dataclass(frozen=True)
class Allowance:
    """What one request may use."""

    cpu_seconds: float
    memory_mb: int

    def out_of_time(self) -> Refusal:
        message = f"This needs more than the {self.cpu_seconds:g} s of processor time that one request may use."
        return Refusal(f"{message} {WAY_OUT}", kind="too_costly")

    def out_of_memory(self) -> Refusal:
        message = f"This needs more memory than it can have: one request may use at most {self.memory_mb:,} MB."
        return Refusal(f"{message} {WAY_OUT}", kind="too_costly")


class Attempt:
    def __init__(self, job: Job, process: ComputingProcess) -> None:
        self.job, self.process = job, process
        self._first_seconds, self._first_bytes = self._seconds, self.held_bytes = process.usage()

    def meter(self) -> float:
        """The processor seconds used since the last reading."""
        before = self._seconds
        self._seconds, self.held_bytes = self.process.usage()
        return self._seconds - before

    def check(self, allowance: Allowance) -> None:
        """Neither what the process held before nor an earlier attempt counts against the request."""
        if self._seconds - self._first_seconds > allowance.cpu_seconds:
            raise allowance.out_of_time()
        if self.held_bytes - self._first_bytes > allowance.memory_mb * 10**6:
            raise allowance.out_of_memory()

    async def compute(self) -> None:
        job, call = self.job, self.process.call
        if not job.work.is_stream:
            job.outbox.put_nowait(await call(job.work.function))
            return
        await call(partial(inside.open_stream, job.work.function))
        for index in count():
            if (item := await call(inside.advance_stream)) is None:
                return
            # A second attempt makes the same items, so it passes over those that the first one sent.
            if index == job.sent:
                job.sent += 1
                job.outbox.put_nowait(item)
            while job.awaits_reader:
                job.was_read.clear()
                await job.was_read.wait()
